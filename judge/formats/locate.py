"""Finds the problem that a user means, and reads it."""

import hashlib
import os
from pathlib import Path

from checkers.standard import STANDARD
from judge import text
from judge.cache import Cache
from judge.errors import UsageError, suggestion
from judge.formats import native
from judge.formats.folder import Folder
from judge.languages.catalog import Catalog
from judge.languages.sources import is_litter
from judge.model.package import Package
from judge.model.problem import MIB, Checker

_MOST_ZIP_BYTES = 4096 * MIB
_MOST_ZIP_ENTRIES = 50_000
_SETTINGS = ("problem.yaml", "problem.yml")


def bundled_root() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parent


def nameable() -> dict[str, Path]:
    """Those under ./problems, then the bundled ones that they do not shadow."""
    found: dict[str, Path] = {}
    for top in (Path("problems"), bundled_root() / "problems"):
        for path in _subfolders(top):
            if _holds_settings(path):
                found.setdefault(path.name, path)
    return found


def members(name: str) -> list[str]:
    """The problems in a folder of problems, or else just the one that is named."""
    path = _find(name)
    if not path.is_dir() or _holds_settings(path):
        return [name]
    found = [*filter(_holds_settings, _subfolders(path)), *(each for each in path.iterdir() if each.suffix == ".zip")]
    return sorted(map(str, found), key=text.natural_key) or [name]


def load(name: str, catalog: Catalog, cache: Cache) -> Package:
    path, archive = _find(name), None
    if not path.is_dir():
        archive = _unpacked(path, cache)
        path = _only_problem(archive)
    folder = Folder(path, name, catalog.extensions, archive)
    settings = folder.find(*_SETTINGS)
    if not settings:
        raise UsageError(f"{name}: not a problem, since it holds no problem.yaml")
    return native.read(folder, folder.yaml(settings), catalog)


def load_checker(path: Path, like: Checker, catalog: Catalog) -> Checker:
    """A checker's file, or a standard comparison's name, to set against a problem's own."""
    if not path.exists() and str(path) in STANDARD:
        return Checker(str(path))
    if not path.exists():
        raise UsageError(f"{path}: no such checker; give its file, or one of {', '.join(STANDARD)}")
    path = path.resolve()
    source = Folder(path.parent, str(path), catalog.extensions).program_with_imports(path, native.NEVER_IMPORTED)
    return Checker("python", source)


def _find(name: str) -> Path:
    path = Path(name)
    if name and _holds_settings(path):
        return path
    named = nameable()
    if name in named:  # a folder of one's own work may share a problem's name
        return named[name]
    for candidate in (path, Path("problems", name), Path("problems", f"{name}.zip")):
        if name and os.path.exists(candidate):
            return candidate
    raise UsageError(f"{name}: no folder, zip or problem has this name; {suggestion(name, named)}")


def _subfolders(top: Path) -> list[Path]:
    try:
        return sorted(path for path in top.iterdir() if not is_litter(path.name) and os.path.isdir(path))
    except OSError:
        return []


def _holds_settings(folder: Path) -> bool:
    try:
        return any(name.lower() in _SETTINGS for name in os.listdir(folder))
    except OSError:
        return False


def _unpacked(path: Path, cache: Cache) -> Path:
    import zipfile

    from judge.archives import Allowance, unpack

    if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        raise UsageError(f"{path}: not a problem, which is a folder or a zip; the problem comes before the source")
    try:
        with path.open("rb") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if not cache.path("packages", key).exists():
        with cache.staging("packages", key) as folder:
            unpack(path, folder, Allowance(_MOST_ZIP_BYTES, _MOST_ZIP_ENTRIES), str(path))
    return cache.path("packages", key)


def _only_problem(top: Path) -> Path:
    """A zip often wraps its problem in a folder, or keeps it under problems/."""
    while not _holds_settings(top):
        inner = [path for path in _subfolders(top) if not path.is_symlink()]
        inner = [path for path in inner if path.name == "problems"] or inner
        if len(inner) != 1:
            break
        top = inner[0]
    return top
