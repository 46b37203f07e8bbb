"""Converts LaTeX's `tabular` to an HTML table."""

import re
from collections.abc import Callable

from judge.problems.statement.blocks import Block, compact
from judge.problems.statement.tokens import Tokens, split

_ALIGNMENTS = {"c": "center", "r": "right"}


def table_html(tokens: Tokens, convert: Callable[[list[str]], list[str]]) -> Block:
    tokens.optional()
    columns = _columns(tokens.argument())
    rows: list[str] = []
    covered: dict[int, int] = {}  # by column, the last row that a cell from above reaches
    for line in filter(None, map(_without_rules, split(tokens.rest(), "\\\\"))):
        column, cells = 0, []
        for cell in map(Tokens, split(line, "&")):
            width, height, alignment = 1, 1, columns[column : column + 1]
            cell.skip_spaces()
            if cell.take("\\multicolumn"):
                width, alignment = _count(cell.word()), _columns(cell.argument())
                cell.push(cell.argument())
                cell.skip_spaces()
            if cell.take("\\multirow"):
                height, _ = _count(cell.word()), cell.argument()
            content = compact(convert(cell.rest()))
            if content or covered.get(column, -1) < len(rows):
                spans = f' colspan="{width}"' * (width > 1) + f' rowspan="{height}"' * (height > 1)
                cells.append(f'<td align="{_ALIGNMENTS.get(alignment[:1], "left")}"{spans}>{content}</td>')
                covered[column] = len(rows) + height - 1
            column += width
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return Block(f"<table>{''.join(rows)}</table>")


def _columns(specification: list[str]) -> str:
    """A letter for each column: `|l|*{2}{c}|p{3cm}` gives `lccp`."""
    tokens, letters = Tokens(specification), ""
    while tokens:
        token = tokens.next()
        if token == "*":
            letters += _count(tokens.word()) * _columns([each for each in tokens.argument() if each != "*"])
        elif token == "{":
            tokens.until("}")
        elif token.isalpha():
            letters += token
    return letters


def _without_rules(line: list[str]) -> list[str]:
    tokens = Tokens(line)
    tokens.optional()  # the space in \\[2mm]
    while tokens.peek() in (" ", "\\par", "\\hline"):
        tokens.next()
    return tokens.rest()


def _count(written: str) -> int:
    return max(1, int(written)) if re.fullmatch(r"[0-9]{1,2}", written) else 1
