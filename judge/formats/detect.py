"""Tells which format a folder is in. Each reader is imported only when it is needed."""

import os
from pathlib import Path

from judge.formats import native
from judge.formats.folder import Folder
from judge.languages.catalog import Catalog
from judge.model.package import Package

_SETTINGS = ("problem.yaml", "problem.yml")
_HYDRO_CONFIGS = ("config.yaml", "config.yml")
_MARKERS = {*_SETTINGS, *_HYDRO_CONFIGS, "problem.xml", "domjudge-problem.ini"}
_PARTS_OF_ONE_PROBLEM = ("in", "out", "ans", "input", "output", "answer", "sample", "secret", "public", "hidden",
                         "private", "test", "data", "testdata", "example", "expected")  # fmt: skip


def is_package(path: Path) -> bool:
    """Whether it says that it is a problem, as a bare folder of tests does not."""
    return not _MARKERS.isdisjoint(_names(path)) or (path / "data/secret").is_dir()


def is_bare_problem(path: Path) -> bool:
    """Whether a folder among others holds the tests of a problem of its own."""
    if path.name.lower().removesuffix("s") in _PARTS_OF_ONE_PROBLEM or path.name.lower() == "ans":
        return False
    return any(name.endswith(".in") or name.startswith("input") for name in _names(path))


def read_package(folder: Folder, catalog: Catalog) -> Package:
    settings = folder.find(*_SETTINGS)
    file = folder.yaml(settings) if settings else None
    keys = set(file.data) if file and isinstance(file.data, dict) else set()
    is_ours = "testdata" in keys or "format" in keys
    if folder.find("problem.xml") and not is_ours:
        from judge.formats.polygon import package as polygon

        return polygon.read(folder)
    has_data = (folder.path / "data").is_dir() and not folder.find("testdata")
    has_kattis_data = has_data and (
        file or any((folder.path / "data" / part).is_dir() for part in ("secret", "sample"))
    )
    if not is_ours and ("problem_format_version" in keys or has_kattis_data or folder.find("domjudge-problem.ini")):
        from judge.formats.kattis import package as kattis

        return kattis.read(folder, file, catalog)
    if file and (is_ours or keys.isdisjoint(("pid", "owner", "tag", "nSubmit"))):  # Hydro exports a problem.yaml too
        return native.read(folder, file, catalog)
    from judge.formats.flat import package as flat

    return flat.read(folder, file)


def _names(path: Path) -> list[str]:
    try:
        return [name.lower() for name in os.listdir(path)]
    except OSError:
        return []
