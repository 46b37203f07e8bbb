"""A live contest's part of the results database: its journal of changes, its passwords and its login sessions."""

import contextlib
from collections.abc import Iterator
from fractions import Fraction

import msgspec

from judge.model.journal import Change
from judge.storage.database import Database
from judge.storage.encoding import to_json


class JournalStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextlib.contextmanager
    def synced(self) -> Iterator[None]:
        """A transaction that is on the disk when the block ends, so that it outlasts a power cut."""
        with self._database.connection():
            ((usual,),) = self._database.rows("PRAGMA synchronous")
            self._database.rows("PRAGMA synchronous = FULL")
            try:
                with self._database.transaction():
                    yield
            finally:
                self._database.rows(f"PRAGMA synchronous = {usual}")

    def changes(self) -> Iterator[Change]:
        decode = msgspec.json.Decoder(Change, dec_hook=lambda _, value: Fraction(value)).decode
        return (decode(change) for (change,) in self._database.rows("SELECT change FROM journal ORDER BY id"))

    def add(self, change: Change) -> None:
        self._database.execute("INSERT INTO journal VALUES (NULL, ?)", to_json(change))

    def password_hashes(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT username, hash FROM passwords"))

    def set_password_hash(self, username: str, hashed: str) -> None:
        self._database.execute("REPLACE INTO passwords VALUES (?, ?)", username, hashed)

    def sessions(self) -> dict[str, tuple[str, str, float]]:
        """The username, the proof of its password and the expiry, by the digest of the token. Oldest first."""
        return {key: tuple(rest) for key, *rest in self._database.rows("SELECT * FROM sessions ORDER BY expires")}

    def add_session(self, key: str, username: str, proof: str, expires: float) -> None:
        self._database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", key, username, proof, expires)

    def remove_session(self, key: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE token_digest = ?", key)
