"""A report from the record: its results, its title, the sources that are alike, and the marks to look at again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from judge import text
from judge.contest.marks import Mark
from judge.contest.scoreboard import ranks_by_points
from judge.contest.to_judge import submissions_to_judge
from judge.downloads.return_address import return_address
from judge.model.record import Cell, Submission
from judge.model.results import Report, Result, SameSource, SetProblem
from judge.record.gradebook import Gradebook, in_order
from judge.record.same_source import code_digest
from judge.record.unfinished import unfinished

_FALLBACK = "the earlier mark stands for {}, since the latest has not been judged; `judge history` says why"
_OUTDATED = "the problem has changed since it marked {}; grade the assignment again, or let the jury rejudge"
_NEWER_WORK = "the mark set by hand stands for {}, though newer work has come; `judge mark --undo` takes it back"
_OTHER_POINTS = "the problem's points have changed since the mark of {} was set by hand; set it again"
_NO_TIME = "no hand-in time is known for {}, so no late penalty is taken; `judge mark` can set a mark by hand"
_ON_TIME = "the course site calls the work of {} late, but its time is before `due`; check `due` and `timezone`"


class Part(NamedTuple):
    """What a report covers of one assignment."""

    book: Gradebook
    problems: Sequence[int]
    cells: Sequence[Cell]


def part_of(book: Gradebook, problems: Collection[int] | None = None) -> Part:
    """Everyone's cells, on these problems or on all."""
    wanted = [number for number in book.contest.problems if problems is None or number in problems]
    return Part(book, wanted, list(book.cells(wanted)))


def report_on(parts: Sequence[Part], known: Mapping[Cell, Result] | None = None) -> Report:
    """`known` has results that need not be read again, if there is one part."""
    results = ((known or {}).get(cell) or book.result(cell) for book, _, cells in parts for cell in cells)
    config = parts[0].book.contest.config if len(parts) == 1 else None
    has_totals = len(parts) > 1 and any(book.contest.config.file or len(problems) > 1 for book, problems, _ in parts)
    return Report(
        results=in_order(results),
        title=(config.written_name or config.settings.name) if config and config.file else "",
        due=config.settings.due.astimezone(config.settings.zone) if config and config.settings.due else None,
        problems=tuple(
            SetProblem(book.label(each), book.contest.problems[each].max_score, each, book.name)
            for book, problems, _ in parts
            for each in problems
        ),
        assignments=tuple(part.book.name for part in parts) if has_totals else (),
        same_sources=tuple(each for part in parts for each in _same_sources(part)),
    )


def warn_of_marks(parts: Sequence[Part], warn: Callable[[str], None]) -> None:
    """Names the marks that may not be what the teacher expects."""
    names: dict[str, list[str]] = defaultdict(list)
    for book, _, cells in parts:
        for cell in cells:
            for doubt in _doubts(book, cell, book.contest.mark(cell)) if cell.problem else ():
                place = f"{book.name}, {book.label(cell.problem)}" if len(parts) > 1 else book.label(cell.problem)
                names[doubt].append(f"{book.people[cell.person].name} ({place})")
    for doubt, own in names.items():
        warn(doubt.format(text.first_few(own)))


def warn_of_work_in_progress(parts: Iterable[Part], warn: Callable[[str], None]) -> None:
    for book, _, cells in parts:
        contest = book.contest
        if count := len(unfinished(book.assignment).keys() & cells):
            warn(
                f"{text.count(count, 'result')} may be out of date, since `judge grade` has not finished; run it again"
            )
        sent = (each for each in contest.submissions.values() if not each.path)
        if count := sum(each.is_pending and contest.counts(each) for each in sent):
            warn(f"{book.name} has no verdict yet for {text.count(count, 'submission')}")
        if not ranks_by_points(contest):
            warn("a report ranks by points, with no penalty time; `judge standings` gives the ICPC ranking")


def _doubts(book: Gradebook, cell: Cell, mark: Mark) -> Iterator[str]:
    contest, submission = book.contest, mark.submission
    if mark.by_hand:
        if submission and submission.id > mark.by_hand.last_submission:
            yield _NEWER_WORK
        if mark.by_hand.max_score != contest.problems[cell.problem].max_score:
            yield _OTHER_POINTS
        return
    if not submission or mark.final_score is None:
        return
    if mark.is_fallback or contest.judgings_of(submission)[-1].score is None:
        yield _FALLBACK
    elif any(map(contest.is_outdated, submissions_to_judge(contest, cell, contest.is_outdated))):
        yield _OUTDATED
    settings = contest.settings
    if submission.late and submission.submitted_at and settings.due and submission.time <= settings.due:
        yield _ON_TIME
    if mark.score and settings.late_penalty and not (submission.submitted_at or submission.late):
        address = return_address(submission.name, book.people[cell.person])
        if not (address and address.site == "Canvas"):  # it gives no time, but marks whatever is late
            yield _NO_TIME


def _same_sources(part: Part) -> Iterator[SameSource]:
    """Compares the submissions that count with those of the whole class, also where the report is on one student."""
    book, cells = part.book, set(part.cells)
    for problem in sorted(part.problems):
        for group in sorted(_with_equal_code(book, problem), key=len):
            files = {(each.path, each.name) if each.path else each.id for each in group}  # a group's members share one
            if len(files) > 1 and any(each.cell in cells for each in group):
                authors = [book.people[each.person] for each in group]
                authors.sort(key=lambda author: text.natural_key(text.unaccented(author.name)))
                yield SameSource(book.label(problem), tuple((each.name, each.id) for each in authors), book.name)


def _with_equal_code(book: Gradebook, problem: int) -> Iterable[list[Submission]]:
    """The submissions that give a problem's marks, in groups of two or more."""
    counted = (book.contest.mark(cell).submission for cell in book.cells([problem]) if cell.problem)
    first: dict[bytes, Submission] = {}
    groups: dict[bytes, list[Submission]] = {}
    for submission in counted:
        digest = code_digest(book.store.source(submission)) if submission and submission.source else None
        if submission and digest and first.setdefault(digest, submission) is not submission:
            groups.setdefault(digest, [first[digest]]).append(submission)
    return groups.values()
