"""A statement and its subtasks for a terminal."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from judge.model.package import Package
from judge.problems.statement.files import StatementFiles
from judge.problems.statement.read import read_statement
from judge.reports.statement.facts import subtasks
from judge.reports.statement.formula_text import formula_text
from judge.reports.terminal.progress import warn
from judge.reports.terminal.style import plain, table

_STYLES = {"b": "bold", "strong": "bold", "i": "italic", "em": "italic", "u": "underline", "s": "strike"}
_STYLES |= {"del": "strike", "code": "cyan", "tt": "cyan", "kbd": "cyan"}
_INLINE = {*_STYLES, "a", "br", "img", "math", "small", "span", "sub", "sup"}


def show_statement(out: Console, package: Package) -> None:
    tree = read_statement(package, StatementFiles(package, warn))
    out.print(_spaced([plain(package.title, "bold underline"), *_blocks(tree)]))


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
            line += _inline(child)
        else:
            yield from _trimmed(line)
            yield from _block(child)
            line = Text()
        line += _words(child.tail)
    yield from _trimmed(line)


def _block(element: Element) -> Iterator[RenderableType]:
    if element.tag in ("pre", "math"):
        lines = formula_text(element) if element.tag == "math" else "".join(element.itertext()).rstrip("\n")
        yield Padding(_shown(lines), (0, 0, 0, 4), expand=False)
    elif re.fullmatch("h[1-6]", element.tag):
        yield from _trimmed(Text.assemble(_inline(element), style="bold"))
    elif element.tag in ("ul", "ol"):
        items = Table.grid(padding=(0, 1))
        items.add_column(justify="right")
        items.add_column(overflow="fold")
        first = int(start) if re.fullmatch("[0-9]{1,9}", start := element.get("start", "")) else 1
        for number, item in enumerate(element, first):
            name = chr(ord("a") + (number - 1) % 26) if element.get("type") == "a" else number
            items.add_row(f" {name}." if element.tag == "ol" else " -", Group(*_blocks(item)))
        yield items
    elif element.tag == "table":
        yield from (block for caption in element.findall("caption") for block in _blocks(caption))
        if rows := [[Group(*_blocks(cell)) for cell in _cells(row)] for row in element.findall("*/tr")]:
            grid = table(*[""] * max(map(len, rows)))
            for column, header in zip(grid.columns, rows[0], strict=False):
                column.header = header
            for row in rows[1:]:
                grid.add_row(*row)
            yield grid
    elif element.tag == "blockquote":
        yield Padding(_spaced(list(_blocks(element))), (0, 0, 0, 4), expand=False)
    else:
        yield from _blocks(element)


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
        text += _inline(child) + _words(child.tail)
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
