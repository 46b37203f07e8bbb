"""Landlock can only allow, so a secret beneath an allowed folder is hidden by allowing everything around it."""

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple


class View(NamedTuple):
    readable: tuple[str, ...]
    listable: tuple[str, ...]


def view_around(allowed: Iterable[str], secrets: Collection[str]) -> View:
    """`secrets` are real paths. What is allowed by name stays allowed inside a secret, as a runtime in a home is."""
    paths = set(allowed)
    own = {path for path in paths if f"{path}/".startswith("/proc/self/")}  # here they would lead to the judge's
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
