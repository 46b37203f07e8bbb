"""A fast table with one line for each row, for listings too long for rich's own tables."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from judge.text import printable

Cell = str | tuple[str, str]  # text, perhaps with a style
_MIN_WIDTH = 10


def print_columns(
    out: Console, headers: Sequence[str], rows: Sequence[Sequence[Cell]], whole: Collection[str] = (), gap: int = 2
) -> None:
    """A header that starts with `>` is right-aligned. The widest columns, other than `whole`, are cut to fit."""
    lines = [[(header.removeprefix(">"), "bold") for header in headers], *rows]
    cells = [[(cell, "") if isinstance(cell, str) else cell for cell in line] for line in lines]
    cells = [[(printable(text).partition("\n")[0], style) for text, style in line] for line in cells]
    widths = [min(max(cell_len(line[column][0]) for line in cells), out.width) for column in range(len(headers))]
    may_cut = [column for column, header in enumerate(headers) if header not in whole]
    while sum(widths) + gap * (len(widths) - 1) > out.width:
        if widths[widest := max(may_cut, key=widths.__getitem__)] <= _MIN_WIDTH:
            break
        widths[widest] -= 1
    segments = []
    for line in cells:
        for column, (text, style) in enumerate(line):
            if cell_len(text) > widths[column]:
                text = set_cell_size(text, widths[column] - 3) + "..."
            padding = " " * (widths[column] - cell_len(text))
            text = padding + text if headers[column].startswith(">") else text + padding * (column < len(line) - 1)
            segments.append(Segment(" " * gap * bool(column) + text, Style.parse(style) if style else None))
        segments.append(Segment.line())
        if line is cells[0]:
            rule = "-" if out.options.ascii_only else "─"
            segments.append(Segment(rule * (sum(widths) + gap * (len(widths) - 1)) + "\n"))
    out.print(Segments(segments), crop=False)
