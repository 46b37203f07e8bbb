"""A statement and its subtasks for a terminal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.measure import Measurement
from rich.padding import Padding
from rich.segment import Segment
from rich.text import Text

from judge.model.package import Package
from judge.reports.terminal.formulas import formula_text
from judge.reports.terminal.progress import warn
from judge.reports.terminal.style import plain, table
from judge.statements.facts import subtasks
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.read import read_statement

_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline", "s": "strike"}
_STYLES |= {"del": "strike", "code": "cyan", "tt": "cyan", "kbd": "cyan"}
_INLINE = {*_STYLES, "a", "br", "img", "math", "small", "span", "sub", "sup"}
_MAX_COLUMNS, _MAX_CELLS = 25, 2000  # a larger table is shown as lines of text
_LEAST_WIDTH = 10


@dataclass
class _Item:
    """Of a list. Rich's own grid would do, but its time doubles with each level of nesting."""

    mark: str
    body: RenderableType

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(*(len(self.mark) + each for each in Measurement.get(console, options, self.body)))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = options.max_width - len(self.mark)
        if room < _LEAST_WIDTH and room < Measurement.get(console, options, self.body).minimum:
            yield self.body  # there is no room to indent it
            return
        inner = options.update(width=room, height=None)
        for number, line in enumerate(console.render_lines(self.body, inner, pad=False) or [[]]):
            yield from (Segment(" " * len(self.mark) if number else self.mark), *line, Segment.line())


def show_statement(out: Console, package: Package) -> Element:
    """Gives what it has shown."""
    tree = read_statement(package, files := StatementFiles(package, warn))
    out.print(_spaced([plain(files.title, "bold underline"), *_blocks(tree)]))
    return tree


def show_subtasks(out: Console, package: Package) -> None:
    if not (listed := subtasks(package)):
        return
    columns = 4 if any(subtask.requires for subtask in listed) else 3
    rows = table(*("Subtask", ">Points", "Scoring", "Requires")[:columns])
    for subtask in listed:
        rows.add_row(*map(plain, subtask[:columns]))
    out.print()
    out.print(rows)


def _spaced(blocks: list[RenderableType]) -> Group:
    return Group(*[each for block in blocks for each in (Text(), block)][1:])


def _blocks(parent: Element) -> Iterator[RenderableType]:
    line = _words(parent.text)
    for child in parent:
        if child.tag in _INLINE and child.get("display") != "block":
            line.append_text(_inline(child))
        else:
            yield from _trimmed(line)
            yield from _block(child)
            line = Text()
        line.append_text(_words(child.tail))
    yield from _trimmed(line)


def _block(element: Element) -> Iterator[RenderableType]:
    if element.tag in ("pre", "math"):
        lines = formula_text(element) if element.tag == "math" else "".join(element.itertext()).rstrip("\n")
        yield Padding(_shown(lines), (0, 0, 0, 4), expand=False)
    elif re.fullmatch("h[1-6]", element.tag):
        yield from _trimmed(Text.assemble(_inline(element), style="bold"))
    elif element.tag in ("ul", "ol"):
        yield Group(*_items(element))
    elif element.tag == "table":
        yield from (block for caption in element.findall("caption") for block in _blocks(caption))
        if rows := element.findall("*/tr"):
            yield _table(rows)
    elif element.tag == "blockquote":
        yield Padding(_spaced(list(_blocks(element))), (0, 0, 0, 4), expand=False)
    else:
        yield from _blocks(element)


def _items(listing: Element) -> Iterator[_Item]:
    first = int(start) if re.fullmatch("[0-9]{1,9}", start := listing.get("start", "")) else 1
    numbers = range(first, first + len(listing))
    names = [chr(ord("a") + (each - 1) % 26) if listing.get("type") == "a" else str(each) for each in numbers]
    width = max(map(len, names), default=0)
    for name, item in zip(names, listing, strict=True):
        yield _Item(f" {name:>{width}}. " if listing.tag == "ol" else " - ", Group(*_blocks(item)))


def _table(rows: list[Element]) -> RenderableType:
    for inner in [each for row in rows for each in row.iter("table")]:
        inner.tag = "div"  # shown as a line for each cell, since Rich's time doubles with each level of tables
    count = max(len(list(_cells(row))) for row in rows)
    if count > _MAX_COLUMNS or count * len(rows) > _MAX_CELLS:
        return Group(*(Text(" | ").join(map(_inline, row)) for row in rows))
    grid = table(*[""] * count)
    header, *body = ([Group(*_blocks(cell)) for cell in _cells(row)] for row in rows)
    for column, cell in zip(grid.columns, header, strict=False):
        column.header = cell
    for cells in body:
        grid.add_row(*cells)
    return grid


def _cells(row: Element) -> Iterator[Element]:
    """With an empty cell for each further column that one spans."""
    for cell in row:
        yield cell
        if re.fullmatch("[0-9]{1,2}", span := cell.get("colspan", "")):
            yield from [Element("td")] * (int(span) - 1)


def _inline(element: Element) -> Text:
    if element.tag == "math":
        return _shown(formula_text(element))
    if element.tag in ("br", "img"):
        return _shown("\n" if element.tag == "br" else f"[picture: {element.get('alt') or element.get('src')}]")
    text = _words(element.text)
    for child in element:
        text.append_text(_inline(child)).append_text(_words(child.tail))
    if element.tag in ("sub", "sup") and not text.plain.startswith("["):
        return Text("_" if element.tag == "sub" else "^") + text
    text.stylize(_STYLES.get(element.tag, ""))
    return text


def _words(text: str | None) -> Text:
    return _shown(re.sub(r"[ \t\n]+", " ", text or ""))


def _shown(text: str) -> Text:
    return plain(re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", text))


def _trimmed(line: Text) -> Iterator[Text]:
    line.rstrip()
    if line:
        yield line[len(line) - len(line.plain.lstrip()) :]
