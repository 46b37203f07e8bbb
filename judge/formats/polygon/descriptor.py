"""Reads problem.xml into elements whose errors name the line."""

import contextlib
import re
from fractions import Fraction
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from judge import text
from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.model.problem import MIB

_MAX_BYTES = 4 * MIB
_MAX_DEPTH = 40
_MAX_ELEMENTS = 100_000


class Element:
    def __init__(self, tag: str, attributes: dict[str, str], location: str) -> None:
        self.tag = tag
        self.children: list[Element] = []
        self.content: list[str] = []
        self._attributes = attributes
        self._location = location

    @property
    def text(self) -> str:
        return "".join(self.content).strip()

    def get(self, attribute: str) -> str:
        return self._attributes.get(attribute, "").strip()

    def flag(self, attribute: str) -> bool:
        return self.get(attribute).lower() == "true"

    def all(self, path: str) -> "list[Element]":
        found = [self]
        for tag in path.split("/"):
            found = [child for each in found for child in each.children if child.tag == tag]
        return found

    def first(self, path: str) -> "Element | None":
        return next(iter(self.all(path)), None)

    def required(self, path: str) -> "Element":
        return self.first(path) or self.fail(f"<{self.tag}> needs <{path}>")

    def whole_number(self, low: int, high: int) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", self.text) or not low <= int(self.text) <= high:
            self.fail(f"<{self.tag}> must be a whole number from {low:,} to {high:,}, not {self.text[:40]!r}")
        return int(self.text)

    def points(self) -> Fraction:
        written = self.get("points") or "0"
        if not re.fullmatch(r"[0-9]{1,10}(\.[0-9]{0,20})?([eE]-?[0-9])?", written):
            self.fail(f"points must be a number such as 2.5, not {written[:40]!r}")
        return Fraction(written)

    def fail(self, message: str) -> NoReturn:
        raise UsageError(f"{self._location}: {message}")


def read_descriptor(folder: Folder, path: Path) -> Element:
    name, parser = folder.display_path(path), expat.ParserCreate()
    open_elements, count = [Element("", {}, name)], 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        element = Element(tag, attributes, f"{name}, line {parser.CurrentLineNumber}")
        count += 1
        if len(open_elements) > _MAX_DEPTH or count > _MAX_ELEMENTS:
            element.fail(f"nested more than {_MAX_DEPTH} deep or has more than {_MAX_ELEMENTS:,} elements, the limit")
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def doctype(*_: object) -> None:
        raise UsageError(f"{name}, line {parser.CurrentLineNumber}: a DOCTYPE, with its entities, is not allowed")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda data: open_elements[-1].content.append(data)
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(_content(path, name), True)
    except expat.ExpatError as error:
        raise UsageError(f"{name}, line {error.lineno}: not valid XML: {expat.ErrorString(error.code)}") from None
    (root,) = open_elements[0].children
    if root.tag != "problem":
        root.fail(f"not a Polygon package, which begins with <problem>, not <{root.tag}>")
    return root


def _content(path: Path, name: str) -> str:
    content = text.read_bounded(path, name, _MAX_BYTES)
    if declared := re.match(rb"""<\?xml[^>]*encoding=["'](?i:(windows-\d+|koi8-r|gbk|gb2312|iso-8859-\d+))""", content):
        with contextlib.suppress(LookupError, UnicodeError):
            return content.decode(declared[1].decode())
    return text.decode(content).lstrip()
