"""Makes passwords for the accounts that have none, and keeps them in a file beside the database."""

import json
import os
import secrets
from collections.abc import Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.importers.contest_values import Fields, open_file
from judge.model.contest import Login

_FORMAT = "1"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on paper


def new_password() -> str:
    """59 bits, as in k7mp-x2ad-qr9w."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def passwords_path(db: Path) -> Path:
    return db.with_name(f"{db.name}-passwords.yaml")


def with_made_passwords(logins: Sequence[Login], path: Path) -> list[Login]:
    """Gives each its password from the file, so that a restart can print the same slips. New ones are added to it."""
    known: dict[str, str] = {}
    if path.exists():
        file = open_file(path)
        fields = Fields.of(file, file.data)
        if fields.get("format") != _FORMAT:
            file.fail(
                ("format",), f"this judge reads format {_FORMAT}; upgrade it, or delete the file for new passwords"
            )
        known = fields.get("passwords", kind=dict[str, str]) or {}
    if new := {account.username: new_password() for account, _ in logins if not known.get(account.username)}:
        _save(path, known := known | new)
    return [Login(account, known[account.username]) for account, _ in logins]


def _save(path: Path, passwords: dict[str, str]) -> None:
    lines = (f"  {json.dumps(name)}: {json.dumps(password)}\n" for name, password in passwords.items())
    temporary = path.with_suffix(".tmp")
    try:
        with open(temporary, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines([f"format: {_FORMAT}\npasswords:\n", *lines])
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}; name a database in another folder with --db") from None
