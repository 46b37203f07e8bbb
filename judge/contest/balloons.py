"""The balloons to hand out."""

from judge.contest.state import Contest
from judge.model.live import Balloon, Scoreboard
from judge.model.record import Cell


def balloons(contest: Contest, public: Scoreboard) -> list[Balloon]:
    """One for each solve on the public scoreboard, oldest first. The room sees them, so the freeze holds them."""
    found = [
        Balloon(row.team, problem, cell.minute, cell.first, Cell(row.team.person, problem.number) in contest.delivered)
        for row in public.rows
        for problem, cell in zip(public.problems, row.cells, strict=True)
        if cell.solved
    ]
    return sorted(found, key=lambda each: (each.minute or 0, each.team.id))
