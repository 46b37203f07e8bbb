"""Lists the submissions in the record, and the marks that were set by hand."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import Reason
from judge.model.people import Author
from judge.model.record import Cell, Judging, MarkByHand, Submission
from judge.model.results import Result
from judge.record.course import Course
from judge.record.gradebook import Gradebook
from judge.record.packed import packed

_NOT_JUDGED = Reason("not judged, since a later attempt counts or `judge grade` has not finished")


class ListedSubmission(NamedTuple):
    submission: Submission
    result: Result
    counts: bool  # it gives the mark
    judgings: list[tuple[Judging, Result]]  # oldest first


class ListedMark(NamedTuple):
    mark: MarkByHand
    author: Author
    assignment: str
    problem: str
    counts: bool


class History(NamedTuple):
    """Each list has the oldest first."""

    submissions: list[ListedSubmission]
    marks: list[ListedMark]


def history(
    course: Course, books: Sequence[Gradebook], author: str | None, problem: str | None, chosen_only: bool
) -> History:
    """With `chosen_only`, each student has at most one submission to a problem: the one that reports show."""
    people = None if author is None else course.people_named(author, books, "--author")
    named = None if problem is None else course.problem_named(problem, books, "--problem")
    found = History([], [])
    for book in books:
        contest = book.contest
        cells = [
            cell
            for cell in dict.fromkeys([*contest.cells, *contest.marks_by_hand])
            if (people is None or cell.person in people) and (named is None or (book, cell.problem) in named)
        ]
        found.submissions.extend(each for cell in cells for each in _submissions(book, cell, chosen_only))
        found.marks.extend(_marks(book, cells))
    found.submissions.sort(key=lambda each: each.submission.id)
    found.marks.sort(key=lambda each: each.mark.id)
    return found


def _submissions(book: Gradebook, cell: Cell, chosen_only: bool) -> Iterator[ListedSubmission]:
    contest, mark = book.contest, book.contest.mark(cell)
    is_reported = not contest.teams[cell.person].hidden and cell.problem in (*contest.problems, 0)
    shown = (mark.awaited or mark.submission) if is_reported else None
    for submission in contest.work(cell).submissions:
        is_chosen = shown is not None and shown.id == submission.id
        if chosen_only and not is_chosen:
            continue
        has_verdict = submission.judging is not None and submission.judging.verdict != "UNJUDGED"
        # The one that counts shows the mark itself, which IOI or ICPC rules may make more or less than its own score.
        if counts := is_chosen and has_verdict and not mark.by_hand:
            result = book.result_for(cell, replace(mark, attempts=1))
        else:
            result = book.result_alone(submission, _NOT_JUDGED)
        judgings = [
            (each, packed(book.store.result(submission, each, result.max_score)))
            for each in contest.judgings_of(submission)
        ]
        yield ListedSubmission(submission, result, counts, judgings)


def _marks(book: Gradebook, cells: Collection[Cell]) -> Iterator[ListedMark]:
    for cell in cells:
        for each in book.contest.marks_by_hand.get(cell, ()):
            counts = each is book.contest.mark_by_hand(cell)
            yield ListedMark(each, book.people[cell.person], book.name, book.label(cell.problem), counts)
