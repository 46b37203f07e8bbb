"""What grading a PATH again changes: which submissions are new, and which are withdrawn."""

from collections.abc import Collection, Iterable

from judge.model.record import Cell, HandIn, Record, Submission


def last_found(record: Record, cell: Cell, paths: Iterable[str]) -> list[Submission]:
    """The cell's attempts in each of these paths, as of the last time that it was graded."""
    by_path: dict[str, list[Submission]] = {}
    for hand_in in record.hand_ins.get(cell, ()):
        attempts = record.attempts(hand_in)
        by_path |= {path: [each for each in attempts if each.path == path] for path in {each.path for each in attempts}}
    return [each for path in paths for each in by_path.get(path, ())]


def latest_with(record: Record, cell: Cell, submissions: Collection[int]) -> HandIn:
    """The latest hand-in that has any of these submissions."""
    hand_ins = (each for each in record.hand_ins[cell] if not set(submissions).isdisjoint(each.submissions))
    return max(hand_ins, key=lambda each: (each.precedence, each.id))


def withdrawn(
    record: Record, found: Collection[tuple[Cell, str, str]], paths: Collection[str], problems: Collection[int]
) -> list[Submission]:
    """What these paths held for these problems, but no longer do. `found` has each attempt's cell, path and name.

    An attempt that its author has replaced is not withdrawn, so it still counts if the new one cannot be judged.
    """
    cells, files = {(cell, path) for cell, path, _ in found}, {(path, name) for _, path, name in found}

    def is_gone(each: Submission) -> bool:
        has_another_author = (each.path, each.name) in files and (each.cell, each.path, each.name) not in found
        return has_another_author or (each.cell, each.path) not in cells

    in_scope = (each for each in record.live_submissions() if each.cell.problem in (*problems, None))
    return [each for each in in_scope if each.path in paths and is_gone(each)]


def cells_with_work(record: Record, problems: Collection[int], paths: Collection[str]) -> dict[Cell, set[str]]:
    """The cells of these problems, and of the stray files that came with them, each with the paths of its work."""
    live = list(record.live_submissions())
    related = {each.path for each in live if each.cell.problem in problems}.union(paths)
    cells: dict[Cell, set[str]] = {}
    for each in live:
        if each.cell.problem in problems or (each.cell.problem is None and each.path in related):
            cells.setdefault(each.cell, set()).add(each.path)
    return cells
