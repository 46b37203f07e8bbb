"""The names that Moodle, Canvas and Google give to what they pack."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from judge.importers.claims import Claim
from judge.importers.code import Code
from judge.importers.names import ProblemNames, is_full_name, is_generic, without_copy_mark, without_version
from judge.importers.tree import Node
from judge.model.people import Identity

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)", re.DOTALL)
_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){_CANVAS_FILE}")
_CANVAS = re.compile(rf"(?P<name>(?:[^\dA-Z][^A-Z]*?)??)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*){_CANVAS_FILE}")
_LONGEST_COURSE_CODE = 4
_MOST_COMPARED = 20


class Label(Struct, frozen=True):
    identity: Identity
    file: str  # what the author called it; empty for a folder that the site made
    late: bool = False
    upload: int = 0


def site_label(node: Node, download: str) -> Label | None:
    if match := _MOODLE.fullmatch(node.name):
        return Label(Identity(match["name"].strip(), match["id"], download), match["file"])
    if node.children is not None and not node.is_zip:
        return None
    match = _CANVAS_ANONYMOUS.fullmatch(node.name) or _CANVAS.fullmatch(node.name)
    if match and not is_generic(match["name"]):  # hw_1_2_ann.py
        identity = Identity(match["name"] or match["id"], match["id"])
        return Label(identity, match["file"] or match["entry"], bool(match["late"]), int(match["upload"] or 0))
    return None


def only_resemble_canvas(nodes: Sequence[Node], problems: ProblemNames) -> bool:
    """As with cs_101_1001_ann.py and cs_101_1002_bob.py: a course, and then unrelated files named after people."""
    files: dict[Identity, list[Code]] = defaultdict(list)
    for node in nodes:
        if label := site_label(node, ""):
            name = label.identity.name
            if not label.upload or len(name) > _LONGEST_COURSE_CODE or name == "anon" or node.fault or node.is_link:
                return False
            files[label.identity].append(
                Code(Claim(identity=label.identity, problem=None, way=(node,), name=label.file))
            )
    stems = [code.stem for codes in files.values() for code in codes]
    if any(problems.is_impersonal(stem) or re.fullmatch(r"[A-Za-z]\d*", stem) for stem in stems):
        return False
    crowds = [codes for codes in files.values() if len({without_version(code.stem) for code in codes}) > 1]
    # Several students who each named their files freely look much the same, so most must be crowds.
    return 2 * len(crowds) > len(files) and not any(
        a.uses(b) for codes in crowds for a in codes[:_MOST_COMPARED] for b in codes
    )


def dash_parts(node: Node) -> tuple[str, str] | None:
    """The two sides of `Ann Lee - a.py`, without the extension."""
    left, dash, right = node.stem.partition(" - ")
    return (left.strip(), right.strip()) if dash and not right.startswith("Copy") else None


def author_follows_dash(nodes: Sequence[Node], problems: ProblemNames) -> bool:
    """Google Classroom puts the author first, and Google Forms last."""
    pairs = list(filter(None, map(dash_parts, nodes)))
    lefts, rights = {left for left, _ in pairs}, {without_copy_mark(right) for _, right in pairs}
    if not pairs or any(map(problems.is_impersonal, rights)):
        return False
    named_left, named_right = (2 * sum(map(is_full_name, side)) > len(side) for side in (lefts, rights))
    if named_left != named_right and (named_right or len(lefts) > 1):
        return named_right
    return len(lefts) < len(rights)
