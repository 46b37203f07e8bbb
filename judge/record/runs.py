"""The outcome of each program on each test, kept so that nothing runs twice. Both are named by digests."""

from collections.abc import Collection

import msgspec

from judge.model.results import TestResult
from judge.record.database import Database
from judge.record.encoding import to_json
from judge.text import escape_surrogates


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._decode = msgspec.json.Decoder(TestResult).decode

    def recall(self, program: str) -> tuple[str | None, str | None, dict[str, TestResult]]:
        """The worker that last ran it, why it does not compile, and its runs by test."""
        with self._database.connection() as connection:
            query = "SELECT worker, compile_error FROM programs WHERE program = ?"
            worker, error = connection.execute(query, (program,)).fetchone() or (None, None)
            rows = connection.execute("SELECT test, outcome FROM runs WHERE program = ?", (program,))
            return worker, error, {test: self._decode(outcome) for test, outcome in rows}

    def add_run(self, program: str, test: str, outcome: TestResult) -> None:
        self._database.execute("REPLACE INTO runs VALUES (?, ?, ?)", program, test, to_json(outcome))

    def add_program(self, program: str, worker: str | None, error: str | None) -> None:
        self._database.execute(
            "REPLACE INTO programs VALUES (?, ?, ?)", program, worker, error and escape_surrogates(error)
        )

    def forget(self, program: str, tests: Collection[str]) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM programs WHERE program = ?", (program,))
            connection.executemany("DELETE FROM runs WHERE program = ? AND test = ?", [(program, t) for t in tests])
