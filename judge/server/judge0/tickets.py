"""Keeps each request that got a token, and its result, so that both outlast a kill."""

import contextlib
import os
import secrets
import sqlite3
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.errors import JudgeError, UsageError
from judge.model.problem import MIB

_APPLICATION_ID, _FORMAT = 0x6A646730, 1
_TABLES = (
    "CREATE TABLE tickets (token TEXT PRIMARY KEY, request BLOB NOT NULL, created REAL NOT NULL, result BLOB, "
    "finished REAL)",
    "CREATE INDEX by_end ON tickets (finished)",
    "CREATE TABLE access (token TEXT NOT NULL)",
)
KEPT_SECONDS = 7 * 24 * 3600
KEPT_BYTES = 1024 * MIB
_DROPPED_AT_ONCE = 20


class Ticket(NamedTuple):
    token: str
    request: bytes
    created: float
    result: bytes | None = None
    finished: float | None = None


class Tickets:
    """Any thread may use it. No other process can, until it is closed."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        try:
            os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))
            self._connection = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
        except OSError as error:
            raise UsageError(f"{path}: {error.strerror}; name another file with --db") from None
        try:
            self._open()
        except sqlite3.Error as error:
            self.close()
            is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            reason = "another `judge api` is using it" if is_busy else error
            raise UsageError(f"{path}: {reason}; name another file with --db") from None

    def _open(self) -> None:
        execute = self._connection.execute
        execute("PRAGMA locking_mode = EXCLUSIVE")
        if not execute("SELECT 1 FROM sqlite_master").fetchone():
            with self._connection:
                execute("BEGIN")
                for statement in (*_TABLES, f"PRAGMA application_id = {_APPLICATION_ID}"):
                    execute(statement)
                execute(f"PRAGMA user_version = {_FORMAT}")
                execute("INSERT INTO access VALUES (?)", [secrets.token_urlsafe(24)])
        if self._setting("application_id") != _APPLICATION_ID:
            raise sqlite3.DatabaseError("not a file of `judge api`")
        if self._setting("user_version") != _FORMAT:
            raise sqlite3.DatabaseError("written by a newer judge")
        execute("PRAGMA journal_mode = WAL")
        execute("PRAGMA synchronous = NORMAL")
        execute("BEGIN EXCLUSIVE")  # in this locking mode, the lock outlasts the transaction
        self._connection.commit()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def access_token(self) -> str:
        """The one that was made with the file."""
        with self._transaction() as connection:
            return str(connection.execute("SELECT token FROM access").fetchone()[0])

    def add(self, requests: Sequence[bytes]) -> list[Ticket]:
        tickets = [Ticket(str(uuid.uuid4()), each, time.time()) for each in requests]
        with self._transaction() as connection:
            self._drop_old()
            connection.executemany("INSERT INTO tickets VALUES (?, ?, ?, ?, ?)", tickets)
        return tickets

    def finish(self, ticket: Ticket, result: bytes) -> Ticket:
        done = ticket._replace(result=result, finished=time.time())
        with self._transaction() as connection:
            query = "UPDATE tickets SET result = ?, finished = ? WHERE token = ?"
            connection.execute(query, (result, done.finished, ticket.token))
        return done

    def get(self, token: str) -> Ticket | None:
        with self._transaction() as connection:
            row = connection.execute(
                "SELECT * FROM tickets WHERE token = ?", [text.escape_surrogates(token)]
            ).fetchone()
        return Ticket(*row) if row else None

    def unfinished(self) -> list[Ticket]:
        with self._transaction() as connection:
            return [Ticket(*row) for row in connection.execute("SELECT * FROM tickets WHERE finished IS NULL")]

    def _drop_old(self) -> None:
        execute = self._connection.execute
        execute("DELETE FROM tickets WHERE finished < ?", [time.time() - KEPT_SECONDS])
        oldest = "SELECT token FROM tickets WHERE finished IS NOT NULL ORDER BY finished LIMIT ?"
        while (self._setting("page_count") - self._setting("freelist_count")) * self._setting("page_size") > KEPT_BYTES:
            if not execute(f"DELETE FROM tickets WHERE token IN ({oldest})", [_DROPPED_AT_ONCE]).rowcount:
                return

    def _setting(self, name: str) -> int:
        return int(self._connection.execute(f"PRAGMA {name}").fetchone()[0])

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._connection:
                yield self._connection
        except sqlite3.Error as error:
            raise JudgeError(f"{self._path}: {error}") from None
