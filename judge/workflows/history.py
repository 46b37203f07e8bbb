"""Lists the submissions in the record, and the marks that were set by hand."""

from typing import NamedTuple

from judge.model.record import Attempt, Cell, Marking, Submission
from judge.storage.packed import packed
from judge.workflows.gradebook import Gradebook
from judge.workflows.lookup import find_people, find_problem

_NOT_JUDGED = "not judged, since a later attempt counts or `judge grade` has not finished"


class History(NamedTuple):
    """Each list has the oldest first."""

    attempts: list[Attempt]
    markings: list[Marking]


def history(book: Gradebook, author: str | None, problem: str | None, chosen_only: bool) -> History:
    """With `chosen_only`, each student has at most one attempt at a problem: the one that reports show."""
    people = None if author is None else find_people(book, author, "--author")
    number = None if problem is None else find_problem(book, problem, "--problem")

    def is_wanted(cell: Cell) -> bool:
        return (people is None or cell.person in people) and number in (None, cell.problem)

    record = book.record
    submissions = [each for each in record.submissions.values() if is_wanted(each.cell)]
    marks = {cell: book.mark(cell) for cell in {each.cell for each in submissions}}
    chosen = {mark.submission.id: mark for mark in marks.values() if mark and mark.submission}
    attempts = [
        _attempt(book, each, counts=bool((mark := chosen.get(each.id)) and mark.is_judged and not mark.by_hand))
        for each in submissions
        if each.id in chosen or not chosen_only
    ]
    markings = [
        Marking(each, record.people[cell.person], book.labels[cell.problem or 0], each is record.manual_mark(cell))
        for cell, own in record.manual_marks.items()
        for each in own
        if is_wanted(cell)
    ]
    return History(attempts, sorted(markings, key=lambda each: each.mark.id))


def _attempt(book: Gradebook, submission: Submission, counts: bool) -> Attempt:
    judgings = [(each, packed(book.store.result(each.id))) for each in book.record.judgings.get(submission.id, ())]
    entry = book.live.contest.entries.get(submission.id) if book.live else None
    # The attempt that counts shows the mark itself, which IOI or ICPC rules may make more or less than its own score.
    mark = (counts and book.mark(submission.cell)) or book.attempt_mark(submission)
    result = book.result_for(submission.cell, mark._replace(attempts=1), _NOT_JUDGED)
    return Attempt(submission, result, counts, judgings, entry.ignored if entry else "")
