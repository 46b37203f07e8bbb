"""Opens a results database, and refuses any other file untouched."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from judge.errors import JudgeError, UsageError

_APPLICATION_ID = int.from_bytes(b"judg")
_VERSION = 1
_PATIENCE_S = 60
_TABLES = (
    # One program on one test. Both keys are digests of everything that could change the outcome.
    "runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID",
    "programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID",
    "sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL)",
    """results (
        problem TEXT NOT NULL, author TEXT NOT NULL, author_id TEXT NOT NULL,
        stray TEXT NOT NULL,       -- the name of a file that matches no problem
        origin TEXT NOT NULL,      -- the file or folder that was graded
        waiting INTEGER NOT NULL,  -- a command has set out to judge it and has not finished
        verdict TEXT NOT NULL, score TEXT, result TEXT NOT NULL, source TEXT,
        announced_verdict TEXT, announced_score TEXT,  -- as of the last command that ran to its end
        PRIMARY KEY (problem, author, author_id, stray))""",
)


class Database:
    def __init__(self, path: Path, create: bool) -> None:
        self._path = path
        if not create and not os.path.exists(path):
            raise UsageError(f"{path}: no such database; run `judge grade` first, or name one with --db")
        if os.path.exists(path) and not path.is_file():
            raise self._foreign()
        uri = path.absolute().as_uri()
        if not create and not os.access(path.absolute().parent, os.W_OK) and not os.path.exists(f"{path}-wal"):
            uri += "?immutable=1"  # a reader would otherwise need to make an index file beside it
        try:
            self._connection = sqlite3.connect(uri, _PATIENCE_S, isolation_level=None, uri=True)
        except sqlite3.Error:
            raise UsageError(f"{path}: cannot be opened; check that its folder exists and is writable") from None
        try:
            self._accept(create)
        except BaseException:
            self.close()
            raise

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._connection
        except sqlite3.Error as error:
            raise self._explained(error) from error

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self._connection.close()

    def _accept(self, create: bool) -> None:
        if create and self._pragma("page_count") == 0 and not self._is_stub():
            with self.writing() as connection:
                if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():  # another command may be first
                    for table in _TABLES:
                        connection.execute(f"CREATE TABLE {table}")
                    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {_VERSION}")
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._foreign()
        if (version := self._pragma("user_version")) != _VERSION:
            raise UsageError(f"{self._path}: written by a newer judge, in format {version}; upgrade, or use --db")
        if create:
            self._use_log()

    def _is_stub(self) -> bool:
        """SQLite takes a file of one byte for an empty one."""
        return self._path.exists() and self._path.stat().st_size == 1

    def _use_log(self) -> None:
        deadline = time.monotonic() + _PATIENCE_S
        with self.reading() as connection:
            while True:
                try:
                    connection.execute("PRAGMA journal_mode = WAL")
                    break
                except sqlite3.OperationalError as error:  # this one statement does not wait for a lock
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
                    time.sleep(0.01)
            connection.execute("PRAGMA synchronous = NORMAL")

    def _pragma(self, name: str) -> int:
        with self.reading() as connection:
            return int(connection.execute(f"PRAGMA {name}").fetchone()[0])

    def _foreign(self) -> UsageError:
        return UsageError(f"{self._path}: not a judge database, so it was left alone; name another file with --db")

    def _explained(self, error: sqlite3.Error) -> UsageError | JudgeError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code == sqlite3.SQLITE_CORRUPT:
            return UsageError(f"{self._path}: damaged ({error}); restore it, or grade again with another --db")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return UsageError(f"{self._path}: it or its folder is read-only; name another file with --db")
        remedy = "free some disk space and run" if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) else "run"
        return JudgeError(f"{self._path}: {error}. What was judged is kept; {remedy} the same command to carry on")
