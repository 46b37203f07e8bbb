"""Lets one server at a time use a database, and tells other commands which assignments it serves."""

import contextlib
import fcntl
import os
import time
from pathlib import Path
from typing import Literal, TextIO

from judge.errors import UsageError
from judge.record.database import is_on_network

_PATIENCE_S = 0.5  # a command that only asks holds the lock for a moment


class ServerLock:
    """Close it after the database: closing any descriptor of a file drops the locks that SQLite has on it."""

    def __init__(self, db: Path) -> None:
        self._db, self._files = db, contextlib.ExitStack()

    def take(self) -> None:
        """It makes the database's file if there is none."""
        try:
            self._lock_file = self._files.enter_context(_open(_lock_path(self._db), "r+"))
            self._wait_for(self._lock_file)
            # A hard link has a lock file of its own. On a network drive, this lock would stand in SQLite's way.
            if not is_on_network(os.path.dirname(os.path.realpath(self._db))):
                self._wait_for(self._files.enter_context(_open(self._db, "r")))
        except BlockingIOError:
            raise UsageError(
                f"{self._db}: another `judge serve` is using it; stop that, or name another file with --db"
            ) from None
        except OSError:
            raise UsageError(f"{self._db}: cannot be opened; check that its folder exists and is writable") from None
        self._lock_file.truncate(0)

    def announce(self, assignment: int) -> None:
        print(assignment, file=self._lock_file, flush=True)

    def close(self) -> None:
        self._files.close()

    def _wait_for(self, file: TextIO) -> None:
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.01)


def is_served(db: Path, assignment: int) -> bool:
    """Whether a server is running on this assignment."""
    with contextlib.suppress(FileNotFoundError), open(_lock_path(db)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return str(assignment) in file.read().split()
    return False


def _lock_path(db: Path) -> str:
    return f"{os.path.realpath(db)}-lock"


def _open(path: str | Path, mode: Literal["r", "r+"]) -> TextIO:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags | os.O_CREAT, 0o600))
