"""Reads the record, and adds to it. Every row of an assignment goes in through `Store.add`."""

import contextlib
import functools
import sqlite3
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.cache.cache import digest
from judge.contest.marks import subtask_scores
from judge.contest.state import Contest
from judge.model.contest import ContestConfig, Team
from judge.model.people import Author
from judge.model.problem import Files
from judge.model.record import Change, Clarification, Decision, Edition, Judging, Row, Submission, Subtask, now
from judge.model.results import GroupResult, Result, TestResult, Verdict
from judge.model.scoring import Group
from judge.record.database import Database
from judge.record.encoding import decoder, from_score, to_json, to_score

_JUDGING_COLUMNS = "submission, judgings.time, version, verdict, score, subtasks, language, time_s, retryable, rejudge"


class Details(Struct, frozen=True, omit_defaults=True):
    """What is stored of a result besides its `Judging`."""

    message: str = ""
    team_message: str = ""
    tests: tuple[TestResult, ...] = ()
    failed_test: int | None = None
    groups: tuple[GroupResult, ...] = ()
    worker: str | None = None
    toolchain: str | None = None


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._decode = functools.cache(decoder)
        self._score = functools.lru_cache(maxsize=1024)(to_score)  # equal scores share their memory
        self._time = functools.lru_cache(maxsize=16)(datetime.fromisoformat)  # as do the times of one download

    def configs(self) -> dict[int, ContestConfig]:
        """Each assignment as it was last read, the longest ago first. One whose work was all adopted is left out."""
        query = "SELECT assignment, config, max(id) AS latest FROM editions GROUP BY assignment ORDER BY latest"
        configs = {number: self._decode(ContestConfig)(config) for number, config, _ in self.database.rows(query)}
        return {number: config for number, config in configs.items() if config.problems}

    def new_assignment(self, first: Edition, time: datetime | None = None) -> "Assignment":
        number = self.database.execute("INSERT INTO assignments VALUES (NULL)")
        self.add(number, first, time)
        return Assignment(self, number)

    def paths(self, assignment: int) -> set[str]:
        """The PATHs that have been graded for it."""
        query = "SELECT DISTINCT path FROM submissions WHERE assignment = ?"
        return {path for (path,) in self.database.rows(query, assignment)}

    def assignments_of(self, person: int) -> list[int]:
        query = "SELECT DISTINCT assignment FROM participants JOIN editions ON edition = id WHERE person = ?"
        return [number for (number,) in self.database.rows(query, person)]

    def people(self) -> dict[int, Author]:
        """Without those who were merged into another."""
        people, decode = {}, self._decode(Author)
        with self.database.connection() as connection:
            for row, person, author, merged_into in connection.execute("SELECT * FROM people"):
                people[person or row] = decode(author)
                if merged_into:
                    del people[person]
        return people

    def add_person(self, person: int | None, author: Author, merged_into: int | None = None) -> int:
        """Describes `person` anew, or with None, adds one. Gives the person's id."""
        row = self._insert("people", 0, person, to_json(author), merged_into)
        return person or row

    def source(self, submission: Submission | int) -> Files:
        number = submission if isinstance(submission, int) else submission.id
        rows = self.database.rows("SELECT files FROM submissions JOIN sources ON source = digest WHERE id = ?", number)
        return msgspec.msgpack.decode(rows[0][0], type=Files) if rows else ()

    def result(self, submission: Submission, judging: Judging, max_score: Fraction) -> Result:
        if by_hand := judging.by_hand:
            details = Details(f"set by {by_hand.by}: {by_hand.reason}")
        else:
            details = self._decode(Details)(self._details(judging))
        return Result(
            problem=None,
            submission=submission.name,
            language=judging.language or (submission.language if by_hand else None),
            verdict=judging.verdict,
            score=judging.score,
            max_score=max_score,
            **msgspec.structs.asdict(details),
        )

    def add(self, assignment: int, row: Row, time: datetime | None = None, details: str = "{}") -> int:
        """Gives the row's id. `details` are a judging's."""
        with self.database.transaction():
            kind, number = _table_of(row), self._insert(_table_of(row), row.id, *_values(assignment, row, details))
            for team in row.teams if isinstance(row, Edition) else ():
                self.database.execute("INSERT INTO participants VALUES (?, ?, ?)", number, team.person, to_json(team))
            self._insert("journal", 0, assignment, (time or now()).isoformat(), kind, number)
        return number

    def add_submission(self, assignment: int, submission: Submission, files: Files) -> Submission:
        """The one way in, for a file that was found and for a source that was sent."""
        submission = replace(submission, source=source_digest(files))
        with self.database.transaction():
            if files:
                packed = msgspec.msgpack.encode(files)
                self.database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", submission.source, packed)
            return replace(submission, id=self.add(assignment, submission))

    def add_judging(
        self,
        submission: Submission,
        version: str,
        result: Result,
        scoring: Group | None = None,
        retryable: bool = False,
        rejudge: int = 0,
        last: Judging | None = None,
    ) -> None:
        """The one way to record a result. It adds nothing if that is just what `last` found."""
        judging = Judging(
            submission=submission.id,
            time=now(),
            version=version,
            verdict=result.verdict,
            score=result.score,
            subtasks=subtask_scores(scoring, result) if scoring else (),
            language=result.language,
            time_s=result.time_s if result.tests else None,
            retryable=retryable or result.verdict is Verdict.JE,
            rejudge=rejudge,
        )
        details = to_json(msgspec.convert(result, Details, from_attributes=True))
        if last and replace(last, id=0, time=judging.time, rejudge=0) == judging and self._details(last) == details:
            return
        with self.database.transaction():
            ((assignment,),) = self.database.rows("SELECT assignment FROM submissions WHERE id = ?", submission.id)
            self.add(assignment, judging, details=details)

    def hand_over(self, rows: Iterable[Row], assignment: int) -> None:
        """Makes rows that exist part of another assignment."""
        for row in rows:
            self._insert("journal", 0, assignment, now().isoformat(), _table_of(row), row.id)
            if isinstance(row, Submission):
                self.database.execute("UPDATE submissions SET assignment = ? WHERE id = ?", assignment, row.id)

    def changes(self, assignment: int, after: int = 0) -> Generator[Change, None, None]:
        """Its journal from the line after that id. The database is held until the last has been taken."""
        readers: dict[str, tuple[str, Callable[..., Row]]] = {
            "editions": ("config", self._edition),
            "submissions": ("submissions.*", self._submission),
            "judgings": (_JUDGING_COLUMNS, self._judging),
            "decisions": ("decision", functools.partial(self._from_json, Decision)),
            "clarifications": ("clarification", functools.partial(self._from_json, Clarification)),
        }
        lines = "journal.assignment = ? AND journal.id > ?"
        with self.database.transaction(writes=False) as connection, contextlib.ExitStack() as stack:

            def select(query: str, *values: object) -> sqlite3.Cursor:
                return stack.enter_context(contextlib.closing(connection.execute(query, (assignment, after, *values))))

            cursors = {}
            query = f"SELECT id, time, kind FROM journal WHERE {lines} ORDER BY id"
            for number, time, kind in select(query):
                columns, read = readers[kind]
                if kind not in cursors:
                    rows = f"SELECT row, {columns} FROM journal CROSS JOIN {kind} ON row = {kind}.id"
                    wanted = f"{rows} WHERE {lines} AND kind = ? ORDER BY journal.id"
                    cursors[kind] = select(wanted, kind)
                yield Change(number, datetime.fromisoformat(time), read(*next(cursors[kind])))

    def _edition(self, number: int, config: str) -> Edition:
        teams = self.database.rows("SELECT team FROM participants WHERE edition = ? ORDER BY rowid", number)
        decode = self._decode(Team)
        return Edition(id=number, config=self._decode(ContestConfig)(config), teams=tuple(decode(t) for (t,) in teams))

    def _submission(self, number: int, *columns: Any) -> Submission:
        _, _, person, problem, name, path, source, language, entry_point, late, *times, practice = columns
        received_at, submitted_at = times
        return Submission(
            id=number,
            person=person,
            problem=problem,
            name=name,
            path=sys.intern(path),
            source=source,
            language=sys.intern(language),
            entry_point=entry_point,
            late=bool(late),
            received_at=self._time(received_at),
            submitted_at=submitted_at and datetime.fromisoformat(submitted_at),
            practice=bool(practice),
        )

    def _judging(self, number: int, *columns: Any) -> Judging:
        submission, time, version, verdict, score, subtasks, language, time_s, retryable, rejudge = columns
        return Judging(
            id=number,
            submission=submission,
            time=datetime.fromisoformat(time),
            version=sys.intern(version),
            verdict=Verdict(verdict),
            score=self._score(score),
            subtasks=self._decode(tuple[Subtask, ...])(subtasks) if subtasks else (),
            language=language and sys.intern(language),
            time_s=time_s,
            retryable=bool(retryable),
            rejudge=rejudge,
        )

    def _from_json(self, kind: Any, number: int, stored: str) -> Row:
        row: Row = replace(self._decode(kind)(stored), id=number)
        return row

    def _details(self, judging: Judging) -> str:
        return str(self.database.rows("SELECT details FROM judgings WHERE id = ?", judging.id)[0][0])

    def _insert(self, table: str, number: int, *values: object) -> int:
        """With the id `number`, or with 0, the next."""
        return self.database.execute(f"INSERT INTO {table} VALUES (?{', ?' * len(values)})", number or None, *values)


class Assignment:
    """One stored assignment. `contest` is what its journal held when it last caught up.

    A command writes rows and then reads them back, so what it sees is what every other command will.
    """

    def __init__(self, store: Store, number: int, catches_up: bool = True) -> None:
        """Unless it `catches_up`, it has only its first edition, and the caller applies the `news`."""
        self.store, self.id = store, number
        with contextlib.closing(store.changes(number)) as changes:
            self.last_change = next(changes)
        assert isinstance(self.last_change.row, Edition)
        self.contest = Contest(self.last_change.row)
        if catches_up:
            self.catch_up()

    def add(self, row: Row) -> int:
        return self.store.add(self.id, row)

    def news(self) -> Iterator[Change]:
        return self.store.changes(self.id, self.last_change.id)

    def apply(self, change: Change) -> Sequence[int] | None:
        self.last_change = change
        return self.contest.apply(change)

    def catch_up(self) -> None:
        for change in self.news():
            self.apply(change)


def source_digest(files: Files) -> str | None:
    return digest(files) if files else None


def _table_of(row: Row) -> str:
    tables = {Edition: "editions", Submission: "submissions", Judging: "judgings", Clarification: "clarifications"}
    return tables.get(type(row), "decisions")


def _values(assignment: int, row: Row, details: str) -> tuple[object, ...]:
    """Its columns after the id."""
    match row:
        case Edition():
            return assignment, to_json(row.config)
        case Submission():
            found = row.name, row.path, row.source, row.language, row.entry_point, row.late
            times = row.received_at.isoformat(), row.submitted_at and row.submitted_at.isoformat()
            return assignment, row.person, row.problem, *found, *times, row.practice
        case Judging():
            outcome = row.verdict, from_score(row.score), to_json(row.subtasks) if row.subtasks else None
            facts = row.language, row.time_s, row.retryable, row.rejudge
            return row.submission, row.time.isoformat(), row.version, *outcome, *facts, details
    return (to_json(row),)
