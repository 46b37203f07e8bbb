"""Reads authors and problems from paths with the user's `--pattern`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from judge.downloads.names import ProblemNames, without_uuid
from judge.downloads.tree import Node, SiteDetails, SubmittedFile, leaves
from judge.errors import UsageError, suggestion
from judge.model.people import Identity

_FIELDS = ("author", "id", "problem", "file")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


def compile_pattern(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(_with_file_group(pattern) if "(?P<" in pattern else _template_to_regex(pattern))
    except (re.error, OverflowError) as error:
        raise UsageError(f"--pattern '{pattern}': not a valid regular expression ({error})") from None
    for field in compiled.groupindex:
        _check_field(field, pattern)
    if not {"author", "id"} & compiled.groupindex.keys():
        raise UsageError(f"--pattern '{pattern}': needs {{author}} or {{id}}, as in '{{author}}/{{problem}}.*'")
    return compiled


def _check_field(field: str, pattern: str) -> None:
    if field not in _FIELDS:
        raise UsageError(f"--pattern '{pattern}': unknown field '{field}'; {suggestion(field, _FIELDS)}")


def _with_file_group(regex: str) -> str:
    """A closing `.*` is the file's own name, unless the pattern says otherwise."""
    return regex if "(?P<file>" in regex else re.sub(r"(?<![\\.])(\.[*+])\$?$", r"(?P<file>\1)", regex)


def _template_to_regex(pattern: str) -> str:
    pieces, seen = [], set()
    parts = re.split(r"(\{[^{}]*\}|\*\*/|\*\*|\*)", pattern.replace("\\", "/").removeprefix("./"))
    # In {author}_*_*.py the last * is the file's own name. The others match little, so that it gets all of my_util.
    last_field = max((index for index, part in enumerate(parts) if part.startswith("{")), default=0)
    stars = [i for i, part in enumerate(parts) if part == "*" and i > last_field and not parts[i - 1].endswith(".")]
    for index, piece in enumerate(parts):
        if index % 2 == 0:
            if "{" in piece or "}" in piece:
                raise UsageError(f"--pattern '{pattern}': a brace has no partner; write fields like {{author}}")
            pieces.append(re.escape(piece))
        elif index in stars:
            pieces.append("(?P<file>[^/]*)" if index == stars[-1] and "{file}" not in parts else "[^/]*?")
        elif piece in _WILDCARDS:
            pieces.append(_WILDCARDS[piece])
        else:
            _check_field(field := piece[1:-1], pattern)
            pieces.append(f"(?P={field})" if field in seen else f"(?P<{field}>[^/]+?)")
            seen.add(field)
    return "(?i)" + "".join(pieces).replace(r"[^/]+?)\.[^/]*", r"[^/]+)\.[^/]*")  # {author}.* stops at the last dot


def apply_pattern(
    root: Node, pattern: re.Pattern[str], problems: ProblemNames, guesses: Iterable[SubmittedFile]
) -> Iterator[SubmittedFile]:
    """An unmatched file gets the problem None, and the author of its folder, or else the one in `guesses`."""
    authors_by_node: dict[int, set[Identity]] = defaultdict(set)
    guessed = {id(guess.node): guess for guess in guesses}
    unmatched = {}
    for chain in leaves(root):
        chain = chain[1:] or chain
        if not (found := _match(chain, pattern)):
            unmatched[id(chain[-1])] = chain
            continue
        match, author_depth = found
        fields = match.groupdict()
        if fields.get("problem"):
            problem = problems.choose([fields["problem"]], "")
        else:
            problem = problems.choose([node.stem for node in chain[author_depth:] + chain[:author_depth]], root.stem)
        identity = Identity(fields.get("author") or fields["id"], fields.get("id"))
        authors_by_node[id(chain[author_depth])].add(identity)
        name = chain[-1].name
        file = SubmittedFile(chain[author_depth:], name, identity, problem, bare_name=_bare_name(match, chain))
        guess = guessed.get(id(file.node))
        if guess and (guess.site != SiteDetails() or guess.identity.download):  # what the site added is still known
            file = replace(file, name=guess.name, bare_name=min(guess.name, file.bare_name, key=len), site=guess.site)
        yield file
    for guess in guessed.values():
        if chain := unmatched.get(id(guess.node), ()):
            depths = [depth for depth, node in enumerate(chain) if len(authors_by_node.get(id(node), ())) == 1]
            if depths:
                guess.chain, (guess.identity,) = chain[depths[-1] :], authors_by_node[id(chain[depths[-1]])]
            yield replace(guess, problem=None, misses_pattern=True)


def _bare_name(match: re.Match[str], chain: tuple[Node, ...]) -> str:
    """The file's name without the part that names the author: helper.py for ann_helper.py or helper-ann.py."""
    name, start = chain[-1].name, match.string.rfind("/") + 1
    spans = [match.span(field) for field in ("author", "id") if match.groupdict().get(field)]
    first, last = min(spans)[0] - start, max(spans)[1] - start
    if match.string.count("/") < len(chain) - 1 or last <= 0:  # a folder names the author
        return name
    stem, extension = os.path.splitext(name)
    own = match.start("file") - start if match.groupdict().get("file") else -1
    rest = stem[own:] if own >= last else stem[last:].lstrip(" -_.") or stem[: max(first, 0)].rstrip(" -_.")
    return without_uuid(rest + extension) if rest else name


def _match(chain: tuple[Node, ...], pattern: re.Pattern[str]) -> tuple[re.Match[str], int] | None:
    """Matches the file or a folder above it. Also returns the index in `chain` of the node that names the author."""
    for end in range(len(chain), 0, -1):
        stems = [node.stem if node.is_archive else node.name for node in chain[:end]]
        for parts in (stems, [node.name for node in chain[:end]]):
            if match := pattern.fullmatch("/".join(parts)):
                ends = [match.end(field) for field in ("author", "id") if match.groupdict().get(field)]
                if ends:
                    return match, match.string.count("/", 0, max(ends) - 1)
    return None
