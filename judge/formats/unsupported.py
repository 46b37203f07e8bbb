"""Recognises the packages of judges whose formats cannot be read."""

import re
from pathlib import Path

from judge.formats.folder import Folder

_SYSTEMS = {
    "init.yml": "DMOJ",
    "task.toml": "task-maker's TOML format",
    "info.toml": "Library Checker",
    "problem.conf": "UOJ",
    "data.yml": "SYZOJ",
    "config.ini": "Vijos",
}
UNSUPPORTED_MARKERS = frozenset(_SYSTEMS) - {"config.ini"}  # too common a name to mark a package by itself
READABLE = "judge reads Kattis, DOMjudge, Polygon, CMS, Hydro and Luogu packages, and its own (see `judge new`)"
_PISEK_SECTION = r"(?m)^\s*\[(task|tests)\]"
_SETTINGS = r"(?i)config|(config|problem|task|settings|limits|subtasks)\.(json|toml|ya?ml|xml|ini|cfg|conf|properties)"
_GENERATOR = r"(?i)(test_?)?gen(erators?|erate|eratore)?([-_\d].*)?"
_BARE_REMEDY = (
    "if the tests here are all of them, move it away, or add a problem.yaml with `testdata: .` and the limits"
)


def refuse_unsupported(folder: Folder, top: Path) -> None:
    """Judging only the tests of such a package would ignore its limits, its checker and its scoring."""
    for name, system in _SYSTEMS.items():
        if path := folder.find(name, within=top):
            folder.fail(path, f"this is a package for {system}, which is not supported; {READABLE}")
    config = folder.find("config", within=top)
    if config and config.is_file() and re.search(_PISEK_SECTION, folder.text(config)):
        folder.fail(config, f"this is a package for pisek, which is not supported; {READABLE}")


def require_bare(folder: Folder) -> None:
    """The tests that lie beside a generator, or beside an unknown judge's settings, are often only the samples."""
    for path in folder.entries():
        if path.is_file() and re.fullmatch(_SETTINGS, path.name):
            reason = "looks like another judge's settings, so the limits, the checker and the tests may be unknown"
            folder.fail(path, f"{reason}; {_BARE_REMEDY}")
        programs = folder.entries(path) if path.is_dir() else [path]
        is_program = any(folder.is_code(each) or each.suffix == ".sh" for each in programs)
        if is_program and re.fullmatch(_GENERATOR, path.stem):
            folder.fail(path, f"looks like a generator, so some tests may not be made yet; {_BARE_REMEDY}")
