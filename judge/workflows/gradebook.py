"""Turns the record into results: one for each author and problem."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from judge import text
from judge.contest.assignments import assignment_of, handed_in_at, lateness_of
from judge.contest.live_marks import LiveMarks
from judge.contest.marks import Mark, attempt_mark, mark_of, or_by_hand
from judge.contest.state import replay
from judge.model.record import Cell, Submission
from judge.model.results import Adjustment, Lateness, Result, Verdict
from judge.storage.journal import JournalStore
from judge.storage.packed import packed
from judge.storage.record import RecordStore
from judge.workflows.recording import unjudged

_NOT_YET = "not judged yet; run the same `judge grade` command to carry on"
_WAITING = "not judged yet; `judge serve` judges it unless it is ignored"


class Gradebook:
    def __init__(self, store: RecordStore, labels: dict[int, str] | None = None) -> None:
        """`labels` name the problems. By default that is by name, or by path where two share a name."""
        self.store = store
        with store.database.transaction(writes=False):  # a server may be adding to both
            self.record, contest = store.load(), replay(JournalStore(store.database).changes())
        self.live = LiveMarks(self.record, contest) if contest else None
        self.served = [problem.number for problem in contest.problems.values()] if contest else []
        self.versions = self.record.latest_versions()
        names = Counter(version.name for version in self.versions.values())
        self.labels = labels or {
            problem: version.path if names[version.name] > 1 and version.path else version.name
            for problem, version in self.versions.items()
        }

    def cells(self) -> list[Cell]:
        return list(dict.fromkeys([*self.record.cells(), *(self.live.marks if self.live else ())]))

    def mark(self, cell: Cell) -> Mark | None:
        """The final mark. Every command and report takes it from here."""
        return or_by_hand(self.record, cell, self.live.mark(cell) if self.live else mark_of(self.record, cell))

    def attempt_mark(self, submission: Submission) -> Mark:
        if self.live and submission.id in self.live.contest.entries:
            return self.live.attempt_mark(submission.id)
        lateness = lateness_of(assignment_of(self.record, submission.cell), submission)
        return attempt_mark(self.record, submission, lateness)

    def result(self, cell: Cell) -> Result | None:
        mark = self.mark(cell)
        return mark and self.result_for(cell, mark)

    def result_for(self, cell: Cell, mark: Mark, if_not_judged: str = _NOT_YET) -> Result:
        submission, author = mark.submission, self.record.people[cell.person]
        is_live = bool(self.live and submission and submission.id in self.live.contest.entries)
        if mark.judging:
            result = self.store.result(mark.judging.id)
        elif submission:
            result = unjudged(submission.name, _WAITING if is_live else if_not_judged)
        else:
            result = unjudged("", "nothing was handed in")
        if result.score is None or mark.by_hand:
            result = replace(result, max_score=self.versions[cell.problem].max_score if cell.problem else Fraction())
        time = submission and handed_in_at(assignment_of(self.record, cell), submission)
        if time and self.live and is_live:
            time = time.astimezone(due.tzinfo if (due := self.live.contest.settings.due) else None)
        result = replace(
            _with_subtasks(result, mark),
            problem=self.labels[cell.problem] if cell.problem else None,
            submission=result.submission or (submission.name if submission else ""),
            author=author.name,
            author_id=author.id,
            submission_id=submission and str(submission.id),
            submitted_at=time,
            late=bool(mark.lateness.days or mark.lateness.after_end or (submission and submission.late and not time)),
            attempts=max(mark.attempts, result.attempts),  # format 1 kept the count, but only one attempt
            score=mark.score,
            adjustment=_adjustment(mark),
            pending=mark.is_pending,
        )
        return packed(result)


def _adjustment(mark: Mark) -> Adjustment | None:
    if mark.lateness == Lateness() and not mark.changed_by and not mark.by_hand:
        return None
    return Adjustment(
        judged_score=mark.judging.score if mark.judging else None,
        lateness=mark.lateness,
        rule=mark.changed_by,
        reason=mark.by_hand.reason if mark.by_hand else "",
    )


def _with_subtasks(result: Result, mark: Mark) -> Result:
    """Under IOI rules, each group shows its best score over all attempts."""
    if not (best := dict(mark.subtasks)):
        return result
    groups = [replace(each, score=best.get(each.name, each.score)) for each in result.groups]
    groups = [replace(each, verdict=Verdict.AC) if each.score >= each.max_score > 0 else each for each in groups]
    result = replace(result, groups=tuple(groups))
    if mark.score and mark.score >= result.max_score:
        message = "every subtask was solved, in several submissions"
        return replace(result, verdict=Verdict.AC, message=message, failed_test=None)
    return result


def in_order(results: Iterable[Result]) -> tuple[Result, ...]:
    def position(result: Result) -> tuple[object, ...]:
        author = text.natural_key(result.author or ""), result.author_id or ""
        return author, result.problem is None, text.natural_key(result.problem or result.submission)

    return tuple(sorted(results, key=position))
