"""The database's usernames, the passwords that a jury has set, and who is logged in.

A username may pass from one person to another, so passwords and sessions go by an account's key, which does not.
"""

from collections.abc import Collection

from judge.record.enrolment import free_name
from judge.record.store import Store


class LoginStore:
    def __init__(self, store: Store) -> None:
        self._store, self._database = store, store.database

    def database_id(self) -> str:
        return str(self._database.rows("SELECT id FROM identity")[0][0])

    def usernames(self) -> list[tuple[str, str, int]]:
        """The key, the username and the person of every account that there has been, oldest first."""
        merged = dict(self._database.rows("SELECT person, merged_into FROM people WHERE merged_into"))

        def current(person: int) -> int:
            return current(merged[person]) if person in merged else person

        rows = self._database.rows("SELECT * FROM usernames ORDER BY rowid")
        return [(key, username, current(person)) for key, username, person in rows]

    def keys(self, accounts: Collection[tuple[str, int]]) -> list[str]:
        """For each username and person, which is 0 for the jury. One who has a new username keeps their key."""
        known, wanted = self.usernames(), {(username.casefold(), person) for username, person in accounts}
        keys = {(username.casefold(), person): key for key, username, person in known}
        in_use, taken = {keys[each] for each in wanted if each in keys}, {key for key, _, _ in known}
        people = self._store.people() if wanted - keys.keys() else {}
        spare = {person: key for key, _, person in known if person in people and key not in in_use}
        for username, person in accounts:
            if (username.casefold(), person) not in keys:
                # Teams of two contests are one person if they have one name, which is no reason to share a password.
                is_renamed = person in spare and not (people[person].team and self._store.assignments_of(person)[1:])
                key = spare.pop(person) if is_renamed else free_name(username.casefold(), taken)
                self._database.execute("INSERT INTO usernames VALUES (?, ?, ?)", key, username, person)
                keys[username.casefold(), person] = key
                taken.add(key)
        return [keys[username.casefold(), person] for username, person in accounts]

    def password_hashes(self) -> list[tuple[str, int, str]]:
        """The key, the assignment whose jury set it, and the hash. Oldest first."""
        return self._database.rows("SELECT * FROM passwords ORDER BY rowid")

    def set_password_hash(self, key: str, assignment: int, hashed: str) -> None:
        self._database.execute("DELETE FROM passwords WHERE account = ? AND assignment = ?", key, assignment)
        self._database.execute("INSERT INTO passwords VALUES (?, ?, ?)", key, assignment, hashed)

    def sessions(self) -> dict[str, tuple[str, str, float]]:
        """The key, the proof of its password and the expiry, by the digest of the token. Oldest first."""
        return {digest: tuple(rest) for digest, *rest in self._database.rows("SELECT * FROM sessions ORDER BY expires")}

    def add_session(self, digest: str, key: str, proof: str, expires: float) -> None:
        self._database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", digest, key, proof, expires)

    def remove_session(self, digest: str) -> None:
        self._database.execute("DELETE FROM sessions WHERE token_digest = ?", digest)
