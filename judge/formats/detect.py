"""Detects a problem folder's format. Each format's reader is imported only when it is needed."""

import os
import re
from collections.abc import Collection
from itertools import filterfalse
from pathlib import Path

from msgspec.structs import replace

from judge.formats.folder import Folder, intended_name
from judge.formats.foreign import DATA_FOLDERS
from judge.formats.native import package as native
from judge.formats.unsupported import UNSUPPORTED_MARKERS, refuse_unsupported
from judge.languages.catalog import Catalog
from judge.languages.sources import is_ignored_name
from judge.model.package import Package

_SETTINGS = ("problem.yaml", "problem.yml")
_HYDRO_CONFIGS = ("config.yaml", "config.yml")
CMS_SETTINGS = ("task.yaml.orig", "task.yaml")
_MARKERS = {*_SETTINGS, *CMS_SETTINGS, *_HYDRO_CONFIGS, "problem.xml", "domjudge-problem.ini"}
_TEST_FOLDER_NAME = (
    r"(?i)((in|out|ans|input|output|answer|expected|sample|example|secret|public|hidden|private|(pre)?test|case|data"
    r"|subtask|group|batch)s?[-_ ]?)+\d*"
)
_MAX_TEST_DEPTH = 3


def is_package(path: Path) -> bool:
    """Whether the folder has a problem's settings file or data/secret. A bare folder of tests has neither."""
    return _holds_any(path, _MARKERS) or (path / "data/secret").is_dir()


def is_unsupported(path: Path) -> bool:
    """Whether the folder is a package that `read_package` will refuse by the name of its judge."""
    return _holds_any(path, UNSUPPORTED_MARKERS)


def is_bare_problem(path: Path) -> bool:
    """Whether a subfolder is a problem of its own: it holds tests, and is not named like `tests` or `subtask1`."""
    if re.fullmatch(_TEST_FOLDER_NAME, path.name):
        return False
    return is_unsupported(path) or holds_tests(path, _MAX_TEST_DEPTH)


def holds_tests(path: Path, levels: int = 1, prefix: str = "") -> bool:
    """Whether there is an input or an answer file at most `levels` deep."""
    from judge.formats.flat.naming import classify_file

    for name in filterfalse(is_ignored_name, _names(path)):
        if os.path.isdir(path / name):
            if levels > 1 and holds_tests(path / name, levels - 1, f"{prefix}{name}/"):
                return True
        elif name != "a.out" and (found := classify_file(prefix + name)) and found.role != "unmarked":
            return True
    return False


def read_package(folder: Folder, catalog: Catalog) -> Package:
    package = _read(folder, catalog)
    folders = (*package.folders, *sorted(map(str, folder.linked)))
    return replace(package, notes=(*package.notes, *folder.notes()), folders=folders)


def _read(folder: Folder, catalog: Catalog) -> Package:
    settings = folder.find(*_SETTINGS)
    file = folder.yaml(settings) if settings else None
    keys = set(file.data) if file and isinstance(file.data, dict) else set()
    is_native = not keys.isdisjoint(("testdata", "format", "unit_tests"))
    if (descriptor := folder.find("problem.xml")) and not is_native:
        from judge.formats.polygon import package as polygon

        return polygon.read(folder, descriptor)
    if not file and (task := folder.find(*CMS_SETTINGS)):
        from judge.formats.cms import package as cms

        refuse_unsupported(folder, folder.path)
        return cms.read(folder, task, catalog)
    has_hydro_config = any(_holds_any(folder.path / each, _HYDRO_CONFIGS) for each in ("", *DATA_FOLDERS))
    is_hydro_export = not keys.isdisjoint(("pid", "owner", "tag", "nSubmit")) or ("title" in keys and has_hydro_config)
    data = folder.path / "data"
    has_data = data.is_dir() and not folder.find("testdata")
    has_parts = any((data / part).is_dir() for part in ("secret", "sample"))
    has_kattis_data = has_data and (has_parts or (file and not is_hydro_export))
    if not is_native and ("problem_format_version" in keys or has_kattis_data or folder.find("domjudge-problem.ini")):
        from judge.formats.kattis import package as kattis

        return kattis.read(folder, file, catalog)
    if file and (is_native or not is_hydro_export):
        return native.read(folder, file, catalog)
    if not (file or has_hydro_config):
        refuse_unsupported(folder, folder.path)
    from judge.formats.flat import package as flat

    return flat.read(folder, file)


def _holds_any(path: Path, names: Collection[str]) -> bool:
    return any(intended_name(name).lower() in names for name in _names(path))


def _names(path: Path) -> list[str]:
    try:
        return os.listdir(path)
    except OSError:
        return []
