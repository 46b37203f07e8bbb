"""Reads the record of submissions, and adds to it."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

import msgspec
from msgspec.structs import replace

from judge.model.people import Author
from judge.model.problem import Files
from judge.model.record import Assignment, Cell, HandIn, Judging, Keep, ManualMark, ProblemVersion, Record, Submission
from judge.model.results import Result, Verdict
from judge.storage.cache import digest
from judge.storage.database import Database
from judge.storage.encoding import from_json, from_score, timestamp, to_json, to_score

Before = tuple[Verdict, Fraction | None] | None  # a cell's verdict and score before a `grade`, if it had any


class RecordStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def load(self) -> Record:
        """All but the sources and the whole results. People who were merged appear as one."""
        with self.database.transaction(writes=False) as connection:
            people, merged = self._people()
            record = Record(people, self.problems(), {}, {}, {})
            query = "SELECT submissions.*, withdrawn_at FROM submissions LEFT JOIN withdrawals ON id = submission"
            rows = connection.execute(query)
            for number, person, problem, name, path, source, late, received, submitted, gone in rows:
                cell = Cell(merged.get(person, person), problem, "" if problem else name)
                record.submissions[number] = Submission(
                    number, cell, name, path, source, bool(late), received, submitted, bool(gone)
                )
            self._load_judgings(record)
            for number, person, problem, stray, attempts, keep, rank in connection.execute("SELECT * FROM hand_ins"):
                hand_in = HandIn(number, tuple(json.loads(attempts)), keep, rank or number)
                record.hand_ins.setdefault(Cell(merged.get(person, person), problem, stray), []).append(hand_in)
            self._load_assignments(record, merged)
            self._load_manual_marks(record, merged)
        return record

    def people(self) -> dict[int, Author]:
        return self._people()[0]

    def problems(self) -> dict[int, ProblemVersion]:
        return {
            number: ProblemVersion(number, problem or number, name, path, content, Fraction(max_score))
            for number, problem, name, path, content, max_score in self.database.rows("SELECT * FROM problems")
        }

    def source(self, submission: int) -> Files:
        rows = self.database.rows(
            "SELECT files FROM submissions JOIN sources ON source = digest WHERE id = ?", submission
        )
        return msgspec.msgpack.decode(rows[0][0], type=Files) if rows else ()

    def result(self, judging: int) -> Result:
        ((stored,),) = self.database.rows("SELECT result FROM judgings WHERE id = ?", judging)
        return from_json(stored, Result)

    def add_person(self, person: int | None, author: Author, merged_into: int | None = None) -> int:
        """Describes `person` anew, or with None, adds one. Gives the person's id."""
        row = self._insert("people", person, to_json(author), merged_into)
        return person or row

    def add_problem(
        self, problem: int | None, name: str, path: str, content: str, max_score: Fraction
    ) -> ProblemVersion:
        """Adds a version of `problem`, or with None, a new problem."""
        row = self._insert("problems", problem, name, path, content, str(max_score))
        return ProblemVersion(row, problem or row, name, path, content, max_score)

    def add_submission(
        self, cell: Cell, name: str, path: str, files: Files, late: bool, submitted_at: str | None = None
    ) -> int:
        source = source_digest(files)
        if source:
            self.database.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", source, msgspec.msgpack.encode(files))
        times = timestamp(), submitted_at
        return self._insert("submissions", cell.person, cell.problem, name, path, source, late, *times)

    def add_hand_in(self, cell: Cell, submissions: Sequence[int], keep: Keep, precedence: int | None = None) -> None:
        """Without a `precedence`, it comes ahead of all the earlier ones."""
        self._insert("hand_ins", *cell, json.dumps(submissions), keep, precedence)

    def add_judging(
        self,
        submission: int,
        version: int | None,
        result: Result,
        retryable: bool,
        last: Judging | None = None,
        subtasks: dict[str, Fraction] | None = None,
    ) -> Judging | None:
        """Adds nothing, and gives None, if the result and the problem's version are those of `last`."""
        stored, now, score = to_json(result), timestamp(), from_score(result.score)
        query = "SELECT 1 FROM judgings WHERE id = ? AND problem_version IS ? AND result = ?"
        if last and self.database.rows(query, last.id, version, stored):
            return None
        outcome = result.verdict, score, result.language, retryable, stored, to_json(subtasks) if subtasks else None
        row = self._insert("judgings", submission, version, now, *outcome)
        return Judging(row, version, now, result.verdict, result.score, result.language, retryable, subtasks or {})

    def add_assignment(self, assignment: Assignment) -> None:
        self._insert("assignments", to_json(assignment))

    def add_manual_mark(self, cell: Cell, score: Fraction | None, max_score: Fraction, reason: str) -> None:
        ((last,),) = self.database.rows("SELECT coalesce(max(id), 0) FROM submissions")
        self._insert("manual_marks", *cell[:2], from_score(score), str(max_score), reason, timestamp(), last)

    def withdraw(self, submissions: Iterable[Submission]) -> None:
        for submission in submissions:
            self.database.execute("INSERT INTO withdrawals VALUES (?, ?)", submission.id, timestamp())

    def unfinished(self) -> dict[Cell, tuple[list[int], Before]]:
        """The cells that a `grade` has begun and not reported on, with their rows and their marks before it."""
        merged = self._people()[1] if self.database.rows("SELECT 1 FROM unfinished LIMIT 1") else {}
        cells: dict[Cell, tuple[list[int], Before]] = {}
        for row, person, problem, stray, verdict, score in self.database.rows("SELECT rowid, * FROM unfinished"):
            before = (Verdict(verdict), to_score(score)) if verdict else None
            cells.setdefault(Cell(merged.get(person, person), problem, stray), ([], before))[0].append(row)
        return cells

    def begin(self, marks: Mapping[Cell, Before]) -> dict[Cell, Before]:
        """Notes the cells as unfinished. Gives their marks as of the last `grade` that ran to its end."""
        earlier = {cell: before for cell, (_, before) in self.unfinished().items()}
        rows = [
            (*cell, mark and mark[0], mark and from_score(mark[1]))
            for cell, mark in marks.items()
            if cell not in earlier
        ]
        with self.database.transaction() as connection:
            connection.executemany("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?)", rows)
        return {cell: earlier.get(cell, mark) for cell, mark in marks.items()}

    def finish(self, cells: Collection[Cell]) -> None:
        with self.database.transaction() as connection:
            rows = [(row,) for cell, (own, _) in self.unfinished().items() if cell in cells for row in own]
            connection.executemany("DELETE FROM unfinished WHERE rowid = ?", rows)

    def _load_judgings(self, record: Record) -> None:
        columns = "id, submission, problem_version, judged_at, verdict, score, language, retryable, subtasks"
        rows = self.database.rows(f"SELECT {columns} FROM judgings")
        for number, submission, version, time, verdict, score, language, retryable, stored in rows:
            subtasks = from_json(stored, dict[str, Fraction]) if stored else {}
            judging = Judging(
                number, version, time, Verdict(verdict), to_score(score), language, bool(retryable), subtasks
            )
            record.judgings.setdefault(submission, []).append(judging)

    def _load_assignments(self, record: Record, merged: Mapping[int, int]) -> None:
        for (stored,) in self.database.rows("SELECT assignment FROM assignments"):
            assignment = from_json(stored, Assignment)
            people = frozenset(merged.get(person, person) for person in assignment.people)
            extended = {merged.get(person, person): name for person, name in assignment.extended.items()}
            record.assignments.append(replace(assignment, people=people, extended=extended))

    def _load_manual_marks(self, record: Record, merged: Mapping[int, int]) -> None:
        for number, person, problem, score, most, *rest in self.database.rows("SELECT * FROM manual_marks"):
            mark = ManualMark(number, to_score(score), Fraction(most), *rest)
            record.manual_marks.setdefault(Cell(merged.get(person, person), problem), []).append(mark)

    def _people(self) -> tuple[dict[int, Author], dict[int, int]]:
        """The people, and for each that was merged away, the one that it became."""
        people, merged, decode = {}, dict[int, int](), msgspec.json.Decoder(Author).decode
        for row, person, author, merged_into in self.database.rows("SELECT * FROM people"):
            people[person or row] = decode(author)
            if merged_into:
                del people[person]
                merged = {old: merged_into if new == person else new for old, new in merged.items()}
                merged[person] = merged_into
        return people, merged

    def _insert(self, table: str, *values: object) -> int:
        return self.database.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", *values)


def source_digest(files: Files) -> str | None:
    return digest(files) if files else None
