"""What the database holds: every run by its keys, and each author's standing result."""

import json
from collections.abc import Collection, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from judge.model.problem import Source
from judge.model.results import Change, Result, TestResult, Verdict
from judge.storage.cache import digest
from judge.storage.database import Database
from judge.storage.packed import packed
from judge.text import encodable

_ROW = "problem = ? AND author = ? AND author_id = ? AND stray = ?"
_Files = tuple[tuple[str, bytes], ...]


class Row(NamedTuple):
    """A result, and the file or folder that it was found in, which is empty for an absent author."""

    result: Result
    origin: str


class Store:
    """A context manager, for use on one thread. Every change is committed at once."""

    def __init__(self, path: Path, create: bool = True) -> None:
        self._database = Database(path, create)
        self._decode_run = msgspec.json.Decoder(TestResult).decode
        self._decode_result = msgspec.json.Decoder(Result, dec_hook=lambda _, value: Fraction(value)).decode

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def runs(self, program: str) -> dict[str, TestResult]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT test, outcome FROM runs WHERE program = ?", (program,))
            return {test: self._decode_run(outcome) for test, outcome in rows}

    def add_run(self, program: str, test: str, outcome: TestResult) -> None:
        with self._database.writing() as connection:
            connection.execute("REPLACE INTO runs VALUES (?, ?, ?)", (program, test, _encode(outcome)))

    def program(self, program: str) -> tuple[str | None, str | None]:
        """The worker that last ran it, and why it does not compile."""
        with self._database.reading() as connection:
            query = "SELECT worker, compile_error FROM programs WHERE program = ?"
            worker, error = connection.execute(query, (program,)).fetchone() or (None, None)
        return worker, error

    def add_program(self, program: str, worker: str | None, error: str | None) -> None:
        with self._database.writing() as connection:
            connection.execute("REPLACE INTO programs VALUES (?, ?, ?)", (program, worker, error and encodable(error)))

    def forget(self, program: str, tests: Collection[str]) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM programs WHERE program = ?", (program,))
            connection.executemany("DELETE FROM runs WHERE program = ? AND test = ?", [(program, t) for t in tests])

    def begin(self, rows: Sequence[Row]) -> None:
        """Enters everyone at the start, so that nobody is missing from the report of a command that was cut short."""
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT INTO results VALUES (?, ?, ?, ?, ?, 1, ?, NULL, ?, NULL, NULL, NULL)"
                " ON CONFLICT DO UPDATE SET waiting = 1",
                ((*_key(result), encodable(origin), result.verdict, _encode(result)) for result, origin in rows),
            )

    def save(self, row: Row, source: Source | None) -> Result:
        """Returns the result that stands: being absent from one download does not undo a result from another."""
        result, key = row.result, _key(row.result)
        name = source and digest(source.files)
        with self._database.writing() as connection:
            earlier = connection.execute(f"SELECT origin, result FROM results WHERE {_ROW}", key).fetchone()
            if earlier and earlier[0] and not row.origin:
                connection.execute(f"UPDATE results SET waiting = 0 WHERE {_ROW}", key)
                return packed(self._decode_result(earlier[1]))
            if source:
                connection.execute(
                    "INSERT OR IGNORE INTO sources VALUES (?, ?)", (name, msgspec.msgpack.encode(source.files))
                )
            score = None if result.score is None else str(result.score)
            connection.execute(
                "INSERT INTO results VALUES (?1, ?2, ?3, ?4, ?5, 0, ?6, ?7, ?8, ?9, NULL, NULL) ON CONFLICT"
                " DO UPDATE SET origin = ?5, waiting = 0, verdict = ?6, score = ?7, result = ?8, source = ?9",
                (*key, encodable(row.origin), result.verdict, score, _encode(result), name),
            )
        return packed(result)

    def withdraw(self, rows: Sequence[Row], problems: Collection[str], origins: Collection[str]) -> int:
        """Removes what was once found in these origins, for these problems, and is not there now."""
        found = {_key(row.result) for row in rows if row.origin}
        scope = {(encodable(problem), encodable(origin)) for problem in (*problems, "") for origin in origins}
        with self._database.writing() as connection:
            stored = connection.execute("SELECT origin, problem, author, author_id, stray FROM results").fetchall()
            gone = [key for origin, *key in stored if (key[0], origin) in scope and tuple(key) not in found]
            connection.executemany(f"DELETE FROM results WHERE {_ROW}", gone)
        return len(gone)

    def announce(self, results: Sequence[Result]) -> list[Change]:
        """What has moved since the last command that ran to its end."""
        by_key = {_key(result): result for result in results}
        with self._database.writing() as connection:
            moved = connection.execute(
                "SELECT announced_verdict, announced_score, problem, author, author_id, stray FROM results"
                " WHERE announced_verdict IS NOT verdict OR announced_score IS NOT score"
            ).fetchall()
            ours = {row[2:]: row[:2] for row in moved if row[2:] in by_key}
            connection.executemany(
                f"UPDATE results SET announced_verdict = verdict, announced_score = score WHERE {_ROW}", ours
            )
            connection.execute("DELETE FROM sources WHERE digest NOT IN (SELECT source FROM results WHERE source > '')")
        return [
            Change(by_key[key], Verdict(verdict), None if score is None else Fraction(score))
            for key, (verdict, score) in sorted(ours.items())
            if verdict
        ]

    def results(self) -> list[Result]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT result FROM results")
            return [packed(self._decode_result(result)) for (result,) in rows]

    def waiting(self) -> int:
        with self._database.reading() as connection:
            return int(connection.execute("SELECT count(*) FROM results WHERE waiting").fetchone()[0])

    def source_of(self, result: Result) -> _Files:
        with self._database.reading() as connection:
            query = f"SELECT files FROM results JOIN sources ON source = digest WHERE {_ROW}"
            found = connection.execute(query, _key(result)).fetchone()
        return msgspec.msgpack.decode(found[0], type=_Files) if found else ()


def _key(result: Result) -> tuple[str, ...]:
    stray = result.submission if result.problem is None else ""
    return tuple(encodable(part or "") for part in (result.problem, result.author, result.author_id, stray))


def _encode(value: Result | TestResult) -> str:
    try:
        return msgspec.json.encode(value, enc_hook=str).decode()
    except UnicodeEncodeError:  # a file's name need not be Unicode
        return encodable(json.dumps(msgspec.to_builtins(value, enc_hook=str), ensure_ascii=False))
