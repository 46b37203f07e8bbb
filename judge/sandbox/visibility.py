"""Hides secret paths from a program.

Landlock has no deny rule. To allow /a but hide /a/secret, we allow every other entry of /a.
"""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple


class View(NamedTuple):
    readable: tuple[str, ...]
    listable: tuple[str, ...]


def view_hiding(allowed: Iterable[str], secrets: Collection[str]) -> View:
    """The paths to allow so that `secrets`, which are real paths, stay hidden.

    An allowed path inside a secret stays allowed, such as an interpreter installed in the user's home.
    """
    paths = set(allowed)
    own = {path for path in paths if f"{path}/".startswith("/proc/self/")}  # not resolved: "self" is the judge here
    readable, listable = sorted(own), []
    pending = sorted({os.path.realpath(path) for path in paths - own})
    while pending:
        path = pending.pop()
        if path in secrets or not os.path.exists(path):
            continue
        prefix = path.rstrip("/") + "/"
        if not any(secret.startswith(prefix) for secret in secrets):
            readable.append(path)
        elif os.access(path, os.R_OK):
            listable.append(path)  # imports list a folder before they open a file in it
            with os.scandir(path) as entries:
                pending += [entry.path for entry in entries if not entry.is_symlink()]
    return View(tuple(readable), tuple(listable))
