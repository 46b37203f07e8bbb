"""Keeps what one `grade` command was given, so that later commands compute the same marks without it."""

from collections.abc import Callable, Collection
from pathlib import Path

from msgspec.structs import replace

from judge.contest.assignments import assignment_of
from judge.contest.hand_ins import cells_with_work
from judge.contest.names import choices, people_called
from judge.errors import UsageError, suggestion
from judge.importers.contest_file import ContestFile
from judge.model.people import Author
from judge.model.record import Assignment, Record, RosterFile
from judge.storage.record import RecordStore
from judge.workflows.gradebook import Gradebook
from judge.workflows.recording import Batch


def record_assignment(
    store: RecordStore,
    batch: Batch,
    file: ContestFile | None,
    languages: Collection[str],
    roster: RosterFile | None,
    warn: Callable[[str], None],
) -> None:
    record, relative = store.load(), store.database.relative
    problems = tuple(version.problem for version in batch.versions.values())
    assignment = Assignment(problems=problems, roster=roster and replace(roster, path=relative(roster.path)))
    if file:
        if file.settings.late_penalty and not file.settings.due:
            warn(f"{file.path}: has no `due`, so only work that Canvas marked LATE loses points")
        people = {cell.person for cell in batch.cells}
        assignment = replace(
            assignment,
            file=relative(file.path),
            people=frozenset(people - _in_other_sections(record, batch, relative(file.path))),
            settings=file.settings,
            rule=file.settings.rule if file.names_a_rule else None,
            languages=tuple(languages),
            extended=_extended(file, _class_of(record, people, problems), roster is not None, warn),
        )
    elif earlier := {each.file: each for cell in batch.cells if (each := assignment_of(record, cell)) and each.rule}:
        warn(f"the deadline and the rule of {min(earlier)} still hold; to change them, edit it and grade with it")
        for each in earlier.values():
            if found := _newly_extended(record, each):
                store.add_assignment(replace(each, people=frozenset(), extended=each.extended | found))
    if [assignment] != record.assignments[-1:]:
        store.add_assignment(assignment)


def graded_with(book: Gradebook, file: ContestFile) -> Assignment | None:
    """The latest reading of this file, with everyone but those whom only other files have graded on its problems."""
    path = book.store.database.relative(file.path)
    if not (readings := [each for each in book.record.assignments if each.file == path]):
        return None
    related = (each for each in book.record.assignments if set(each.problems) & set(readings[-1].problems))
    others = {person for each in related if each.file != path for person in each.people}
    own = {person for each in readings for person in each.people}
    return replace(readings[-1], people=frozenset(own | (book.record.people.keys() - others)))


def latest_roster(book: Gradebook, problems: Collection[int], file: ContestFile | None) -> RosterFile | None:
    """The one that was given with this file comes first, since another section's file may have the same problems."""
    related = [each for each in reversed(book.record.assignments) if set(each.problems) & set(problems)]
    own = [each for each in related if file and each.file == book.store.database.relative(file.path)]
    roster = next((each.roster for each in own + related if each.roster), None)
    return roster and replace(roster, path=str(Path(book.store.database.folder, roster.path)))


def _in_other_sections(record: Record, batch: Batch, file: str) -> set[int]:
    """Those who are only on the roster here, and whose work another file has graded. They keep its deadline."""
    problems = {version.problem for version in batch.versions.values()}
    work = cells_with_work(record, problems, batch.paths)
    here = {cell.person for cell, paths in work.items() if paths & batch.paths}
    return {cell.person for cell in work if (other := assignment_of(record, cell)) and other.file != file} - here


def _newly_extended(record: Record, assignment: Assignment) -> dict[int, str]:
    """The extensions of students who had handed in nothing when the file was read."""
    people = _class_of(record, (), assignment.problems)
    names = assignment.settings.extensions.keys() - assignment.extended.values() if assignment.settings else set()
    called = {name: people_called(people, name) for name in sorted(names)}
    return {found[0]: name for name, found in called.items() if len(found) == 1 and found[0] not in assignment.extended}


def _class_of(record: Record, found: Collection[int], problems: Collection[int]) -> dict[int, Author]:
    people = {*found, *(cell.person for cell in record.cells() if cell.problem in problems)}
    return {person: record.people[person] for person in sorted(people)}


def _extended(
    file: ContestFile, people: dict[int, Author], has_roster: bool, warn: Callable[[str], None]
) -> dict[int, str]:
    """Without a roster, an unknown name may be a student who has not handed in yet."""
    extended: dict[int, str] = {}
    for name in file.settings.extensions:
        place, found = f"{file.path}: extensions: '{name}'", people_called(people, name)
        if len(found) > 1:
            raise UsageError(f"{place} names {len(found)} students; use {choices(people, found)}")
        if found and found[0] in extended:
            raise UsageError(f"{place} is the same student as '{extended[found[0]]}'; keep one")
        if file.settings.end and file.settings.extensions[name] > file.settings.end:
            raise UsageError(f"{place} is after the end; lengthen `duration`")
        if file.settings.due and file.settings.extensions[name] < file.settings.due:
            warn(f"{place} is before `due`, so it has no effect")
        if found:
            extended[found[0]] = name
            continue
        hint = suggestion(name, {author.name for author in people.values()})
        if has_roster:
            raise UsageError(f"{place} is not on the roster; {hint}")
        warn(f"{place} has handed in nothing, or is misspelt; {hint}")
    return extended
