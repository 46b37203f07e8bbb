"""A scoreboard as HTML: the table that the contest site shows, and a page of its own."""

from datetime import timedelta
from typing import Any

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from judge.contest.words import distinct_names, is_assignment, words_for
from judge.model.live import BoardCell, Scoreboard
from judge.reports.page import policy_hash
from judge.reports.terminal.style import points
from judge.text import one_line

ASSETS = PackageLoader("judge.reports", "assets")
STYLES = ("theme.css", "board.css")


def clock(elapsed: timedelta) -> str:
    """As in 1:05:09."""
    minutes, seconds = divmod(int(abs(elapsed.total_seconds())), 60)
    return f"{'-' if elapsed < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def cell_state(cell: BoardCell) -> str:
    """The name of its style."""
    if cell.solved:
        return "solved"
    if cell.pending:
        return "pending"
    if cell.score:
        return "partial"
    return "failed" if cell.judged else "untried"


def board_environment(loader: BaseLoader = ASSETS) -> Environment:
    """An environment in which the macros of board.html work."""
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"points": points, "clock": clock, "state": cell_state, "line": one_line}
    return templates


class ScoreboardTable:
    """Renders one scoreboard again and again. Most teams' cells are unchanged each time, so it keeps their HTML."""

    def __init__(self, templates: Environment) -> None:
        self._macros: Any = templates.get_template("board.html").module
        self._cells: dict[tuple[BoardCell, ...], Markup] = {}

    def render(self, board: Scoreboard, shows_all: bool = True) -> Markup:
        """Unless it `shows_all` the teams, it has no ranks and no sums."""
        by_points = board.by_points
        self._cells = {
            cells: self._cells.get(cells) or self._macros.cells(cells, by_points)
            for cells in {row.cells for row in board.rows}
        }
        solvers = [sum(row.cells[place].solved for row in board.rows) for place in range(len(board.problems))]
        names, words = distinct_names([row.team for row in board.rows]), words_for(board.settings)
        is_ranked = shows_all and not is_assignment(board.settings)
        return Markup(self._macros.table(board, words, names, is_ranked, self._cells, solvers if shows_all else []))


def scoreboard_page(board: Scoreboard) -> str:
    """A self-contained page, without a script."""
    templates = board_environment()
    style = "".join(ASSETS.get_source(templates, name)[0] for name in STYLES)
    return templates.get_template("standings.html").render(
        board=board, table=ScoreboardTable(templates).render(board), style=style, style_hash=policy_hash(style)
    )
