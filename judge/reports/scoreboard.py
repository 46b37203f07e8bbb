"""A scoreboard as HTML: the table that the contest site shows, and a page of its own."""

from collections.abc import Sequence
from typing import Any

from jinja2 import BaseLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from judge.contest.awards import MEDALS, final_awards
from judge.contest.scoreboard import by_category, of_group
from judge.contest.words import clock, distinct_names, is_assignment, words_for
from judge.model.contest import TeamGroup
from judge.model.live import BoardCell, BoardRow, Scoreboard
from judge.reports.page import policy_hash
from judge.reports.terminal.style import points
from judge.text import first_few, one_line

ASSETS = PackageLoader("judge.reports", "assets")
_MOST_NAMES = 3
STYLES = ("theme.css", "board.css")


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
    """Renders one scoreboard again and again. Most teams change only their rank each time, so it keeps the rest."""

    def __init__(self, templates: Environment) -> None:
        self._macros: Any = templates.get_template("board.html").module
        self._rows: dict[str, tuple[object, str]] = {}  # by team: what the HTML was made from, and the HTML

    def render(self, whole: Scoreboard, group: TeamGroup | None = None, shows_all: bool = True) -> Markup:
        """Unless it `shows_all` the teams, it has no ranks, no sums and no awards."""
        board, won = of_group(whole, group) if group else whole, final_awards(whole) if shows_all else []
        names, words = distinct_names([row.team for row in board.rows]), words_for(board.settings)
        is_ranked, categories = shows_all and not is_assignment(board.settings), by_category(board)
        medals = {team.id: f" {award.id}" for award in won if award.id in MEDALS for team in award.teams}
        lines = []
        for rows in categories:
            lines.append(self._macros.category(board, category_name(board, rows) if len(categories) > 1 else ""))
            for row in rows:
                rank = f'<td class="rank{medals.get(row.team.id, "")}">{row.rank}' if is_ranked else ""
                lines += (
                    f'<tr data-team="{escape(row.team.id)}">',
                    rank,
                    self.row(row, names[row.team.id], board.by_points),
                )
        solvers = [
            sum(cell.solved for cell in column) for column in zip(*(row.cells for row in board.rows), strict=True)
        ]
        head, body = self.head(board, is_ranked), Markup("".join(lines))
        table = self._macros.table(board, words, head, body, is_ranked, solvers if shows_all else [])
        return Markup(self._macros.awards(won, names) + table if won and not group else table)

    def head(self, board: Scoreboard, is_ranked: bool) -> Markup:
        return Markup(self._macros.head(board, words_for(board.settings), is_ranked))

    def row(self, row: BoardRow, name: str, by_points: bool) -> str:
        """Its cells after the rank."""
        made_from = row.cells, row.solved, row.organization, name, by_points
        if (kept := self._rows.get(row.team.id)) is None or kept[0] != made_from:
            kept = self._rows[row.team.id] = made_from, str(self._macros.row(row, name, by_points))
        return kept[1]


def category_name(board: Scoreboard, rows: Sequence[BoardRow]) -> str:
    """It goes by the groups that make these rows a category."""
    used = {group for row in rows for group in row.team.groups}
    names = [one_line(each.name) for each in board.groups if each.id in used and each.category == rows[0].category]
    is_named = 0 < len(names) <= _MOST_NAMES and all(row.team.groups for row in rows)
    return first_few(names) if is_named or (rows and rows[0].category) else "Main ranking"


def scoreboard_page(board: Scoreboard, group: TeamGroup | None = None) -> str:
    """A self-contained page, without a script."""
    templates = board_environment()
    style = "".join(ASSETS.get_source(templates, name)[0] for name in STYLES)
    table = ScoreboardTable(templates).render(board, group)
    return templates.get_template("standings.html").render(
        board=board, group=group, table=table, style=style, style_hash=policy_hash(style)
    )
