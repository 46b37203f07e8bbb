"""Brings the marks of `judge grade` and `judge mark` onto a scoreboard."""

from collections.abc import Collection, Mapping
from datetime import datetime

from msgspec.structs import replace

from judge.contest.marks import Mark, mark_of, or_by_hand
from judge.contest.state import Contest
from judge.model import journal
from judge.model.contest import ContestProblem, Lineup, Settings, Team
from judge.model.live import RecordedMark
from judge.model.record import Cell, Record


def recorded_marks(record: Record) -> dict[tuple[int, int | None], RecordedMark]:
    """By the person's and the problem's ids in the record."""
    marks = {cell: or_by_hand(record, cell, mark_of(record, cell)) for cell in record.cells()}
    return {cell[:2]: found for cell, mark in marks.items() if mark and (found := as_recorded(mark))}


def as_recorded(mark: Mark) -> RecordedMark | None:
    time = mark.by_hand.marked_at if mark.by_hand else mark.submission and mark.submission.received_at
    if not time or (mark.score is None and not mark.is_pending):
        return None
    return RecordedMark(
        mark.score, mark.attempts, datetime.fromisoformat(time), mark.by_hand.reason if mark.by_hand else ""
    )


def graded_contest(
    record: Record, settings: Settings, cells: Collection[Cell], labels: Mapping[int, str], now: datetime
) -> Contest:
    """A contest that stands for an assignment which was graded and never served. It is ranked by points."""
    versions, people = record.latest_versions(), sorted({cell.person for cell in cells})
    problems = {labels[number]: versions[number] for number in sorted({cell.problem for cell in cells if cell.problem})}
    lineup = Lineup(
        settings=replace(settings, rule="best", freeze=None, start=min(settings.start or now, now)),
        problems=tuple(
            ContestProblem(id=name, label=name, name=name, max_score=each.max_score, number=each.problem)
            for name, each in problems.items()
        ),
        teams=tuple(_teams(record, people)),
    )
    return Contest(journal.FilesRead(lineup, time=now))


def _teams(record: Record, people: list[int]) -> list[Team]:
    """A team's id is the student's id, or else their name. If two would share one, it is the id in the record."""
    ids = [record.people[person].id or record.people[person].name for person in people]
    ids = ids if len(set(ids)) == len(ids) else list(map(str, people))
    return [Team(key, record.people[person].name, person=person) for key, person in zip(ids, people, strict=True)]
