"""Recognises the packages of judges whose formats cannot be read."""

from pathlib import Path

from judge.formats.folder import Folder

_SYSTEMS = {
    "init.yml": "DMOJ",
    "task.yaml": "CMS",
    "info.toml": "Library Checker",
    "problem.conf": "UOJ",
    "data.yml": "SYZOJ",
    "config.ini": "Vijos",
}
UNSUPPORTED_MARKERS = frozenset(_SYSTEMS) - {"config.ini"}  # too common a name to mark a package by itself


def refuse_unsupported(folder: Folder, top: Path) -> None:
    """Judging only the tests of such a package would ignore its limits, its checker and its scoring."""
    for name, system in _SYSTEMS.items():
        if path := folder.find(name, within=top):
            readable = "Kattis, DOMjudge, Polygon, Hydro and Luogu packages, and its own (see `judge new`)"
            folder.fail(path, f"this is a package for {system}, which is not supported; judge reads {readable}")
