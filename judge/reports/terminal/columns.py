"""A fast table with one line for each row, for listings too long for rich's own tables."""

from collections.abc import Collection, Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from judge.text import printable

Cell = str | tuple[str, str]  # text, perhaps with a style
_MIN_WIDTH = 10
_ROWS_AT_ONCE = 200  # rich keeps several copies of all that it is given


def print_columns(
    out: Console, headers: Sequence[str], rows: Sequence[Sequence[Cell]], whole: Collection[str] = (), gap: int = 2
) -> None:
    """A header that starts with `>` is right-aligned. The widest columns, other than `whole`, are cut to fit."""
    heading = [(header.removeprefix(">"), "bold") for header in headers]
    widths = [
        min(max(cell_len(_shown(line[column])[0]) for line in (heading, *rows)), out.width)
        for column in range(len(headers))
    ]
    may_cut = [column for column, header in enumerate(headers) if header not in whole]
    while sum(widths) + gap * (len(widths) - 1) > out.width:
        if widths[widest := max(may_cut, key=widths.__getitem__)] <= _MIN_WIDTH:
            break
        widths[widest] -= 1

    def segments(line: Sequence[Cell]) -> Iterator[Segment]:
        for column, (text, style) in enumerate(map(_shown, line)):
            if cell_len(text) > widths[column]:
                text = set_cell_size(text, widths[column] - 3) + "..."
            padding = " " * (widths[column] - cell_len(text))
            if headers[column].startswith(">"):
                text = padding + text
            elif column < len(line) - 1:
                text += padding
            yield Segment(" " * gap + text if column else text, Style.parse(style) if style else None)
        yield Segment.line()

    rule = ("-" if out.options.ascii_only else "─") * (sum(widths) + gap * (len(widths) - 1))
    out.print(Segments([*segments(heading), Segment(rule + "\n")]), crop=False)
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        out.print(Segments(each for line in rows[first : first + _ROWS_AT_ONCE] for each in segments(line)), crop=False)


def _shown(cell: Cell) -> tuple[str, str]:
    text, style = (cell, "") if isinstance(cell, str) else cell
    return printable(text).partition("\n")[0], style
