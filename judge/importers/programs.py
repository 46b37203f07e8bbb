"""Tells one program of several files from several attempts."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.importers.claims import Claim
from judge.importers.code import HEADERS, Code, reachable
from judge.importers.names import common_start, is_attempt_folder, without_version
from judge.languages.sources import MOST_SOURCE_BYTES, MOST_SOURCE_FILES

_ENTRIES = ("main", "__main__", "index")
_TEST = re.compile(r"(run[-_]?|unit[-_]?)?(test|tester|stress)s?([-_\d].*)?|.*(_tests?|[.]test|[.]spec|Tests?|Tester)")
_AIDE = re.compile(rf"{_TEST.pattern}|_.*|gen(erator)?\d*|setup|conftest|helpers?|utils?")
_MOST_DATA_BYTES = MOST_SOURCE_BYTES // 4
_MOST_DATA_FILES = MOST_SOURCE_FILES // 10


class Program(Struct):
    start: Claim
    code: list[Claim]  # `start` is among them
    files: dict[str, Claim]  # the code and its data, by their names within the program


def programs(sources: Sequence[Claim], others: Sequence[Claim], shared: Sequence[Claim]) -> Iterator[Program]:
    """`others` are headers and data. The code in `shared` names no problem, and joins whatever uses it."""
    if len(sources) == 1 and not others and not shared:
        yield Program(sources[0], [sources[0]], {sources[0].name: sources[0]})
        return
    scopes: dict[tuple[tuple[str, ...], str], list[Code]] = defaultdict(list)
    for code in map(Code, sources):
        scopes[_attempt_folder(code.claim), code.family].append(code)
    extras: dict[tuple[str, ...], list[Code]] = defaultdict(list)
    for other in others:
        extras[_attempt_folder(other)].append(Code(other))
    common = [Code(claim) for claim in shared[:MOST_SOURCE_FILES]]
    for (folder, family), codes in scopes.items():
        if len(codes) > MOST_SOURCE_FILES:  # too many to compare; refused when it is read
            yield _program(codes[0], codes, [])
            continue
        starts = _starts(codes)
        parts = [code for code in codes if code not in starts]
        parts += [each for each in extras[folder] if each.suffix.lower() in HEADERS and family == ".c"]
        data = [each for each in extras[folder] if each.suffix.lower() not in HEADERS][:_MOST_DATA_FILES]
        importable = starts if codes[0].is_script else []
        nearest = {each: max(_closeness(each, start) for start in starts) for each in (*parts, *data)}
        for start in starts:
            near = [each for each in nearest if _closeness(each, start) == nearest[each]]
            own = _own_code(start, [each for each in near if each not in data], common + importable)
            files = [each.claim for each in near if each in data]
            whole = _program(start, own, files)
            if core := _without_strays(start, own):
                alone = _program(start, core, files)
                yield from (replace(whole, code=alone.code), alone)  # one date for both, so `alone` stays the last
            else:
                yield whole


def _without_strays(start: Code, own: list[Code]) -> list[Code] | None:
    """What is left without the files that nothing seems to need, if they could break the build."""
    if not start.defines_main:
        return None
    core = reachable(start, own)
    for user in core:
        core += [code for code in own if code not in core and user.calls(code)]
    strays = [code for code in own if code not in core and code.suffix.lower() not in HEADERS and not code.is_blank]
    return [code for code in own if code not in strays] if strays else None


def _attempt_folder(claim: Claim) -> tuple[str, ...]:
    """The innermost zip or folder such as attempt2, which holds a whole program."""
    ends = [end for end, node in enumerate(claim.way[:-1], 1) if node.is_zip or is_attempt_folder(node.stem)]
    return claim.folders[: max(ends, default=0)]


def _starts(codes: list[Code]) -> list[Code]:
    """The files that each begin a program of their own."""
    if len(codes) == 1:
        return codes
    users = [code for code in codes if not _is_test(code)]  # a test imports what it tests
    unused = [code for code in codes if not any(_absorbs(user, code) for user in users)]
    entries = [code for code in codes if code.stem.lower() in _ENTRIES]
    if codes[0].is_script:
        entries = [code for code in entries if code in unused]
        free = [code for code in unused if code not in entries and not _is_aide(code)]
        active = [code for code in free if code.reads_input or any(map(code.uses, codes))]
        tried = [code for code in free if code.is_named_after_problem and any(user.uses(code) for user in users)]
        starts = entries + active + tried or free
    else:
        mains = [code for code in codes if code.defines_main]
        serious = [code for code in mains if not _is_aide(code)] or mains
        starts = [code for code in serious if code in unused or code in entries] or serious
    starts = starts or (entries or unused or codes)[:1]
    versions = {(start.claim.folders, without_version(start.stem), start.suffix) for start in starts}
    return [
        code
        for code in codes
        if code in starts
        or (code in unused and (code.claim.folders, without_version(code.stem), code.suffix) in versions)
    ]


def _is_test(code: Code) -> bool:
    if code.is_named_after_problem:
        return False
    is_among_tests = any(folder.lower() in ("test", "tests") for folder in code.claim.folders[1:])
    return bool(_TEST.fullmatch(code.stem)) or (is_among_tests and not code.reads_input)


def _is_aide(code: Code) -> bool:
    return _is_test(code) or (bool(_AIDE.fullmatch(code.stem)) and not code.is_named_after_problem)


def _absorbs(user: Code, code: Code) -> bool:
    """Whether `code` is a mere part of `user`, which may otherwise be a test under an unusual name."""
    if not user.uses(code):
        return False
    if user.stem.lower() in _ENTRIES or user.is_named_after_problem or user.reads_input or not user.is_script:
        return True
    return not (code.is_named_after_problem or code.runs_alone)


def _closeness(one: Code, other: Code) -> int:
    return len(common_start([one.claim.folders, other.claim.folders]))


def _own_code(start: Code, near: list[Code], shared: list[Code]) -> list[Code]:
    beside = {code.claim.name for code in near if code.claim.folders == start.claim.folders}
    near = [
        code for code in near if code.claim.name not in beside or _closeness(code, start) == len(start.claim.folders)
    ]
    shared = [code for code in shared if code.claim.name not in beside]
    used = reachable(start, near + shared)
    if start.is_script and start.stem.lower() not in _ENTRIES:  # a stray script would hide which one to run
        return used
    # Other compilers take every file, and a second main would break the build.
    unused = [code for code in near if code not in used and not code.defines_main]
    return used + [code for code in unused if code.is_script or not _TEST.fullmatch(code.stem)]


def _program(start: Code, codes: list[Code], data: list[Claim]) -> Program:
    named = _current_copies(start, codes) if len(codes) > 1 else {(*start.claim.folders, start.claim.name): start.claim}
    code = list(named.values())
    top = common_start([claim.folders for claim in code])
    room = _MOST_DATA_BYTES
    for claim in data:
        if claim.folders[: len(top)] == top and (size := os.path.getsize(claim.node.path)) <= room:
            named.setdefault((*claim.folders, claim.name), claim)
            room -= size
    return Program(start.claim, code, {"/".join(parts[len(top) :]): claim for parts, claim in named.items()})


def _current_copies(start: Code, codes: list[Code]) -> dict[tuple[str, ...], Claim]:
    """Of helper.py and helper-1.py, the one that goes with `start`, under the name that the code expects."""
    mark = start.given_stem.removeprefix(start.stem)
    plain = {code.stem for code in codes if code.stem == code.given_stem}

    def preference(code: Code) -> tuple[bool, bool, int, int, str]:
        name = code.given_stem
        return code is start, name == code.stem + mark, code.claim.upload, len(name), name

    named = {}
    for code in sorted(codes, key=preference):
        is_copy = (
            code.stem != code.given_stem
            and (code is start or code.stem in plain or any(other.uses(code) for other in codes))
            and not any(other.imports(code.given_stem) for other in codes)
        )
        named[*code.claim.folders, code.stem + code.suffix if is_copy else code.claim.name] = code.claim
    return named
