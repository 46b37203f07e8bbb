"""Who gets which award, as a scoreboard has it. So the public's awards tell no more than its scoreboard does."""

from collections.abc import Iterable, Iterator

from judge.contest.scoreboard import by_category, of_group
from judge.contest.words import is_assignment
from judge.model.contest import Medals, Team
from judge.model.live import Award, BoardRow, Scoreboard

MEDALS = tuple(f"{metal}-medal" for metal in Medals._fields)  # the ids of those awards


def awards(board: Scoreboard) -> list[Award]:
    """`board` is the whole scoreboard. Teams that tie share an award, and one that has not scored gets none."""
    return [] if is_assignment(board.settings) else list(_awards(board))


def _awards(board: Scoreboard) -> Iterator[Award]:
    def ranked(rows: Iterable[BoardRow], first: int, last: int) -> tuple[Team, ...]:
        placed = (row for row in rows if first <= row.rank <= last)
        return tuple(row.team for row in placed if (row.score > 0 if board.by_points else row.solved))

    main, given = by_category(board)[0], 0
    yield Award("winner", "Winner", ranked(main, 1, 1))
    for name, metal, count in zip(MEDALS, Medals._fields, board.settings.medals, strict=True):
        if count:
            yield Award(name, f"{metal.capitalize()} medal", ranked(main, given + 1, given + count))
        given += count
    for group in board.groups:
        leaders = ranked(by_category(of_group(board, group))[0], 1, 1)
        yield Award(f"group-winner-{group.id}", f"Winner of {group.name}", leaders)
    for column, problem in enumerate(() if board.by_points else board.problems):
        firsts = tuple(row.team for row in main if row.cells[column].first)
        yield Award(f"first-to-solve-{problem.id}", f"First to solve {problem.label}", firsts)


def final_awards(board: Scoreboard) -> list[Award]:
    """Those that a page shows: none until the results are final and thawed, and none that nobody has won."""
    return [each for each in awards(board) if each.teams] if board.phase.finalized and not board.frozen else []
