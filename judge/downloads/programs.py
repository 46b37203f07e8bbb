"""Groups one author's files for one problem into programs, one for each attempt."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from judge.downloads.code import Code, reachable
from judge.downloads.names import ATTEMPT_FOLDER, common_prefix, without_version
from judge.downloads.tree import SubmittedFile
from judge.languages.file_names import is_version_of
from judge.languages.sources import MAX_SOURCE_BYTES, MAX_SOURCE_FILES
from judge.model.problem import HEADERS

_MAIN_NAMES = ("main", "__main__", "index")
_TEST = re.compile(r"(run[-_]?|unit[-_]?)?(test|tester|stress)s?([-_\d].*)?|.*(_tests?|[.]test|[.]spec|Tests?|Tester)")
_SUPPORT = re.compile(r"_.*|gen(erator)?\d*|setup|conftest|helpers?|utils?")
MAX_DATA_BYTES = MAX_SOURCE_BYTES // 4
_MAX_DATA_FILES = MAX_SOURCE_FILES // 10


class Program(Struct):
    entry: SubmittedFile  # the file that starts it
    code: list[SubmittedFile]  # `entry` is among them
    files: dict[str, SubmittedFile]  # the code and its data, by their names within the program


def find_programs(
    sources: Sequence[SubmittedFile], others: Sequence[SubmittedFile], shared: Sequence[SubmittedFile]
) -> Iterator[Program]:
    """`others` are headers and data files. `shared` code matches no problem, and joins programs that use it."""
    if len(sources) == 1 and not others and not shared:
        yield Program(sources[0], [sources[0]], {sources[0].name: sources[0]})  # without reading the file
        return
    groups: dict[tuple[tuple[str, ...], str], list[Code]] = defaultdict(list)
    for code in map(Code, sources):
        groups[attempt_folder(code.file), code.family].append(code)
    extras: dict[tuple[str, ...], list[Code]] = defaultdict(list)
    for other in others:
        extras[attempt_folder(other)].append(Code(other))
    common = [Code(file) for file in shared[:MAX_SOURCE_FILES]]
    for (folder, family), codes in groups.items():
        if len(codes) > MAX_SOURCE_FILES:  # too many to compare; refused when it is read
            yield _program(codes[0], codes, [])
            continue
        entries = _entry_points(codes)
        parts = [code for code in codes if code not in entries]
        parts += [each for each in extras[folder] if each.suffix.lower() in HEADERS and family == ".c"]
        data = [each for each in extras[folder] if each.suffix.lower() not in HEADERS][:_MAX_DATA_FILES]
        importable = entries if codes[0].is_script else []
        nearest = {each: max(_shared_depth(each, entry) for entry in entries) for each in (*parts, *data)}
        for entry in entries:
            near = [each for each in nearest if _shared_depth(each, entry) == nearest[each]]
            own = _code_for_entry(entry, [each for each in near if each not in data], common + importable)
            files = [each.file for each in near if each in data]
            full = _program(entry, own, files)
            if core := _without_unused(entry, own):
                trimmed = _program(entry, core, files)
                yield from (replace(full, code=trimmed.code), trimmed)  # same date, so `trimmed` sorts last
            else:
                yield full


def find_outputs(files: Sequence[SubmittedFile]) -> Iterator[Program]:
    """The attempts at an output-only problem: each is all of the outputs in one zip, or one attempt's folder."""
    attempts: dict[tuple[str, ...], list[SubmittedFile]] = defaultdict(list)
    for file in files:
        attempts[attempt_folder(file)].append(file)
    for own in attempts.values():
        depth = len(common_prefix([file.folders for file in own]))
        yield Program(own[0], own, {"/".join((*file.folders[depth:], file.name)): file for file in own})


def _without_unused(entry: Code, own: list[Code]) -> list[Code] | None:
    """The code without files that `entry` seems not to need, which could break the build. None if there are none."""
    if not entry.defines_main:
        return None
    core = reachable(entry, own)
    for caller in core:
        core += [code for code in own if code not in core and caller.calls(code)]
    unused = [code for code in own if code not in core and code.suffix.lower() not in HEADERS and not code.is_blank]
    return [code for code in own if code not in unused] if unused else None


def attempt_folder(file: SubmittedFile) -> tuple[str, ...]:
    """The path to the innermost zip, or folder like attempt2, above the file. No program spans two of them."""
    ends = [
        end for end, node in enumerate(file.chain[:-1], 1) if node.is_archive or ATTEMPT_FOLDER.fullmatch(node.stem)
    ]
    return file.folders[: max(ends, default=0)]


def _entry_points(codes: list[Code]) -> list[Code]:
    """The files that each start a separate program."""
    if len(codes) == 1:
        return codes
    non_tests = [code for code in codes if not _is_test(code)]  # a test imports what it tests
    unused = [code for code in codes if not any(_is_module_of(code, caller) for caller in non_tests)]
    named_main = [code for code in codes if code.stem.lower() in _MAIN_NAMES]
    if codes[0].is_script:
        named_main = [code for code in named_main if code in unused]
        candidates = [code for code in unused if code not in named_main and not _is_support_file(code)]
        active = [code for code in candidates if code.reads_input or any(map(code.uses, codes))]
        imported = [
            code
            for code in candidates
            if code.is_named_after_problem and any(caller.uses(code) for caller in non_tests)
        ]
        entries = named_main + active + imported or candidates
    else:
        mains = [code for code in codes if code.defines_main]
        solutions = [code for code in mains if not _is_support_file(code)] or mains
        entries = [code for code in solutions if code in unused or code in named_main] or solutions
    entries = entries or (named_main or unused or codes)[:1]
    versions = {(entry.file.folders, without_version(entry.stem), entry.suffix) for entry in entries}
    return [
        code
        for code in codes
        if code in entries
        or (code in unused and (code.file.folders, without_version(code.stem), code.suffix) in versions)
    ]


def _is_test(code: Code) -> bool:
    if code.is_named_after_problem:
        return False
    is_among_tests = any(folder.lower() in ("test", "tests") for folder in code.file.folders[1:])
    return bool(_TEST.fullmatch(code.stem)) or (is_among_tests and not code.reads_input)


def _is_support_file(code: Code) -> bool:
    return _is_test(code) or (bool(_SUPPORT.fullmatch(code.stem)) and not code.is_named_after_problem)


def _is_module_of(code: Code, caller: Code) -> bool:
    """Whether `code` is only a module of `caller`. Not so if `caller` looks like a test that imports a solution."""
    if not caller.uses(code):
        return False
    is_main = caller.stem.lower() in _MAIN_NAMES or caller.is_named_after_problem
    if is_main or caller.reads_input or not caller.is_script:
        return True
    return not (code.is_named_after_problem or code.is_standalone)


def _shared_depth(one: Code, other: Code) -> int:
    return len(common_prefix([one.file.folders, other.file.folders]))


def _code_for_entry(entry: Code, near: list[Code], shared: list[Code]) -> list[Code]:
    beside = {code.file.name for code in near if code.file.folders == entry.file.folders}
    near = [
        code for code in near if code.file.name not in beside or _shared_depth(code, entry) == len(entry.file.folders)
    ]
    shared = [code for code in shared if code.file.name not in beside]
    used = reachable(entry, near + shared)
    if entry.is_script and entry.stem.lower() not in _MAIN_NAMES:  # extra scripts would obscure the entry
        return used
    # Unused files are compiled too, so leave out any with a second main.
    unused = [code for code in near if code not in used and not code.defines_main]
    return used + [code for code in unused if code.is_script or not _TEST.fullmatch(code.stem)]


def _program(entry: Code, codes: list[Code], data: list[SubmittedFile]) -> Program:
    named = _choose_copies(entry, codes) if len(codes) > 1 else {(*entry.file.folders, entry.file.name): entry.file}
    code = list(named.values())
    top = common_prefix([file.folders for file in code])
    bytes_left = MAX_DATA_BYTES
    for file in data:
        if file.folders[: len(top)] == top and (size := os.path.getsize(file.node.path)) <= bytes_left:
            named.setdefault((*file.folders, _data_name(file, codes)), file)
            bytes_left -= size
    return Program(entry.file, code, {"/".join(parts[len(top) :]): file for parts, file in named.items()})


def _data_name(file: SubmittedFile, codes: list[Code]) -> str:
    """words-1.txt is renamed to words.txt if the code asks for that."""
    data = Code(file)
    for name in (file.name, data.stem + data.suffix):
        if any(code.mentions(name) for code in codes):
            return name
    return file.name


def _choose_copies(entry: Code, codes: list[Code]) -> dict[tuple[str, ...], SubmittedFile]:
    """Of helper.py and helper-1.py, picks the copy that goes with `entry`, and names it as the code expects."""
    prefix, _, suffix = entry.submitted_stem.rpartition(entry.stem)
    plain = {code.stem for code in codes if code.stem == code.submitted_stem}

    def preference(code: Code) -> tuple[bool, bool, int, int, str]:
        name = code.submitted_stem
        return code is entry, name == prefix + code.stem + suffix, code.file.site.number, len(name), name

    named = {}
    for code in sorted(codes, key=preference):
        is_copy = (
            code.stem != code.submitted_stem
            and (code is entry or code.stem in plain or any(other.uses(code) for other in codes))
            and not any(other.imports(code.submitted_stem) for other in codes)
        )
        named[*code.file.folders, code.stem + code.suffix if is_copy else code.file.name] = code.file
    return named


def with_required_files(programs: list[Program], sources: list[SubmittedFile], names: Sequence[str]) -> list[Program]:
    """Programs that end up with the same files become one."""
    completed: dict[object, Program] = {}
    for program in programs:
        beside = [file for file in sources if file.folders == program.entry.folders]
        for name in names:
            versions = [file for file in beside if is_version_of(file.name, name)]
            versions = [file for file in versions if file.node.suffix == program.entry.node.suffix]
            if versions and not any(is_version_of(each, name) for each in program.files):
                latest = max(versions, key=lambda file: (file.site.number, len(file.name), file.name))
                program = replace(program, code=[*program.code, latest], files=program.files | {latest.name: latest})
        completed.setdefault(frozenset(map(id, program.files.values())), program)
    return list(completed.values())
