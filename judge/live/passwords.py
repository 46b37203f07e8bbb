"""Makes passwords for the accounts that have none, and keeps them in a file beside the database."""

import json
import os
import secrets
from collections.abc import Collection
from pathlib import Path

from judge.contest.files.values import Fields, open_file
from judge.errors import UsageError

_FORMAT = "1"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that looks like another on paper


def new_password() -> str:
    """59 bits, as in k7mp-x2ad-qr9w."""
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))


def made_passwords(keys: Collection[str], path: Path, database_id: str) -> tuple[dict[str, str], set[str]]:
    """Each account's password by its key, and the keys of those that are new.

    They are kept in the file, so that a restart can print the same slips. One that another database left is replaced.
    """
    known: dict[str, str] = {}
    if path.exists():
        file = open_file(path)
        fields = Fields.of(file, file.data)
        if fields.get("format") != _FORMAT:
            file.fail(
                ("format",), f"this judge reads format {_FORMAT}; upgrade it, or delete the file for new passwords"
            )
        if (fields.get("database") or "") == database_id:
            known = {key.casefold(): word for key, word in (fields.get("passwords", kind=dict[str, str]) or {}).items()}
    if new := {key: new_password() for key in keys if not known.get(key)}:
        _save(path, database_id, known := known | new)
    return known, set(new)


def _save(path: Path, database_id: str, passwords: dict[str, str]) -> None:
    lines = (f"  {json.dumps(name)}: {json.dumps(password)}\n" for name, password in passwords.items())
    temporary = path.with_suffix(".tmp")
    try:
        with open(temporary, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines([f"format: {_FORMAT}\ndatabase: {json.dumps(database_id)}\npasswords:\n", *lines])
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}; name a database in another folder with --db") from None
