"""The names that Moodle and Canvas give to what they pack."""

import re

from msgspec import Struct

from judge.intake.claims import Identity
from judge.intake.tree import Node

_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)", re.DOTALL)
_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_CANVAS_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+){_CANVAS_FILE}")
_CANVAS = re.compile(rf"(?P<name>(?:[^\dA-Z][^A-Z]*?)??)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d+){_CANVAS_FILE}")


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
    if match := _CANVAS_ANONYMOUS.fullmatch(node.name) or _CANVAS.fullmatch(node.name):
        identity = Identity(match["name"] or match["id"], match["id"])
        return Label(identity, match["file"] or match["entry"], bool(match["late"]), int(match["upload"] or 0))
    return None
