"""Turns an assignment's marks into results: one for each person and problem."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime

from msgspec.structs import replace

from judge import text
from judge.contest.lateness import ON_TIME, lateness
from judge.contest.marks import Mark, points
from judge.errors import Reason
from judge.model.contest import ContestConfig
from judge.model.people import Author
from judge.model.record import Cell, Submission
from judge.model.results import Adjustment, Result, Verdict
from judge.model.submissions import NOTHING
from judge.record.assignments import described, name_of
from judge.record.hand_ins import unjudged
from judge.record.packed import packed
from judge.record.store import Assignment

_NOT_YET = Reason("not judged yet", "run the same `judge grade` command to carry on")
_WAITING = Reason("not judged yet", "`judge serve` judges it unless it is ignored")


class Gradebook:
    def __init__(
        self, assignment: Assignment, people: Mapping[int, Author], name: str, shared_names: Collection[str] = ()
    ) -> None:
        """A problem goes by its name, or by its path if that is one of the `shared_names`."""
        self.assignment, self.store, self.contest = assignment, assignment.store, assignment.contest
        self.people, self.name, self._shared_names = people, name, shared_names

    def refresh(self) -> None:
        """Takes in what other commands have added."""
        with self.store.database.transaction(writes=False):
            self.assignment.catch_up()
            if not self.contest.teams.keys() <= self.people.keys():
                self.people = self.store.people()

    def label(self, problem: int) -> str:
        found = self.contest.problem(problem)
        return found.path if found.id in self._shared_names and found.path else found.id

    def cells(self, problems: Collection[int] | None = None) -> Iterator[Cell]:
        """Those that a report has a row for. One who handed in nothing has each problem's; others have their own."""
        contest = self.contest
        wanted = [number for number in contest.problems if problems is None or number in problems]
        for team in contest.participants():
            if team.hidden:
                continue
            handed_in = [each.cell for each in contest.submissions_of(team.person) if each.is_handed_in]
            handed_in = [cell for cell in handed_in if cell.problem in (*contest.problems, 0)]
            every = [Cell(team.person, number) for number in wanted]
            marked = [cell for cell in every if contest.mark_by_hand(cell)]
            if not handed_in and (team.listed_in or not marked):
                yield from every
            else:
                yield from dict.fromkeys([*(cell for cell in handed_in if cell.problem in (*wanted, 0)), *marked])

    def result(self, cell: Cell) -> Result:
        return self.result_for(cell, self.contest.mark(cell))

    def result_alone(self, submission: Submission, if_not_judged: Reason) -> Result:
        """What one submission earns by itself."""
        work = self.contest.alone(submission)
        late = lateness(work.settings, work.team, submission)
        own = Mark(score=points(work, submission), submission=submission, lateness=late)
        return self.result_for(submission.cell, own, if_not_judged)

    def result_for(self, cell: Cell, mark: Mark, if_not_judged: Reason = _NOT_YET) -> Result:
        """While a pending submission could still change the mark, it shows that one, and no score."""
        if awaited := mark.awaited:
            late = lateness(self.contest.settings, self.contest.teams[cell.person], awaited)
            mark = Mark(submission=awaited, lateness=late, attempts=mark.attempts)
        submission, author, most = (
            mark.submission,
            self.people[cell.person],
            self.contest.problem(cell.problem).max_score,
        )
        if submission and submission.judging:
            result = self.store.result(submission, submission.judging, most)
        elif submission:
            result = unjudged(if_not_judged if submission.path else _WAITING)
        else:
            result = unjudged(NOTHING)
        is_flagged = bool(submission and submission.late and not submission.submitted_at)
        result = replace(
            _with_subtasks(result, mark),
            assignment=self.name,
            problem=self.label(cell.problem) if cell.problem else None,
            submission=submission.name if submission else "",
            author=author.name,
            author_id=author.id,
            submission_id=submission and str(submission.id),
            submitted_at=submission and self._shown_time(submission),
            late=bool(mark.lateness.days or mark.lateness.after_end or is_flagged),
            attempts=max(mark.attempts, 1),
            score=mark.score,
            max_score=most,
            adjustment=_adjustment(mark),
            pending=awaited is not None,
        )
        return packed(result)

    def _shown_time(self, submission: Submission) -> datetime | None:
        """In the assignment's zone. Without one, a course site's time stays as it was written."""
        zone, written = self.contest.settings.zone, submission.submitted_at
        if not written or not (zone or written.tzinfo):
            return written
        return datetime.fromisoformat(submission.time.astimezone(zone).isoformat(timespec="seconds"))


def assignment_names(configs: Mapping[int, ContestConfig]) -> dict[int, str]:
    """A name of its own for each: by its file where two would share one, and failing that, with a number."""
    uses = Counter(map(name_of, configs.values()))
    names: dict[int, str] = {}
    for number, config in sorted(configs.items()):
        wanted = name_of(config)
        if uses[wanted] > 1 and config.file:
            wanted = described(config).strip("'")
        elif uses[wanted] > 1:
            wanted = text.first_few([each.path or each.id for each in config.problems], 3)
        names[number] = f"{wanted} ({number})" if wanted in names.values() else wanted
    return names


def shared_problem_names(configs: Iterable[ContestConfig]) -> set[str]:
    """The names that several different problems have."""
    names = Counter(name for name, _ in {(each.id, each.path) for config in configs for each in config.problems})
    return {name for name, uses in names.items() if uses > 1}


def in_order(results: Iterable[Result]) -> tuple[Result, ...]:
    """By author, and then by problem. Sorting twice needs half the memory of one sort with both keys."""
    ordered = sorted(results, key=lambda each: (not each.problem, text.natural_key(each.problem or each.submission)))
    ordered.sort(key=lambda each: (text.natural_key(each.author or ""), each.author_id or ""))
    return tuple(ordered)


def _adjustment(mark: Mark) -> Adjustment | None:
    if mark.lateness == ON_TIME and not mark.changed_by and not mark.by_hand:
        return None
    return Adjustment(
        judged_score=mark.submission.score if mark.submission else None,
        lateness=mark.lateness,
        rule=mark.changed_by,
        reason=mark.by_hand.reason if mark.by_hand else "",
    )


def _with_subtasks(result: Result, mark: Mark) -> Result:
    """Under IOI rules, each group shows its best score over all submissions."""
    if not (best := dict(mark.subtasks)):
        return result
    groups = [replace(each, score=best.get(each.name, each.score)) for each in result.groups]
    groups = [replace(each, verdict=Verdict.AC) if each.score >= each.max_score > 0 else each for each in groups]
    result = replace(result, groups=tuple(groups))
    if mark.solved:
        message = "every subtask was solved, in several submissions"
        return replace(result, verdict=Verdict.AC, message=message, failed_test=None)
    return result
