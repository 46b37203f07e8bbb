"""Compares the marks that format 2 showed with those after the upgrade.

Format 2 had one mark for each person and problem, from all of their graded work or from all of their served work.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from fractions import Fraction

from msgspec.structs import replace

from judge.contest.lateness import is_within_contest
from judge.contest.marks import Work, mark
from judge.contest.state import Contest
from judge.model.contest import ContestProblem, Settings, Team
from judge.model.record import Cell, HandIn, Submission
from judge.record.assignments import name_of, unfiled_config
from judge.record.store import Assignment
from judge.record.upgrade.format_2 import OldRecord
from judge.record.upgrade.sorting import OldAssignment

_ANY_PROBLEM = ContestProblem(id="", unbounded=True)


def moved_marks(old: OldRecord, written: Mapping[OldAssignment, Assignment]) -> Iterator[str]:
    before = _old_marks(old, written)
    listed = {number for assignment in written.values() for number in assignment.contest.problems}
    for cell, score in before.items():
        if cell.problem not in listed and score is not None:
            place = f"{old.people[cell.person].name} for {old.latest_version(cell.problem).id}"
            yield f"the upgrade hides the mark of {place} ({_shown(score)}), until its file lists that problem again"
    for assignment in written.values():
        contest = assignment.contest
        for team in contest.participants():
            for number, problem in contest.problems.items():
                cell = Cell(team.person, number)
                score = contest.mark(cell).score
                if not team.hidden and score != before.get(cell):
                    place = f"{old.people[team.person].name} for {problem.id} in {name_of(contest.config)}"
                    yield f"the upgrade moves the mark of {place} from {_shown(before.get(cell))} to {_shown(score)}"


def _shown(score: Fraction | None) -> str:
    return "none" if score is None else f"{round(float(score), 2):g}"


def _old_marks(old: OldRecord, written: Mapping[OldAssignment, Assignment]) -> dict[Cell, Fraction | None]:
    pooled: dict[Cell, list[Submission]] = defaultdict(list)
    for assignment in written.values():
        for each in assignment.contest.submissions.values():
            pooled[old.submissions[each.id].cell].append(_as_it_counted(each))
    hand_ins: dict[Cell, list[HandIn]] = defaultdict(list)
    for cell, hand_in in old.hand_ins:
        hand_ins[cell].append(hand_in)
    lineup = next((each["lineup"] for each in reversed(old.journal) if each["type"] == "FilesRead"), None)
    served = next((own.contest for each, own in written.items() if any(last is lineup for last in each.lineups)), None)
    marks = {}
    for cell, submissions in pooled.items():
        graded = _graded_mark(old, cell, [each for each in submissions if each.path], hand_ins[cell])
        sent = _served_mark(served, cell, [each for each in submissions if not each.path])
        if served and sent is not None:
            rule = served.settings.rule
            is_replaced = graded is not None and rule != "icpc" and (rule == "last" or graded > sent)
            graded = graded if is_replaced else sent
        marks[cell] = graded
    by_hand = {Cell(each.person, each.problem): each.score for each in old.marks}
    return marks | {cell: score for cell, score in by_hand.items() if score is not None}


def _as_it_counted(submission: Submission) -> Submission:
    """Subtasks were combined by their names alone, and a verdict by hand had none."""
    if not (judging := submission.judging):
        return submission
    subtasks = () if judging.by_hand else tuple(each._replace(max_score=Fraction()) for each in judging.subtasks)
    return replace(submission, judging=replace(judging, subtasks=subtasks))


def _graded_mark(
    old: OldRecord, cell: Cell, submissions: list[Submission], hand_ins: Sequence[HandIn]
) -> Fraction | None:
    """Under the file that last graded this person. Its start did not apply, and a file with no time kept its place."""
    with_problem = [each for each in old.readings if each.file and cell.problem in each.problems]
    with_person = [each for each in with_problem if cell.person in each.people] or with_problem
    reading = next((each for each in reversed(with_problem) if each.file == with_person[-1].file), None)
    settings: Settings = (reading and reading.settings) or unfiled_config(()).settings
    extension = reading.extensions.get(reading.extended.get(cell.person, "")) if reading else None
    timed = []
    for each in submissions:
        if each.submitted_at and not each.submitted_at.tzinfo:
            each = replace(each, time=each.submitted_at.replace(tzinfo=settings.zone or UTC))
        elif not each.submitted_at and max(submissions, key=lambda each: each.id).submitted_at:
            each = replace(each, time=datetime.min.replace(tzinfo=UTC))
        timed.append(each)
    settings = replace(settings, start=None, end_time=settings.end)
    return mark(Work(settings, _ANY_PROBLEM, Team("", "", extension=extension), timed, hand_ins)).score


def _served_mark(served: Contest | None, cell: Cell, submissions: list[Submission]) -> Fraction | None:
    """Under the settings of the last file that was served, and only on its problems."""
    if not served or cell.problem not in served.problems:
        return None
    in_time = [each for each in submissions if is_within_contest(served.settings, each)]
    return mark(Work(served.settings, _ANY_PROBLEM, served.teams.get(cell.person) or Team("", ""), in_time)).score
