"""Accounts, passwords and login sessions.

The database holds no password. One from a file is checked against that file, and one that the jury has set, against
its scrypt hash. The jury's wins.
"""

import hashlib
import hmac
import secrets
import time
import unicodedata
from collections.abc import Iterable, Sequence

from judge.live.ledger import Ledger
from judge.model.contest import Account, Login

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


class Logins:
    """A username is matched without regard to case, since a phone capitalises it."""

    def __init__(self, ledger: Ledger, from_files: Iterable[Login], made: Sequence[Login]) -> None:
        self._ledger = ledger
        self._from_files = {login.account.username.casefold(): login for login in (*from_files, *made)}
        self._hashes = ledger.journal.password_hashes()  # by the username in lower case
        self._made = {key: login for login in made if (key := login.account.username.casefold()) not in self._hashes}
        self._sessions = ledger.journal.sessions()
        # A password that has matched its hash is remembered by a digest, so that each API call need not run scrypt.
        self._key = secrets.token_hex(32)
        self._matched: dict[str, str] = {}

    def made(self) -> list[Login]:
        """Those whose passwords the judge made. One from a reset or an added team is known only until a restart."""
        return list(self._made.values())

    def changed(self, login: Login, hashed: str, is_made: bool) -> None:
        """Call it once the hash is saved."""
        key = login.account.username.casefold()
        self._hashes[key] = hashed
        self._made.pop(key, None)
        if is_made:
            self._made[key] = login

    def accounts(self) -> list[Account]:
        with self._ledger.lock:
            names = dict.fromkeys([*self._from_files, *map(str.casefold, self._ledger.contest.added_teams)])
        return list(filter(None, map(self.account, names)))

    def account(self, username: str) -> Account | None:
        key = username.strip().casefold()
        with self._ledger.lock:
            for name, team in self._ledger.contest.added_teams.items():
                if name.casefold() == key:
                    return Account(name, team.name, "team", team.id)
        return self._from_files[key].account if key in self._from_files else None

    def check(self, username: str, password: str) -> Account | None:
        if not (account := self.account(username)):
            return None
        key, given = account.username.casefold(), _keyed_digest(self._key, password)
        if not (stored := self._hashes.get(key)):
            wanted = self._from_files[key].password if key in self._from_files else ""
            return account if wanted and hmac.compare_digest(given, _keyed_digest(self._key, wanted)) else None
        if not hmac.compare_digest(given, self._matched.get(stored, "")):
            _, log_n, r, p, salt, _ = stored.split("$")
            if not hmac.compare_digest(stored, _scrypt(password, int(log_n), int(r), int(p), salt)):
                return None
            self._matched[stored] = given
        return account

    def start_session(self, account: Account) -> str:
        token, store = secrets.token_urlsafe(32), self._ledger.journal
        session = account.username, self._proof(token, account), time.time() + _SESSION_S
        with self._ledger.writing():
            own = [key for key, (username, _, _) in list(self._sessions.items()) if username == account.username]
            for key in (oldest := own[: 1 - _MAX_SESSIONS]):
                store.remove_session(key)
            store.add_session(_keyed_digest(token, "session"), *session)
        for key in oldest:
            self._sessions.pop(key, None)
        self._sessions[_keyed_digest(token, "session")] = session
        return token

    def session(self, token: str) -> Account | None:
        username, proof, expires = self._sessions.get(_keyed_digest(token, "session"), ("", "", 0.0))
        account = self.account(username) if time.time() < expires else None
        return account if account and hmac.compare_digest(proof, self._proof(token, account)) else None

    def end_session(self, token: str) -> None:
        if self._sessions.pop(key := _keyed_digest(token, "session"), None):
            with self._ledger.writing():
                self._ledger.journal.remove_session(key)

    def _proof(self, token: str, account: Account) -> str:
        """Ties a session to the password, so that it ends when that changes. Without the token it tells nothing."""
        key = account.username.casefold()
        return _keyed_digest(token, f"password {self._hashes.get(key) or self._from_files[key].password}")
