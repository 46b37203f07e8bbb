"""Accounts, passwords and login sessions.

The database holds no password. One from a file is checked against that file, and one that the jury has set, against
its scrypt hash. The jury's wins. Those that the judge made are in a file beside the database, for the slips.
"""

import hashlib
import hmac
import json
import os
import secrets
import time
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge.contest.files.values import Fields, open_file
from judge.errors import UsageError
from judge.live.state import LiveState
from judge.model.contest import ADDED_BY_JURY, Account, Login
from judge.record.database import passwords_path
from judge.record.logins import LoginStore
from judge.record.store import Store

_FORMAT = "1"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on paper
_SCRYPT_COST = 14, 8, 1  # the logarithm of n; r; p
_SESSION_S = 30 * 86400
_MAX_SESSIONS = 50  # for each account


def hash_password(password: str) -> str:
    return _scrypt(password, *_SCRYPT_COST, secrets.token_hex(16))


def _scrypt(password: str, log_n: int, r: int, p: int, salt: str) -> str:
    hashed = hashlib.scrypt(_encoded(password), salt=salt.encode(), n=1 << log_n, r=r, p=p, dklen=32)
    return f"scrypt${log_n}${r}${p}${salt}${hashed.hex()}"


def _encoded(text: str) -> bytes:
    return unicodedata.normalize("NFC", text).encode(errors="backslashreplace")


def _keyed_digest(key: str, text: str) -> str:
    return hmac.new(_encoded(key), _encoded(text), "sha256").hexdigest()


class SharedLogins:
    """What the contests of one server share. A session holds in each that has its account, with the same password."""

    def __init__(self, store: Store) -> None:
        self.store = LoginStore(store)
        self.file = _PasswordFile(passwords_path(store.database.path), self.store.database_id())
        self.sessions = self.store.sessions()
        self.contests: list[Logins] = []


class Logins:
    """A username is matched without regard to case, since a phone capitalises it."""

    def __init__(self, state: LiveState, from_files: Sequence[Login], shared: SharedLogins) -> None:
        """The password of one `from_files` is empty if the judge is to make it."""
        self._state, self._store, self._file, self._sessions = state, shared.store, shared.file, shared.sessions
        self._contests = shared.contests
        self._contests.append(self)
        added = [each for each in state.contest.teams.values() if each.listed_in == ADDED_BY_JURY]
        logins = [
            *from_files,
            *(Login(Account(each.id, each.name, "team", each.id, each.person), "") for each in added),
        ]
        with state.store.database.synced():
            keys = self._store.keys([(account.username, state.contest.person(account.person)) for account, _ in logins])
        self._keys = {account.username.casefold(): key for key, (account, _) in zip(keys, logins, strict=True)}
        self._logins = dict(zip(keys, logins, strict=True))  # like all below, by key
        self._written = {key for key, login in self._logins.items() if login.password}  # in the files
        # A password that another contest's jury set does not replace one in this contest's own files.
        self._hashes = {
            key: hashed
            for key, assignment, hashed in self._store.password_hashes()
            if key in self._logins and (assignment == state.assignment.id or key not in self._written)
        }
        wanted = [key for key, login in self._logins.items() if not login.password and key not in self._hashes]
        self._new = {key for key in wanted if not self._file.passwords.get(key)}
        if self._new:
            self._file.add({key: new_password() for key in wanted if key in self._new})
        self._made = {key: Login(self._logins[key].account, self._file.passwords[key]) for key in wanted}
        self._logins |= self._made
        for key, hashed in self._hashes.items():
            if password := self._file.passwords.get(_name_in_file(key, hashed)):
                self._made[key] = Login(self._logins[key].account, password)
        self._require_same_roles()
        self.reset = [
            login.account.username for key, login in zip(keys, from_files, strict=False) if key in self._hashes
        ]
        # A password that has matched its hash is remembered by a digest, so that each API call need not run scrypt.
        self._secret = secrets.token_hex(32)
        self._matched: dict[str, str] = {}

    def _require_same_roles(self) -> None:
        """A password that the judge makes holds in every contest, so a balloon runner's must not be a jury's too."""
        for other in self._contests:
            for key in sorted(self._made.keys() & other._made.keys()):
                if (account := self._made[key].account).is_jury != other._made[key].account.is_jury:
                    reason = f"the account {account.username} is of the jury in one contest, and not in another"
                    raise UsageError(f"{reason}; give one of them another username")

    def made(self) -> list[Login]:
        """Those whose passwords the judge made, also for a reset or an added team."""
        return list(self._made.values())

    def made_now(self) -> list[Login]:
        """Those that were made at this start."""
        return [login for key, login in self._made.items() if key in self._new]

    def save_password(self, login: Login, hashed: str, is_made: bool, by: str) -> Callable[[], None]:
        """Call it within `writing`, and after that, what it gives. `by` is the username of the jury's member."""
        account, member = login.account, self._keys.get(by.casefold(), "")
        key = self._keys.get(account.username.casefold()) or self._store.keys([(account.username, account.person)])[0]
        sharing = [each for each in self._contests if each is self or each._follows(self, key, member)]
        for each in sharing:
            self._store.set_password_hash(key, each._state.assignment.id, hashed)
        if is_made:
            self._file.add({_name_in_file(key, hashed): login.password})

        def take_effect() -> None:
            for each in sharing:
                each._change(key, login, hashed, is_made)

        return take_effect

    def made_elsewhere(self, account: Account) -> tuple[Login, Callable[[], None]] | None:
        """The login that the judge made for this team in another contest here, and what makes it hold in this one."""
        for other in self._contests:
            key = other._keys.get(account.username.casefold(), "")
            if key in other._made and other._account(key).person == account.person:
                login = Login(account, other._made[key].password)
                return login, partial(self._change, key, login, other._hashes.get(key), is_made=True)
        return None

    def _follows(self, other: "Logins", key: str, member: str) -> bool:
        """Whether a reset in the other contest holds here. One in this contest's files yields only to its own jury."""
        if key not in self._written:
            return key in self._logins
        is_own_jury = member in self._logins and self._logins[member].account.is_jury
        return is_own_jury and all(self._password(each) == other._password(each) for each in (key, member))

    def _change(self, key: str, login: Login, hashed: str | None, is_made: bool) -> None:
        account = self._logins.get(key, login).account
        if hashed:
            self._hashes[key] = hashed
        self._logins[key] = Login(account, "" if hashed else login.password)
        self._keys[account.username.casefold()] = key
        self._made.pop(key, None)
        if is_made:
            self._made[key] = Login(account, login.password)

    def accounts(self) -> list[Account]:
        return list(map(self._account, list(self._logins)))

    def account(self, username: str) -> Account | None:
        key = self._keys.get(username.strip().casefold())
        return self._account(key) if key else None

    def check(self, username: str, password: str) -> Account | None:
        if not (key := self._keys.get(username.strip().casefold())):
            return None
        given = _keyed_digest(self._secret, password)
        if not (stored := self._hashes.get(key)):
            is_right = hmac.compare_digest(given, _keyed_digest(self._secret, self._logins[key].password))
            return self._account(key) if is_right else None
        if not hmac.compare_digest(given, self._matched.get(stored, "")):
            _, log_n, r, p, salt, _ = stored.split("$")
            if not hmac.compare_digest(stored, _scrypt(password, int(log_n), int(r), int(p), salt)):
                return None
            self._matched[stored] = given
        return self._account(key)

    def start_session(self, account: Account, token: str = "") -> str:
        """With a `token`, that session goes on under the account's new password."""
        self.end_session(token)
        token, key = token or secrets.token_urlsafe(32), self._keys[account.username.casefold()]
        session = key, self._proof(token, key), time.time() + _SESSION_S
        with self._state.writing():
            own = [digest for digest, (owner, _, _) in list(self._sessions.items()) if owner == key]
            for digest in (oldest := own[: 1 - _MAX_SESSIONS]):
                self._store.remove_session(digest)
            self._store.add_session(_keyed_digest(token, "session"), *session)
        for digest in oldest:
            self._sessions.pop(digest, None)
        self._sessions[_keyed_digest(token, "session")] = session
        return token

    def session(self, token: str) -> Account | None:
        key, proof, expires = self._sessions.get(_keyed_digest(token, "session"), ("", "", 0.0))
        is_valid = key in self._logins and time.time() < expires
        return self._account(key) if is_valid and hmac.compare_digest(proof, self._proof(token, key)) else None

    def end_session(self, token: str) -> None:
        if self._sessions.pop(digest := _keyed_digest(token, "session"), None):
            with self._state.writing():
                self._store.remove_session(digest)

    def _account(self, key: str) -> Account:
        """`grade` may have found since that its person is one with another."""
        account = self._logins[key].account
        return replace(account, person=self._state.contest.person(account.person))

    def _proof(self, token: str, key: str) -> str:
        """Ties a session to the password, so that it ends when that changes. Without the token it tells nothing."""
        return _keyed_digest(token, f"password {self._password(key)}")

    def _password(self, key: str) -> str | None:
        """Or its hash. None if this contest lacks the account."""
        return self._hashes.get(key) or (self._logins[key].password if key in self._logins else None)


def new_password() -> str:
    """59 bits, as in k7mp-x2ad-qr9w."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def _name_in_file(key: str, hashed: str) -> str:
    """With the hash's salt, so that a password is shown only while the database holds that very hash."""
    *_, salt, _ = hashed.split("$")
    return f"{key} {salt}"


class _PasswordFile:
    """The passwords that the judge made, so that a restart prints the same slips. Another database's are replaced."""

    def __init__(self, path: Path, database_id: str) -> None:
        self._path, self._database_id = path, database_id
        self.passwords: dict[str, str] = {}
        if not path.exists():
            return
        file = open_file(path)
        fields = Fields.of(file, file.data)
        if fields.get("format") != _FORMAT:
            file.fail(
                ("format",), f"this judge reads format {_FORMAT}; upgrade it, or delete the file for new passwords"
            )
        if (fields.get("database") or "") == database_id:
            known = fields.get("passwords", kind=dict[str, str]) or {}
            self.passwords = {key.casefold(): password for key, password in known.items()}

    def add(self, new: dict[str, str]) -> None:
        passwords, temporary = self.passwords | new, self._path.with_suffix(".tmp")
        lines = (f"  {json.dumps(name)}: {json.dumps(password)}\n" for name, password in passwords.items())
        try:
            with open(temporary, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(f"format: {_FORMAT}\ndatabase: {json.dumps(self._database_id)}\npasswords:\n")
                file.writelines(lines)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(self._path)
        except OSError as error:
            raise UsageError(f"{self._path}: {error.strerror}; name a database in another folder with --db") from None
        self.passwords = passwords
