"""Lists the submissions in the record."""

import os
from collections.abc import Iterator

from judge.contest.marks import Mark, standing_judging
from judge.errors import UsageError, suggestion
from judge.model.record import Attempt, Submission
from judge.storage.packed import packed
from judge.workflows.gradebook import Gradebook

_NOT_JUDGED = "not judged, since a later attempt counts or `judge grade` has not finished"


def history(book: Gradebook, author: str | None, problem: str | None) -> Iterator[Attempt]:
    """Oldest first. An unknown author or problem raises UsageError at once."""
    people = None if author is None else _people_called(book, author)
    number = None if problem is None else _problem_called(book, problem)
    return (
        _attempt(book, each)
        for each in book.record.submissions.values()
        if (people is None or each.cell.person in people) and number in (None, each.cell.problem)
    )


def _attempt(book: Gradebook, submission: Submission) -> Attempt:
    mark = book.mark(submission.cell)
    counts = mark is not None and mark.is_judged and mark.submission is submission
    own = Mark(submission, standing_judging(book.record, submission.id), attempts=1)
    judgings = [(each, packed(book.store.result(each.id))) for each in book.record.judgings.get(submission.id, ())]
    entry = book.live.contest.entries.get(submission.id) if book.live else None
    result = book.result_for(submission.cell, own, _NOT_JUDGED)
    return Attempt(submission, result, counts, judgings, entry.ignored if entry else "")


def _people_called(book: Gradebook, name: str) -> set[int]:
    """By the name that reports show; or else by an id, a login, or a name in a download."""
    people, wanted = book.record.people, name.casefold()
    found = {person for person, author in people.items() if author.name.casefold() == wanted}
    for person, author in () if found else people.items():
        listed = (author.student.name, *author.student.ids, *author.student.logins) if author.student else ()
        names = (author.id or "", *listed, *(each.name for each in author.identities))
        if wanted and wanted in map(str.casefold, names):
            found.add(person)
    if not found:
        raise UsageError(
            f"--author {name}: nobody has this name or id; {suggestion(name, {each.name for each in people.values()})}"
        )
    return found


def _problem_called(book: Gradebook, name: str) -> int:
    named = [problem for problem, version in book.versions.items() if version.name == name]
    if len(named) == 1:
        return named[0]
    if os.sep in name or not named:
        for path in (book.store.database.relative(name), os.path.normpath(name)):
            if at_path := [version.problem for version in book.record.problems.values() if version.path == path]:
                return at_path[-1]
    if named:
        paths = " or ".join(os.path.join(os.curdir, book.labels[problem]) for problem in named)
        raise UsageError(f"--problem {name}: {len(named)} problems have this name; give the path, {paths}")
    raise UsageError(f"--problem {name}: no problem has this name or path; {suggestion(name, book.labels.values())}")
