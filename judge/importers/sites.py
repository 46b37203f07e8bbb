"""Parses the file names in downloads from Moodle, Canvas, Google Classroom and Google Forms."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from judge.importers.code import Code
from judge.importers.names import GENERIC_WORD, ProblemNames, is_full_name, without_copy_suffix, without_version
from judge.importers.tree import Node, SubmittedFile
from judge.model.people import Identity

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)", re.DOTALL)
_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){_CANVAS_FILE}")
_CANVAS = re.compile(rf"(?P<name>(?:[^\dA-Z][^A-Z]*?)??)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*){_CANVAS_FILE}")
_MAX_COURSE_CODE_LENGTH = 4
_MAX_COMPARED = 20


class ParsedName(Struct, frozen=True):
    identity: Identity
    filename: str  # the author's own name for the file; empty if the name only identifies the author
    late: bool = False
    upload_id: int = 0


def parse_site_name(node: Node, download: str) -> ParsedName | None:
    if match := _MOODLE.fullmatch(node.name):
        return ParsedName(Identity(match["name"].strip(), match["id"], download), match["file"])
    if node.children is not None and not node.is_zip:
        return None
    match = _CANVAS_ANONYMOUS.fullmatch(node.name) or _CANVAS.fullmatch(node.name)
    if match and not GENERIC_WORD.fullmatch(match["name"]):  # hw_1_2_ann.py
        identity = Identity(match["name"] or match["id"], match["id"])
        return ParsedName(identity, match["file"] or match["entry"], bool(match["late"]), int(match["upload"] or 0))
    return None


def is_false_canvas_match(nodes: Sequence[Node], problems: ProblemNames) -> bool:
    """Whether the names only look like Canvas's: in cs_101_1001_ann.py, `cs_101` is a course, not a student."""
    files: dict[Identity, list[Code]] = defaultdict(list)
    for node in nodes:
        if parsed := parse_site_name(node, ""):
            could_be_course = len(parsed.identity.name) <= _MAX_COURSE_CODE_LENGTH and parsed.identity.name != "anon"
            if not parsed.upload_id or not could_be_course or node.error or node.is_link:
                return False
            files[parsed.identity].append(Code(SubmittedFile((node,), parsed.filename)))
    stems = [code.stem for codes in files.values() for code in codes]
    if any(problems.is_generic(stem) or re.fullmatch(r"[A-Za-z]\d*", stem) for stem in stems):
        return False
    mixed = [codes for codes in files.values() if len({without_version(code.stem) for code in codes}) > 1]
    # A real Canvas student may upload unrelated files too, so require that most identities have them.
    return 2 * len(mixed) > len(files) and not any(
        a.uses(b) for codes in mixed for a in codes[:_MAX_COMPARED] for b in codes
    )


def dash_parts(node: Node) -> tuple[str, str] | None:
    """The two sides of `Ann Lee - a.py`, without the extension."""
    left, dash, right = node.stem.partition(" - ")
    return (left.strip(), right.strip()) if dash and not right.startswith("Copy") else None


def author_follows_dash(nodes: Sequence[Node], problems: ProblemNames) -> bool:
    """Whether the names are like `a - Ann Lee.py` (Google Forms) rather than `Ann Lee - a.py` (Classroom).

    The author is the part that looks like a full name, or else the part that differs more between files.
    """
    pairs = list(filter(None, map(dash_parts, nodes)))
    lefts, rights = {left for left, _ in pairs}, {without_copy_suffix(right) for _, right in pairs}
    if not pairs or any(map(problems.is_generic, rights)):
        return False
    named_left, named_right = (2 * sum(map(is_full_name, side)) > len(side) for side in (lefts, rights))
    if named_left != named_right and (named_right or len(lefts) > 1):
        return named_right
    return len(lefts) < len(rights)
