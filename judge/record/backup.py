"""A whole copy of a database, even of one that is being served."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.record.database import Database, files_of, passwords_path


@contextlib.contextmanager
def snapshot(db: Path, folder: Path) -> Iterator[Path]:
    """A temporary copy in `folder`, in the database's own format, which only its owner can read."""
    descriptor, name = tempfile.mkstemp(prefix=".judge-", suffix=".tmp", dir=folder)
    os.close(descriptor)
    try:
        with Database(db, writable=False, warn=None) as database:
            database.copy_to(Path(name))
        yield Path(name)
    finally:
        Path(name).unlink(missing_ok=True)


def back_up(db: Path, copy: Path) -> list[Path]:
    """Gives the files that it wrote: the copy, and the passwords that the judge has made. It replaces no file."""
    passwords = passwords_path(db)
    written = [copy, passwords_path(copy)] if passwords.exists() else [copy]
    if taken := [path for path in (copy, *files_of(copy)) if os.path.lexists(path)]:
        raise UsageError(f"{taken[0]}: exists, and a backup replaces nothing; name a new file")
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with snapshot(db, copy.parent) as temporary:
            temporary.rename(copy)
        for path in written[1:]:
            with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(passwords.read_bytes())
    except OSError as error:
        raise UsageError(f"{copy}: {error.strerror}; name another place") from None
    return written
