"""Finds the problem that a user means, and reads it."""

import hashlib
import os
import weakref
from pathlib import Path

from msgspec.structs import replace

from checkers.standard import STANDARD
from judge import text
from judge.bundle import bundled_root
from judge.cache.cache import Cache
from judge.cache.eviction import Lease
from judge.errors import UsageError, suggestion
from judge.formats.detect import holds_tests, is_bare_problem, is_package, is_unsupported, read_package
from judge.formats.folder import Folder
from judge.formats.foreign import DATA_FOLDERS
from judge.formats.native import package as native
from judge.languages.catalog import Catalog
from judge.languages.sources import is_ignored_name
from judge.model.package import Package
from judge.model.problem import MIB, Checker

_MAX_ZIP_BYTES = 4096 * MIB
_MAX_ZIP_ENTRIES = 50_000


def nameable() -> dict[str, Path]:
    """The problems under ./problems, then the bundled ones with other names."""
    found: dict[str, Path] = {}
    for top in (Path("problems"), bundled_root() / "problems"):
        for path in _subfolders(top):
            if is_package(path):
                found.setdefault(path.name, path)
    return found


def members(name: str) -> list[str]:
    """The problems in a folder of problems, or else just the one that is named."""
    path = _find(name)
    if not path.is_dir() or is_package(path) or is_unsupported(path):
        return [name]
    if (path / "contest.xml").exists() and (path / "problems").is_dir():  # a contest from Polygon
        path /= "problems"
    if holds_tests(path) and not any(map(is_package, _subfolders(path))):
        return [name]
    found = [each for each in _subfolders(path) if is_package(each) or is_bare_problem(each)]
    found += [each for each in _children(path) if each.suffix.lower() == ".zip"]
    if len(found) == 1 and found[0].name in DATA_FOLDERS:
        return [name]
    return sorted(map(str, found), key=text.natural_key) or [name]


def load(name: str, catalog: Catalog, cache: Cache, statement_language: str = "") -> Package:
    found = path = _find(name)
    archive = lease = None
    if not path.is_dir():
        archive, lease = _unpack(path, cache)
        path = _only_problem(archive)
    inner = [each.name for each in _subfolders(path) if is_package(each)] if not is_package(path) else []
    if inner and not (len(inner) == 1 and inner[0] in DATA_FOLDERS):
        raise UsageError(f"{name}: is a folder of problems; name one of them, such as {inner[0]}")
    package = read_package(Folder(path, name, catalog.extensions, archive), catalog)
    package = replace(package, path=os.path.realpath(found), statement_language=statement_language)
    if lease:  # the unpacked files stay in the cache for as long as the caller has the package
        weakref.finalize(package, lambda _: None, lease)
    return package


def load_checker(path: Path, like: Checker, catalog: Catalog) -> Checker:
    """Reads the checker of `audit --against`: a standard comparison's name, or a file with the protocol of `like`."""
    if not path.exists() and str(path) in STANDARD:
        return Checker(str(path))
    if not path.exists():
        raise UsageError(f"{path}: no such checker; give its file, or one of {', '.join(STANDARD)}")
    path = path.resolve()
    source = Folder(path.parent, str(path), catalog.extensions).tool(path, native.NEVER_IMPORTED)
    return native.custom_checker(source, like.name if like.source and like.name != "python" else None)


def _find(name: str) -> Path:
    path = Path(name)
    if name and is_package(path):
        return path
    named = nameable()
    if name in named:  # a folder of one's own work may share a problem's name
        return named[name]
    for candidate in (path, Path("problems", name), Path("problems", f"{name}.zip")):
        if name and os.path.exists(candidate):
            return candidate
    raise UsageError(f"{name}: no folder, zip or problem has this name; {suggestion(name, named)}")


def _subfolders(top: Path) -> list[Path]:
    return list(filter(os.path.isdir, _children(top)))


def _children(top: Path) -> list[Path]:
    try:
        return sorted(path for path in top.iterdir() if not is_ignored_name(path.name))
    except OSError:
        return []


def _unpack(path: Path, cache: Cache) -> tuple[Path, Lease]:
    import zipfile

    from judge.archives import UnpackBudget, unpack

    if path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        raise UsageError(f"{path}: not a problem, which is a folder or a zip; the problem comes before the source")
    try:
        with path.open("rb") as file:
            key = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    lease = cache.lease([unpacked := cache.path("packages", key)])
    if not os.path.exists(unpacked):
        with cache.staging("packages", key) as folder:
            unpack(path, folder, UnpackBudget(_MAX_ZIP_BYTES, _MAX_ZIP_ENTRIES), str(path))
    return Path(unpacked), lease


def _only_problem(top: Path) -> Path:
    """A zip often wraps its problem in a folder, or keeps it under problems/."""
    while not is_package(top):
        inner = [path for path in _subfolders(top) if not path.is_symlink()]
        inner = [path for path in inner if path.name == "problems"] or inner
        only_wraps = len(_children(top)) == 1 or any(path.name == "problems" or is_package(path) for path in inner)
        if len(inner) != 1 or not only_wraps:
            break
        top = inner[0]
    return top
