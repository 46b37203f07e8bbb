"""Finds the people and problems that a command names."""

import os

from judge import text
from judge.contest.names import people_called
from judge.errors import UsageError, suggestion
from judge.workflows.gradebook import Gradebook


def find_people(book: Gradebook, name: str, flag: str = "") -> list[int]:
    people = book.record.people
    if not (found := people_called(people, name)):
        names = {each.name for each in people.values()}
        hint = suggestion(name, {each for each in names if text.fold(name) in text.fold(each)} or names)
        raise UsageError(f"{flag} {name}: nobody has this name or id; {hint}".lstrip())
    return found


def find_problem(book: Gradebook, name: str, flag: str = "") -> int:
    named = [problem for problem, version in book.versions.items() if version.name == name]
    if len(named) == 1:
        return named[0]
    if os.sep in name or not named:
        for path in (book.store.database.relative(name), os.path.normpath(name)):
            if at_path := [version.problem for version in book.record.problems.values() if version.path == path]:
                return at_path[-1]
    subject = f"{flag} {name}".lstrip()
    if named:
        paths = " or ".join(os.path.join(os.curdir, book.labels[problem]) for problem in named)
        raise UsageError(f"{subject}: {len(named)} problems have this name; give the path, {paths}")
    raise UsageError(f"{subject}: no problem has this name or path; {suggestion(name, book.labels.values())}")
