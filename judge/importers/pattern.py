"""Takes authors and problems from paths as `--pattern` says."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.importers.claims import Claim
from judge.importers.names import ProblemNames
from judge.importers.tree import Node, leaves
from judge.model.people import Identity

_FIELDS = ("author", "id", "problem")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern if "(?P<" in pattern else _translated(pattern))
    except (re.error, OverflowError) as error:
        raise UsageError(f"--pattern '{pattern}': not a valid regular expression ({error})") from None
    for field in compiled.groupindex:
        _check(field, pattern)
    if not {"author", "id"} & compiled.groupindex.keys():
        raise UsageError(f"--pattern '{pattern}': needs {{author}} or {{id}}, as in '{{author}}/{{problem}}.*'")
    return compiled


def _check(field: str, pattern: str) -> None:
    if field not in _FIELDS:
        raise UsageError(f"--pattern '{pattern}': unknown field '{field}'; {suggestion(field, _FIELDS)}")


def _translated(pattern: str) -> str:
    pieces, seen = [], set()
    for index, piece in enumerate(
        re.split(r"(\{[^{}]*\}|\*\*/|\*\*|\*)", pattern.replace("\\", "/").removeprefix("./"))
    ):
        if index % 2 == 0:
            if "{" in piece or "}" in piece:
                raise UsageError(f"--pattern '{pattern}': a brace has no partner; write fields like {{author}}")
            pieces.append(re.escape(piece))
        elif piece in _WILDCARDS:
            pieces.append(_WILDCARDS[piece])
        else:
            _check(field := piece[1:-1], pattern)
            pieces.append(f"(?P={field})" if field in seen else f"(?P<{field}>[^/]+?)")
            seen.add(field)
    return "(?i)" + "".join(pieces).replace(r"[^/]+?)\.[^/]*", r"[^/]+)\.[^/]*")  # ann.lee.py is ann.lee's


def matched_claims(
    root: Node, pattern: re.Pattern[str], problems: ProblemNames, guesses: Iterable[Claim]
) -> Iterator[Claim]:
    """What does not match goes to the author of the folder that it lies in, or else to a guessed one."""
    owners: dict[int, set[Identity]] = defaultdict(set)
    unmatched = {}
    for way in leaves(root):
        way = way[1:] or way
        if not (found := _match(way, pattern)):
            unmatched[id(way[-1])] = way
            continue
        match, owner = found
        fields = match.groupdict()
        names = [fields["problem"]] if fields.get("problem") else [node.stem for node in way[owner:] + way[:owner]]
        problem = problems.choose(names, "" if fields.get("problem") else root.stem)
        identity = Identity(fields.get("author") or fields["id"], fields.get("id"))
        owners[id(way[owner])].add(identity)
        yield Claim(identity=identity, problem=problem, way=way[owner:], name=way[-1].name)
    for guess in guesses if unmatched else ():
        if way := unmatched.get(id(guess.node), ()):
            homes = [place for place, node in enumerate(way) if len(owners.get(id(node), ())) == 1]
            if homes:
                guess.way, (guess.identity,) = way[homes[-1] :], owners[id(way[homes[-1]])]
            yield replace(guess, problem=None, off_pattern=True)


def _match(way: tuple[Node, ...], pattern: re.Pattern[str]) -> tuple[re.Match[str], int] | None:
    """The match for a file or a folder above it, and the place on the way where the author is named."""
    for end in range(len(way), 0, -1):
        stems = [node.stem if node.is_zip else node.name for node in way[:end]]
        for parts in (stems, [node.name for node in way[:end]]):
            if match := pattern.fullmatch("/".join(parts)):
                ends = [match.end(field) for field in ("author", "id") if match.groupdict().get(field)]
                if ends:
                    return match, match.string.count("/", 0, max(ends) - 1)
    return None
