"""All that a database holds, and the assignments, people and problems in it that a command names."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.contest.files.contest_file import ContestFile
from judge.errors import UsageError, suggestion
from judge.model.contest import UNKNOWN_FILE, ContestConfig
from judge.model.events import Listener, Notice
from judge.model.people import Author
from judge.model.results import Report
from judge.record.assignments import file_config, file_notices, is_named_alike, stored_for_file, with_defaults
from judge.record.database import Database
from judge.record.enrolment import add_edition
from judge.record.gradebook import Gradebook, assignment_names, shared_problem_names
from judge.record.listed_problems import listed_ids
from judge.record.people import people_called
from judge.record.reporting import part_of, report_on, warn_of_marks, warn_of_work_in_progress
from judge.record.store import Assignment, Store


class Course:
    """An assignment is loaded when it is first asked for."""

    def __init__(self, store: Store) -> None:
        self.store, self.configs, self.people = store, store.configs(), store.people()
        self._books: dict[int, Gradebook] = {}

    def book(self, number: int) -> Gradebook:
        if number not in self._books:
            name, shared = assignment_names(self.configs)[number], shared_problem_names(self.configs.values())
            self._books[number] = Gradebook(Assignment(self.store, number), self.people, name, shared)
        return self._books[number]

    def books(self) -> list[Gradebook]:
        return [self.book(number) for number in sorted(self.configs)]

    def book_of(self, file: ContestFile) -> Gradebook:
        if not (number := _stored_for(self.store, file)):
            raise UsageError(f"{file.path}: has not been graded or served into this database; name its own with --db")
        return self.book(number)

    def problem_named(self, name: str, books: Sequence[Gradebook], flag: str = "") -> list[tuple[Gradebook, int]]:
        """The assignments among `books` that have it, each with its id there. `name` may be its path."""
        listed = [(book, each) for book in books for each in book.contest.problems.values()]
        named = [(book, each) for book, each in listed if each.id == name]
        paths = self.store.database.relative(name), os.path.normpath(name)
        at_path = [(book, each) for book, each in listed if each.path in paths]
        found = at_path if at_path and (os.sep in name or not named) else named
        subject = f"{flag} {name}".lstrip()
        if not found:
            hint = suggestion(name, {book.label(each.number) for book, each in listed})
            raise UsageError(f"{subject}: no problem has this name or path; {hint}")
        if len(distinct := dict.fromkeys(each.path or each.id for _, each in found)) > 1 and found is named:
            choices = " or ".join(os.path.join(os.curdir, path) for path in distinct)
            raise UsageError(f"{subject}: {len(distinct)} problems have this name; give the path, {choices}")
        return [(book, each.number) for book, each in found]

    def people_named(self, name: str, books: Sequence[Gradebook], flag: str = "") -> list[int]:
        """Those who take part in these assignments come first. They can also be named by their team's id."""
        teams = [team for book in books for team in book.contest.teams.values()]
        own: Mapping[int, Author] = {team.person: self.people[team.person] for team in teams}
        found = people_called(own, name)
        if not any(own[person].name.casefold() == name.casefold() for person in found):
            # After a roster was renumbered, one student's username may be another's id.
            found = list(
                dict.fromkeys([*found, *(each.person for each in teams if each.id.casefold() == name.casefold())])
            )
        if not (found := found or people_called(self.people, name)):
            names = {each.name for each in self.people.values()}
            hint = suggestion(name, {each for each in names if text.fold(name) in text.fold(each)} or names)
            raise UsageError(f"{flag} {name}: nobody has this name or id; {hint}".lstrip())
        return found


@contextlib.contextmanager
def open_course(
    db: Path, warn: Callable[[str], None], file: ContestFile | None = None, writable: bool = False
) -> Iterator[Course]:
    """The database as it is at one moment. If the file's settings have changed, its assignment first takes them."""
    if not os.path.exists(db):
        raise UsageError(f"{db}: no such database; run `judge grade` or `judge serve` first, or name one with --db")
    with Database(db, writable, warn) as database:
        store = Store(database)
        if file and (number := _stored_for(store, file)):
            stored, read = store.configs()[number], file_config(database, file)
            _warn_of_other_problems(stored, file, warn)
            if stored.file not in (read.file, UNKNOWN_FILE) and not is_named_alike(stored, read):
                warn(f"{file.path} is not where this database last found it, so the stored settings hold")
            elif _read(stored, database, file):
                if not (os.access(db, os.W_OK) and os.access(database.folder, os.W_OK)):
                    database.use_copy_in_memory()
                _take_settings(store, number, file, warn)
        with database.transaction(writes=writable):
            yield Course(store)


def _stored_for(store: Store, file: ContestFile) -> int | None:
    """A command that only reads does not open the problems, so it knows them by their names."""
    ids = listed_ids(file)

    def shares_a_problem(config: ContestConfig) -> bool:
        return not ids or any(each.id in ids for each in config.problems)

    return stored_for_file(store, file_config(store.database, file), shares_a_problem, in_copy=True)


def _read(stored: ContestConfig, database: Database, file: ContestFile) -> ContestConfig | None:
    """The assignment with the file's settings, if those differ. Its place stays, since the database may be a copy."""
    read = replace(file_config(database, file, stored), file=stored.file)
    rule = read.settings.rule if read.names_a_rule else stored.settings.rule
    settings = replace(read.settings, rule=rule, scoreboard=stored.settings.scoreboard)
    if not read.written_id:  # it is the folder's name
        settings = replace(settings, id=stored.settings.id, name=read.written_name or stored.settings.name)
    read = replace(read, settings=settings)
    return None if read == stored else read


def _take_settings(store: Store, number: int, file: ContestFile, warn: Callable[[str], None]) -> None:
    with store.database.transaction():
        assignment = Assignment(store, number)
        contest = assignment.contest
        if contest.is_final:
            warn(f"{file.path} has changed, but the results are final, so that has no effect on them")
        elif read := _read(contest.config, store.database, file):
            for notice in file_notices(store, contest.config, read):
                warn(notice)
            before = contest.settings, dict(contest.teams)
            add_edition(store, assignment, with_defaults(read, contest, None), (), warn)
            if (contest.settings, contest.teams) != before:
                warn(f"{file.path} has changed since it was last read, and the marks now follow it")


def _warn_of_other_problems(stored: ContestConfig, file: ContestFile, warn: Callable[[str], None]) -> None:
    if file.problems and set(listed_ids(file)) != {each.id for each in stored.problems}:
        warn(f"{file.path} lists other problems than when it was last graded or served; grade or serve it again")


def read_results(db: str | Path = "results.db", listener: Listener | None = None) -> Report:
    """Everything that has been graded or served into the database."""

    def warn(message: str) -> None:
        if listener:
            listener(Notice(message))

    with open_course(Path(db), warn) as course:
        parts = list(map(part_of, course.books()))
        warn_of_marks(parts, warn)
        warn_of_work_in_progress(parts, warn)
        return report_on(parts)
