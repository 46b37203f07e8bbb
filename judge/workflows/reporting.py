"""A report from the record: its results, its title, the sources that are alike, and the marks to look at again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.contest.assignments import assignment_of
from judge.contest.marks import Mark, is_up_to_date
from judge.contest.same_source import code_digest
from judge.importers.return_address import return_address
from judge.model.contest import Settings
from judge.model.events import Listener, Notice
from judge.model.record import Cell
from judge.model.results import Report, SameSource, SetProblem
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.workflows.gradebook import Gradebook, in_order
from judge.workflows.selection import everything

_FALLBACK = "the earlier mark stands for {}, since the latest has not been judged; `judge history` says why"
_OUTDATED = "the problem has changed since it marked {}; grade their files again"
_NEWER_WORK = "the mark set by hand stands for {}, though newer work has come; `judge mark --undo` takes it back"
_OTHER_POINTS = "the problem's points have changed since the mark of {} was set by hand; set it again"
_NO_TIME = "no hand-in time is known for {}, so no late penalty is taken; `judge mark` can set a mark by hand"


def read_results(db: str | Path = "results.db", listener: Listener | None = None) -> Report:
    """Everything that has been graded into the database."""
    with Database(Path(db), writable=False) as database:
        book = Gradebook(RecordStore(database))
        problems, cells = everything(book)
        return report_on(book, cells, problems, listener or (lambda _: None))


def report_on(book: Gradebook, cells: Sequence[Cell], problems: Collection[int], listener: Listener) -> Report:
    for warning in mark_warnings(book, cells):
        listener(Notice(warning))
    if unfinished := len(book.store.unfinished().keys() & cells):
        rows = text.count(unfinished, "result")
        listener(Notice(f"{rows} may be out of date, since `judge grade` has not finished; run it again"))
    if pending := book.live and book.live.pending():
        listener(Notice(f"the contest has no verdict yet for {text.count(pending, 'submission')}"))
    if book.live and book.live.contest.settings.rule == "icpc":
        listener(Notice("a report ranks by points, with no penalty time; `judge standings` gives the ICPC ranking"))
    return described(Report(results=in_order(filter(None, map(book.result, cells)))), book, cells, problems)


def described(report: Report, book: Gradebook, cells: Sequence[Cell], problems: Collection[int]) -> Report:
    """Adds what a report says besides its results."""
    settings = settings_of(book, cells)
    return replace(
        report,
        title=settings.name if settings else "",
        due=settings and settings.due,
        problems=tuple(SetProblem(book.labels[each], book.versions[each].max_score, each) for each in problems),
        same_sources=tuple(_same_sources(book, set(cells))),
    )


def mark_warnings(book: Gradebook, cells: Iterable[Cell]) -> Iterator[str]:
    """Names the marks that may not be what the teacher expects."""
    names: dict[str, list[str]] = {}
    for cell in cells:
        if cell.problem and (mark := book.mark(cell)):
            for doubt in _doubts(book, cell, mark):
                names.setdefault(doubt, []).append(
                    f"{book.record.people[cell.person].name} ({book.labels[cell.problem]})"
                )
    return (doubt.format(text.first_few(own)) for doubt, own in names.items())


def _doubts(book: Gradebook, cell: Cell, mark: Mark) -> Iterator[str]:
    record, version, submission = book.record, book.versions[cell.problem or 0], mark.submission
    if mark.by_hand:
        if submission and submission.id > mark.by_hand.last_submission:
            yield _NEWER_WORK
        if mark.by_hand.max_score != version.max_score:
            yield _OTHER_POINTS
    elif submission and submission.path and mark.is_judged:  # a submission to the server has no path
        if mark.is_fallback:
            yield _FALLBACK
        elif mark.score is not None and not is_up_to_date(record, submission.id, version):
            yield _OUTDATED
        assignment = assignment_of(record, cell)
        if mark.score and assignment and assignment.settings and assignment.settings.late_penalty:
            address = return_address(submission.name, record.people[cell.person])
            # Canvas gives no time, but marks whatever is late.
            if not (submission.submitted_at or submission.late or (address and address.site == "Canvas")):
                yield _NO_TIME


def settings_of(book: Gradebook, cells: Sequence[Cell]) -> Settings | None:
    """Those of the one assignment or contest that all the cells belong to, if there is one."""
    with_problem = [cell for cell in cells if cell.problem]
    if book.live and all(cell.problem in book.served for cell in with_problem):
        return book.live.contest.settings
    assignments = (assignment_of(book.record, cell) for cell in with_problem)
    by_file = {each.file if each else "": each.settings if each else None for each in assignments}
    return next(iter(by_file.values())) if len(by_file) == 1 else None


def _same_sources(book: Gradebook, cells: set[Cell]) -> Iterator[SameSource]:
    """Compares the attempts that count with those of the whole class, also where the report is on one student."""
    problems = {cell.problem for cell in cells}
    digests: dict[str, str | None] = {}
    groups: dict[tuple[int, str], dict[Cell, tuple[str, str]]] = {}
    for cell in book.cells():
        mark = book.mark(cell) if cell.problem in problems else None
        if cell.problem and mark and (submission := mark.submission) and submission.source:
            if submission.source not in digests:
                digests[submission.source] = code_digest(book.store.source(submission.id))
            if digest := digests[submission.source]:
                file = submission.path, submission.name if submission.path else str(submission.id)
                groups.setdefault((cell.problem, digest), {})[cell] = file
    for (problem, _), files in sorted(groups.items(), key=lambda group: (group[0][0], len(group[1]))):
        if len(set(files.values())) > 1 and not cells.isdisjoint(files):  # a group's members share one file
            authors = [book.record.people[cell.person] for cell in files]
            authors.sort(key=lambda author: text.natural_key(text.unaccented(author.name)))
            yield SameSource(book.labels[problem], tuple((each.name, each.id) for each in authors))
