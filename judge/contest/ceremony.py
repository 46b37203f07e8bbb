"""The order in which a ceremony reveals the frozen results: always the next cell of the lowest team that has one."""

import bisect
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from judge.contest.scoreboard import by_category, place, with_cells
from judge.model.live import BoardRow, Scoreboard


class Step(NamedTuple):
    """A cell is revealed, or with no `column`, a team has nothing more to reveal. Positions count from the top."""

    position: int
    column: int | None
    row: BoardRow  # as it is afterwards, but for its rank
    new_position: int


def steps(frozen: Scoreboard, final: Scoreboard) -> Iterator[Step]:
    """They turn the first category of `frozen` into that of `final`."""
    rows, key = list(by_category(frozen)[0]), partial(place, by_points=final.by_points)
    last = {row.team.id: row for row in final.rows}
    unfinished, position = {row.team.id for row in rows}, len(rows) - 1
    while position >= 0:
        row = rows[position]
        wanted = last[row.team.id].cells
        column = next((column for column, cell in enumerate(row.cells) if cell != wanted[column]), None)
        if column is None:
            if row.team.id in unfinished:
                unfinished.remove(row.team.id)
                yield Step(position, None, row, position)
            position -= 1
            continue
        cells = (*row.cells[:column], wanted[column], *row.cells[column + 1 :])
        row = with_cells(rows.pop(position), cells, final.problems, final.by_points)
        rows.insert(new_position := bisect.bisect(rows, key(row), key=key), row)
        yield Step(position, column, row, new_position)
        position = max(position, new_position)  # it falls if its last submission counts, and was worse
