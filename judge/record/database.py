"""Opens a results database, and refuses any other file untouched."""

import contextlib
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from judge.errors import JudgeError, UsageError, WorkStopped
from judge.record import schema
from judge.text import escape_surrogates

# FUSE covers sshfs and cloud drives; 9p, drvfs, virtiofs and vboxsf are a host's folders seen from WSL or a VM.
_NETWORK_TYPES = ("nfs", "cifs", "smb", "afs", "ceph", "lustre", "gpfs", "fuse", "9p", "drvfs", "virtiofs", "vboxsf")
_APPLICATION_ID = int.from_bytes(b"judg")
_TIMEOUT_S = 60
_SQLITE_SUFFIXES = ("", "-wal", "-shm", "-journal")


def folder_of(db: Path) -> str:
    return os.path.realpath(db.absolute().parent)


def relative_to(folder: str, path: str | Path) -> str:
    """How the record names a path, so that a course's folder can be moved with its database."""
    return escape_surrogates(os.path.relpath(os.path.realpath(path), folder))


def passwords_path(db: Path) -> Path:
    """Where the passwords that the judge has made are kept."""
    return db.with_name(f"{db.name}-passwords.yaml")


def files_of(db: Path) -> list[Path]:
    """The database and the files that belong to it, whether or not they exist."""
    real = os.path.realpath(db)
    return [*(Path(real + suffix) for suffix in (*_SQLITE_SUFFIXES, "-lock")), passwords_path(db)]


class Database:
    """A context manager, for any number of threads. Outside a transaction, each change is committed at once.

    Unless it is `writable`, the file must exist and is left as it is: an earlier format is upgraded in memory.
    `warn` is told of the marks that an upgrade moves. With None, an earlier format is not upgraded at all.
    """

    def __init__(self, path: Path, writable: bool, warn: Callable[[str], None] | None = lambda _: None) -> None:
        self.path = path
        self._lock = threading.RLock()
        if not writable and not os.path.exists(path):
            raise UsageError(f"{path}: no such database; run `judge grade` first, or name one with --db")
        if os.path.exists(path) and not path.is_file():
            raise self._foreign()
        self.folder = folder_of(path)
        uri = path.absolute().as_uri()
        if not writable and not os.access(self.folder, os.W_OK) and not os.path.exists(f"{path}-wal"):
            uri += "?immutable=1"  # a reader would otherwise need to make an index file beside it
        try:
            self._connection = _connect(uri)
        except sqlite3.Error:
            raise UsageError(f"{path}: cannot be opened; check that its folder exists and is writable") from None
        try:
            self._bring_up_to_date(writable, warn)
        except BaseException:
            self._connection.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._connection.close()

    def use_copy_in_memory(self) -> None:
        """From now on, the file is neither read nor written."""
        with self.connection() as on_disk, contextlib.closing(on_disk):
            self._connection = _connect(":memory:")
            on_disk.backup(self._connection)

    def copy_to(self, path: Path) -> None:
        """Writes the database as it is at one moment into a file that exists and is empty, while others write to it."""
        with self.connection() as connection, contextlib.closing(sqlite3.connect(path)) as copy:
            connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")  # so that the copy is one file

    def relative(self, path: str | Path) -> str:
        return relative_to(self.folder, path)

    @contextlib.contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._connection
        except sqlite3.Error as error:
            raise self._explained(error) from error

    @contextlib.contextmanager
    def transaction(self, writes: bool = True) -> Iterator[sqlite3.Connection]:
        """One within another is part of the outer one."""
        with self.connection() as connection:
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                yield connection

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.connection() as connection:
            return connection.execute(query, values).fetchall()

    def execute(self, statement: str, *values: object) -> int:
        """Gives the id of the row that it inserted."""
        with self.connection() as connection:
            return connection.execute(statement, values).lastrowid or 0

    def absolute(self, stored: str) -> Path:
        """The place that a path in the record names."""
        return Path(os.path.normpath(os.path.join(self.folder, stored)))

    @contextlib.contextmanager
    def synced(self) -> Iterator[None]:
        """A transaction that is on the disk when the block ends, so that it outlasts a power cut."""
        with self.connection():
            usual = self._pragma("synchronous")
            self.rows("PRAGMA synchronous = FULL")
            try:
                with self.transaction():
                    yield
            finally:
                self.rows(f"PRAGMA synchronous = {usual}")

    def _bring_up_to_date(self, writable: bool, warn: Callable[[str], None] | None) -> None:
        on_network = is_on_network(self.folder)
        if on_network:
            self.rows("PRAGMA locking_mode = EXCLUSIVE")  # the only way to open a write-ahead log there
        if writable and self._pragma("page_count") == 0 and not self._is_one_byte():
            self._keep_private()
            with self.transaction() as connection:
                if not self.rows("SELECT 1 FROM sqlite_master"):  # another command may be first
                    schema.create(connection)
                    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        if self._pragma("application_id") != _APPLICATION_ID:
            raise self._foreign()
        if (version := self._pragma("user_version")) not in range(1, schema.VERSION + 1):
            raise UsageError(f"{self.path}: written by a newer judge, in format {version}; upgrade, or use --db")
        if writable:
            self._keep_private()
        if version < schema.VERSION and warn:
            self._upgrade(writable, warn)
        if on_network:
            self._use_rollback_journal(writable)
        elif writable:
            self._use_write_ahead_log()

    def _upgrade(self, in_place: bool, warn: Callable[[str], None]) -> None:
        from judge.record.upgrade import upgrade

        written_at = datetime.fromtimestamp(int(self.path.stat().st_mtime), UTC)
        if not in_place:
            self.use_copy_in_memory()
        with self.transaction() as connection:
            notices = upgrade(self, self._pragma("user_version"), written_at)  # another command may be first
            connection.execute(f"PRAGMA user_version = {schema.VERSION}")
        for notice in notices:
            warn(f"{self.path}: {notice}")

    def _keep_private(self) -> None:
        """They hold marks, sources and secret tests. SQLite gives the files that it makes the database's mode."""
        for path in files_of(self.path):
            with contextlib.suppress(OSError):  # it is absent, or another user's, or on a drive without modes
                if (mode := path.stat().st_mode) & 0o077:
                    path.chmod(mode & 0o700)

    def _is_one_byte(self) -> bool:
        """SQLite takes a file of one byte for an empty one."""
        return self.path.exists() and self.path.stat().st_size == 1

    def _use_rollback_journal(self, writable: bool) -> None:
        """It is slower, but a write-ahead log needs shared memory, which a network drive cannot give."""
        if writable:
            self.rows("PRAGMA journal_mode = DELETE")
        self.rows("PRAGMA locking_mode = NORMAL")
        self._pragma("user_version")  # the next read is what lets go of the lock

    def _use_write_ahead_log(self) -> None:
        deadline = time.monotonic() + _TIMEOUT_S
        with self.connection() as connection:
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
        return int(self.rows(f"PRAGMA {name}")[0][0])

    def _foreign(self) -> UsageError:
        return UsageError(f"{self.path}: not a judge database, so it was left alone; name another file with --db")

    def _explained(self, error: sqlite3.Error) -> UsageError | JudgeError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            return self._foreign()
        if code == sqlite3.SQLITE_CORRUPT:
            return UsageError(f"{self.path}: damaged ({error}); restore it, or grade again with another --db")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return UsageError(f"{self.path}: it or its folder is read-only; name another file with --db")
        remedy = "free some disk space and run" if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) else "run"
        return WorkStopped(f"{self.path}: {error}", remedy)


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, timeout=_TIMEOUT_S, isolation_level=None, check_same_thread=False, uri=True)


def is_on_network(folder: str, mounts: Path = Path("/proc/self/mountinfo")) -> bool:
    try:
        device, lines = os.stat(folder).st_dev, os.fsdecode(mounts.read_bytes()).splitlines()
    except OSError:
        return False
    own = (line for line in lines if line.split(" ")[2:3] == [f"{os.major(device)}:{os.minor(device)}"])
    return any(line.partition(" - ")[2].startswith(_NETWORK_TYPES) for line in own)
