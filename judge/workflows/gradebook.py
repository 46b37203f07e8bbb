"""Turns the record into results: one for each author and problem."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.contest.live_marks import LiveMarks
from judge.contest.marks import Mark, is_up_to_date, mark_of
from judge.contest.state import replay
from judge.model.events import Listener, Notice
from judge.model.record import Cell
from judge.model.results import Report, Result
from judge.storage.database import Database
from judge.storage.journal import JournalStore
from judge.storage.packed import packed
from judge.storage.record import RecordStore
from judge.workflows.recording import unjudged

_NOT_YET = "not judged yet; run the same `judge grade` command to carry on"
_WAITING = "not judged yet; `judge serve` judges it unless it is ignored"
_MAX_NAMED = 5


class Gradebook:
    def __init__(self, store: RecordStore, labels: dict[int, str] | None = None) -> None:
        """`labels` name the problems. By default that is by name, or by path where two share a name."""
        self.store = store
        with store.database.transaction(writes=False):  # a server may be adding to both
            self.record, contest = store.load(), replay(JournalStore(store.database).changes())
        self.live = LiveMarks(self.record, contest) if contest else None
        self.versions = self.record.latest_versions()
        names = Counter(version.name for version in self.versions.values())
        self.labels = labels or {
            problem: version.path if names[version.name] > 1 and version.path else version.name
            for problem, version in self.versions.items()
        }

    def mark(self, cell: Cell) -> Mark | None:
        return (self.live and self.live.marks.get(cell)) or mark_of(self.record, cell)

    def result(self, cell: Cell) -> Result | None:
        if self.live and (mark := self.live.marks.get(cell)):
            return self.live.as_mark(cell, self.result_for(cell, mark))
        mark = mark_of(self.record, cell)
        return mark and self.result_for(cell, mark)

    def result_for(self, cell: Cell, mark: Mark, if_not_judged: str = _NOT_YET) -> Result:
        submission, author = mark.submission, self.record.people[cell.person]
        if self.live and submission and submission.id in self.live.contest.entries:
            if_not_judged = _WAITING
        if mark.judging:
            result = self.store.result(mark.judging.id)
        else:
            result = unjudged(submission.name, if_not_judged) if submission else unjudged("", "nothing was handed in")
        if result.score is None:
            result = replace(result, max_score=self.versions[cell.problem].max_score if cell.problem else Fraction())
        result = replace(
            result,
            problem=self.labels[cell.problem] if cell.problem else None,
            author=author.name,
            author_id=author.id,
            submission_id=submission and str(submission.id),
            late=bool(submission and submission.late),
            attempts=max(mark.attempts, result.attempts),  # format 1 kept the count, but only one attempt
        )
        return packed(self.live.with_lateness(submission.id, result) if self.live and submission else result)

    def warnings(self, cells: Iterable[Cell]) -> Iterator[str]:
        """Names the marks that come from an earlier attempt, or from an earlier version of the problem."""
        fallbacks, outdated = [], []
        for cell in cells:
            mark = mark_of(self.record, cell)
            if mark and mark.submission and mark.judging and mark.is_judged and cell.problem:
                version = self.versions[cell.problem]
                if mark.is_fallback:
                    fallbacks.append(cell)
                elif mark.judging.score is not None and not is_up_to_date(self.record, mark.submission.id, version):
                    outdated.append(cell)
        if fallbacks:
            yield (
                f"the earlier mark stands for {self._named(fallbacks)}, since the latest has not been judged; "
                "`judge history` says why"
            )
        if outdated:
            yield f"the problem has changed since it marked {self._named(outdated)}; grade their files again"

    def _named(self, cells: list[Cell]) -> str:
        names = [f"{self.record.people[cell.person].name} ({self.labels[cell.problem or 0]})" for cell in cells]
        return ", ".join(names[:_MAX_NAMED]) + f" and {len(names) - _MAX_NAMED:,} more" * (len(names) > _MAX_NAMED)


def read_results(db: str | Path = "results.db", listener: Listener | None = None) -> Report:
    """Everything that has been graded into the database."""
    with Database(Path(db), writable=False) as database:
        book = Gradebook(RecordStore(database))
        warnings = list(book.warnings(book.record.hand_ins))
        if unfinished := len(book.store.unfinished()):
            rows = text.count(unfinished, "result")
            warnings.append(f"{rows} may be out of date, since `judge grade` has not finished; run it again")
        if pending := book.live and book.live.pending():
            warnings.append(f"the contest has no verdict yet for {text.count(pending, 'submission')}")
        if listener:
            for warning in warnings:
                listener(Notice(warning))
        cells = dict.fromkeys([*book.record.hand_ins, *(book.live.marks if book.live else ())])
        return Report(results=in_order(filter(None, map(book.result, cells))))


def in_order(results: Iterable[Result]) -> tuple[Result, ...]:
    def position(result: Result) -> tuple[object, ...]:
        author = text.natural_key(result.author or ""), result.author_id or ""
        return author, result.problem is None, text.natural_key(result.problem or result.submission)

    return tuple(sorted(results, key=position))
