"""The view of `judge standings`."""

from rich.console import Console

from judge.contest.awards import final_awards
from judge.contest.scoreboard import by_category, of_group
from judge.contest.words import distinct_names, words_for
from judge.model.contest import TeamGroup
from judge.model.live import BoardCell, Scoreboard
from judge.reports.scoreboard import category_name
from judge.reports.terminal.columns import Cell, print_columns
from judge.reports.terminal.style import plain, points
from judge.text import count, first_few

_MIN_NAME_WIDTH = 10


def show_scoreboard(out: Console, whole: Scoreboard, group: TeamGroup | None) -> None:
    board, is_icpc = of_group(whole, group) if group else whole, not whole.by_points
    names, words = distinct_names([row.team for row in board.rows]), words_for(board.settings)
    headers = [
        ">#",
        words.team.capitalize(),
        *([">Points" if board.is_weighted else ">Solved", ">Time"] if is_icpc else [f">{words.score.capitalize()}"]),
    ]
    rows: list[list[Cell]] = [
        [str(row.rank), names[row.team.id], *([str(row.solved), str(row.penalty)] if is_icpc else [points(row.score)])]
        for row in board.rows
    ]
    labels = [problem.label for problem in board.problems]
    cells = [[_tries(cell) if is_icpc else _points(cell) for cell in row.cells] for row in board.rows]
    widths = [
        max(map(len, column)) for column in zip(labels, *([text for text, _ in row] for row in cells), strict=True)
    ]
    fits = sum(widths) + len(widths) + 2 * (len(headers) + 1) + sum(map(len, headers)) + _MIN_NAME_WIDTH <= out.width
    title = f"{board.settings.name}, {group.name}" if group else board.settings.name
    out.print(plain(title + (": frozen" if board.frozen else ""), "bold"))
    if fits:
        headers += [f">{label}" for label in labels]
        rows = [[*row, *own] for row, own in zip(rows, cells, strict=True)]
    categories, left = by_category(board), iter(rows)
    for category in categories:
        out.print(plain(f"\n{category_name(board, category)}" if len(categories) > 1 else "", "bold"))
        print_columns(out, headers, [next(left) for _ in category], gap=1)
    key = "+2 solved after 2 rejections; -2 not solved; ? pending" if is_icpc else "? pending"
    out.print(
        plain(f"\n{count(len(rows), words.team)}. {key if fits else 'A wider terminal, or --html, shows each problem'}")
    )
    for award in [] if group else final_awards(board):
        out.print(plain(f"{award.citation}: {first_few([names[team.id] for team in award.teams], len(award.teams))}"))


def _tries(cell: BoardCell) -> tuple[str, str]:
    if cell.solved:
        return f"+{cell.judged - 1 or ''}", "bold green" if cell.first else "green"
    if cell.pending:
        return f"?{cell.judged + cell.pending}", "yellow"
    return (f"-{cell.judged}", "red") if cell.judged else (".", "dim")


def _points(cell: BoardCell) -> tuple[str, str]:
    shown = points(cell.score) if cell.judged else ""
    if cell.pending:
        return f"{shown}?", "yellow"
    return (shown, "green" if cell.solved else "cyan" if cell.score else "red") if cell.judged else (".", "dim")
