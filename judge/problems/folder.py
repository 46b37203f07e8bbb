"""A problem's folder, which no path or link may lead out of."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.languages.catalog import SCRIPT_NAMES, extension
from judge.languages.sources import files_under, is_inside, is_litter, read_files
from judge.languages.testlib import TESTLIB, wants_testlib
from judge.model.problem import MIB, SCRIPTS, Source
from judge.yamlfile import YamlFile

_MOST_ENTRIES = 200_000
_MOST_DEPTH = 30
_MOST_PROGRAM_BYTES = 64 * MIB
_MOST_TEXT_BYTES = 4 * MIB


class Folder:
    def __init__(self, path: Path, location: str, extensions: Collection[str], archive: Path | None = None) -> None:
        """`location` is how the user named it, and `archive` is where its zip was unpacked, if it came in one."""
        self.path = Path(os.path.realpath(path))
        self.location = location
        self.archive = archive
        self.name = Path(location).stem if self.path == archive else Path(os.path.abspath(path)).name
        self.roots = [self.path]
        self._extensions = extensions

    def shown(self, path: Path | str) -> str:
        if self.archive:
            return os.path.join(self.location, os.path.relpath(path, self.archive))
        return os.path.relpath(path) if is_inside(path, os.getcwd()) else str(path)

    def inside(self, path: Path) -> Path:
        """For a path that is needed: it must exist, and within the problem."""
        if not any(is_inside(path, root) for root in self.roots):
            raise UsageError(f"{self.shown(path.parent)}/{path.name}: leads outside the problem; put a copy there")
        if not os.path.exists(path):
            raise UsageError(f"{self.shown(path)}: no such file, or a link to nothing")
        if not (path.is_file() or path.is_dir()):
            raise UsageError(f"{self.shown(path)}: not a regular file")
        return path

    def entries(self, folder: Path | None = None) -> list[Path]:
        folder = folder or self.path
        if not os.path.isdir(folder):
            return []
        try:
            names = [name for name in os.listdir(self.inside(folder)) if not is_litter(name)]
        except OSError as error:
            raise UsageError(f"{self.shown(folder)}: {error.strerror}") from None
        return [folder / name for name in sorted(names, key=text.natural_key)]

    def find(self, *names: str, within: Path | None = None) -> Path | None:
        """The first of `names` that is there, in any case of letters."""
        present = {path.name.lower(): path for path in self.entries(within)}
        return next((self.inside(present[name]) for name in names if name in present), None)

    def walk(self, top: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every entry but folders, with its relative path. Pass one through `file` before using it."""
        pending: list[tuple[str, str, tuple[str, ...]]] = [(str(self.inside(top)), "", ())]
        seen = 0
        while pending:
            folder, prefix, ancestors = pending.pop()
            if (real := os.path.realpath(folder)) in ancestors:
                continue
            try:
                entries = [entry for entry in os.scandir(folder) if not is_litter(entry.name)]
            except OSError as error:
                raise UsageError(f"{self.shown(folder)}: {error.strerror}") from None
            seen += len(entries)
            if seen > _MOST_ENTRIES or len(ancestors) > _MOST_DEPTH:
                limit = f"{_MOST_ENTRIES:,} entries or {_MOST_DEPTH} levels"
                raise UsageError(f"{self.shown(top)}: has more than {limit}, the limit")
            for entry in entries:
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                    pending.append((str(self.inside(Path(entry))), f"{prefix}{entry.name}/", (*ancestors, real)))
                else:
                    yield prefix + entry.name, entry

    def file(self, entry: os.DirEntry[str]) -> str:
        return entry.path if entry.is_file(follow_symlinks=False) else str(self.inside(Path(entry)))

    def yaml(self, path: Path) -> YamlFile:
        return YamlFile(self.inside(path), self.shown(path))

    def text(self, path: Path) -> str:
        ((_, content),) = read_files(self.shown(path), {path.name: self.inside(path)}, _MOST_TEXT_BYTES)
        return text.decode(content)

    def is_code(self, path: Path) -> bool:
        return extension(path.name) in self._extensions

    def program(self, path: Path) -> Source:
        """A file or a folder, on its own."""
        files = {path.name: self.inside(path)}
        if path.is_dir():
            files = {name: Path(self.file(entry)) for name, entry in self.walk(path) if os.path.exists(entry)}
        return self._source(path, files)

    def tool(self, path: Path, never: Collection[str] = ()) -> Source:
        """One of the problem's own programs, which may be a folder with a `build` or a `run` script."""
        source = self.program_with_imports(path, never)
        if path.suffix == ".sh":
            return replace(source, files=(("run", dict(source.files)[path.name]),), language=SCRIPTS, entry=None)
        scripted = path.is_dir() and any(name in SCRIPT_NAMES for name, _ in source.files)
        return replace(source, language=SCRIPTS) if scripted else source

    def program_with_imports(self, path: Path, never: Collection[str] = ()) -> Source:
        """A file, with whatever it mentions among the entries beside it, and whatever those mention."""
        if path.is_dir():
            return self.program(path)
        beside = [each for each in self.entries(path.parent) if each != path and each.name.lower() not in never]
        files, unread = {path.name: self.inside(path)}, [path]
        while unread:
            code = self.text(unread.pop())
            for entry in [entry for entry in beside if _mentions(code, entry, extension(path.name))]:
                beside.remove(entry)
                found = list(files_under(entry)) if self.inside(entry).is_dir() else [entry]
                files |= {file.relative_to(path.parent).as_posix(): file for file in found}
                unread += [file for file in found if self.is_code(file) or extension(file.name) in (".h", ".hpp")]
        return replace(self._source(path, files), entry=path.name)

    def _source(self, path: Path, files: dict[str, Path]) -> Source:
        """A program that includes testlib.h gets the package's, wherever packages keep it."""
        contents = read_files(self.shown(path), files, _MOST_PROGRAM_BYTES)
        if wants_testlib(contents):
            places = (path.parent, self.path, self.path / "files", self.path / "include")
            if header := next(filter(None, (self.find(TESTLIB, within=place) for place in places)), None):
                contents = read_files(self.shown(path), files | {TESTLIB: header}, _MOST_PROGRAM_BYTES)
        return Source(os.path.relpath(path, self.path), contents, path=str(path) if self.archive else self.shown(path))


def _mentions(code: str, entry: Path, language_extension: str) -> bool:
    if re.search(rf"""["'</]{re.escape(entry.name)}["'>/]""", code):
        return True
    if language_extension in (".c", ".cc", ".cpp") and extension(entry.name) == language_extension:
        return re.search(rf'"{re.escape(entry.stem)}\.h(pp)?"', code) is not None
    if extension(entry.name) not in (language_extension, ""):
        return False
    stem = re.escape(entry.stem)
    imported = rf"""(?m)(^\s*|[;:]\s+)(from|import|mod)\s([^#\n]*\W)?{stem}\b|["'](\./)?{stem}["']"""
    return re.search(rf"\b{stem}\b" if language_extension == ".java" else imported, code) is not None
