"""What one team's submissions to one problem are worth, under each rule."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from fractions import Fraction

from msgspec.structs import replace

from judge.contest.lateness import share_kept
from judge.model.contest import Settings
from judge.model.live import BoardCell, Entry, RecordedMark
from judge.model.results import Result, Verdict
from judge.model.scoring import Group


def score_cell(settings: Settings, entries: Sequence[Entry], max_score: Fraction) -> BoardCell:
    """`entries` are those that count, oldest first."""
    if settings.rule == "icpc":
        return _icpc(settings, entries)
    judged = [each for each in entries if not each.is_pending]
    cell = BoardCell(judged=len(judged), pending=len(entries) - len(judged))
    if not judged:
        return cell
    cell = _ioi(settings, judged, cell) if settings.rule == "ioi" else _one_counts(settings, judged, cell)
    return replace(cell, solved=cell.score >= max_score > 0)


def takes_the_place(settings: Settings, mark: RecordedMark, cell: BoardCell) -> bool:
    """Whether a mark from outside the server counts, and not the cell. A graded file comes after all submissions."""
    if settings.rule == "icpc":
        return False
    if mark.reason or not (cell.judged or cell.pending):
        return True
    return mark.score is not None and (settings.rule == "last" or mark.score > cell.score)


def recorded_cell(mark: RecordedMark, max_score: Fraction) -> BoardCell:
    if mark.score is None:
        return BoardCell(pending=1)
    return BoardCell(judged=mark.attempts, score=mark.score, solved=mark.score >= max_score > 0)


def best_subtasks(attempts: Iterable[tuple[dict[str, Fraction], Fraction]]) -> Iterator[dict[str, Fraction]]:
    """The best of each subtask so far, after each attempt. An attempt is its scores, and the share that it keeps.

    Only attempts with the same subtasks are combined, so that no test is paid twice after a problem changes.
    """
    bests: dict[frozenset[str], dict[str, Fraction]] = {}
    for scores, share in attempts:
        best = bests.setdefault(frozenset(scores), {})
        best |= {name: max(score * share, best.get(name, score * share)) for name, score in scores.items()}
        yield dict(best)


def points(settings: Settings, entry: Entry) -> Fraction:
    """What it earns by itself, after any late penalty."""
    return ((entry.ruling and entry.ruling.score) or 0) * share_kept(settings, entry.team, entry.time)


def subtask_scores(scoring: Group, result: Result) -> dict[str, Fraction]:
    """Splits a score into the named groups that are added up to give it. Any other points are under ''."""
    names = set(_subtasks(scoring))
    scores = {group.name: group.score for group in result.groups if group.name in names}
    return scores | {"": (result.score or 0) - sum(scores.values(), Fraction())} if scores else {}


def _subtasks(group: Group) -> Iterator[str]:
    inner = [member for member in group.members if isinstance(member, Group) and member.counts]
    adds_up = group.rule == "sum" or (group.rule != "all" and len(group.members) == 1)
    names = [name for member in inner for name in _subtasks(member)] if adds_up else []
    is_divided = names and (not group.name or sum(member.points for member in inner) == group.points)
    yield from names if is_divided else filter(None, [group.name])


def _minute(settings: Settings, time: datetime) -> int:
    assert settings.start
    return (time - settings.start) // timedelta(minutes=1)


def _icpc(settings: Settings, entries: Sequence[Entry]) -> BoardCell:
    tries = pending = 0
    latest = None
    for entry in entries:
        if entry.is_pending or not entry.ruling:
            pending += 1
        elif entry.ruling.verdict is Verdict.AC:
            minute = _minute(settings, entry.time)
            return BoardCell(
                judged=tries + 1,
                pending=pending,
                solved=True,
                score=points(settings, entry),
                minute=minute,
                penalty=minute + tries * settings.penalty_minutes,
                submission=entry.id,
            )
        else:
            tries += entry.ruling.verdict is not Verdict.CE
            latest = entry.id
    return BoardCell(judged=tries, pending=pending, submission=latest)


def _one_counts(settings: Settings, judged: Sequence[Entry], cell: BoardCell) -> BoardCell:
    """Of equally good submissions the later counts, as in `grade`, but the time is that of the earlier."""

    def merit(entry: Entry) -> tuple[Fraction, bool]:
        return points(settings, entry), bool(entry.ruling and entry.ruling.verdict is not Verdict.CE)

    candidates = judged if settings.rule == "best" else judged[-1:]
    kept, earliest = max(reversed(candidates), key=merit), max(candidates, key=merit)
    score = points(settings, kept)
    return replace(cell, score=score, submission=kept.id, minute=_minute(settings, earliest.time) if score else None)


def _ioi(settings: Settings, judged: Sequence[Entry], cell: BoardCell) -> BoardCell:
    cell = replace(cell, submission=judged[-1].id)
    attempts = [
        (each.ruling.subtasks or {"": each.ruling.score or Fraction()}, share_kept(settings, each.team, each.time))
        for each in judged
        if each.ruling
    ]
    for entry, best in zip(judged, best_subtasks(attempts), strict=True):
        if (total := sum(best.values(), Fraction())) > cell.score:
            minute = _minute(settings, entry.time)
            cell = replace(cell, score=total, subtasks=tuple(best.items()), minute=minute, submission=entry.id)
    return cell
