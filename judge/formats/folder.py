"""Reads files and programs from a problem's folder, and refuses any path or link that leads out of it.

The one exception is a link to a file elsewhere in the problem's contest.
"""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.formats.contest_folder import contest_folder, is_private
from judge.languages.catalog import SCRIPT_NAMES, extension
from judge.languages.sources import files_under, is_ignored_name, is_inside, read_files
from judge.languages.testlib import TESTLIB, wants_testlib
from judge.model.problem import MIB, SCRIPTS, Source
from judge.yamlfile import YamlFile

_MAX_ENTRIES = 200_000
_MAX_DEPTH = 30
_MAX_PROGRAM_BYTES = 64 * MIB
_MAX_TEXT_BYTES = 4 * MIB
_EDITORS_SUFFIX = r"\.(txt|rtf|docx?|odt)"


def intended_name(name: str) -> str:
    """Windows hides extensions, so a file that was meant to be 2.in is often 2.in.txt or 2.in.in."""
    return re.sub(r"(?i)(?<=.)(\.\w+)(\.txt|\1)+$", r"\1", name)


class Folder:
    def __init__(self, path: Path, location: str, extensions: Collection[str], archive: Path | None = None) -> None:
        """`location` is how the user named it, and `archive` is where its zip was unpacked, if it came in one."""
        self.path = Path(os.path.realpath(path))
        self.location = location
        self.archive = archive
        self.name = Path(location).stem if self.path == archive else Path(os.path.abspath(path)).name
        self.roots = [self.path]
        self.contest = contest_folder(self.path, archive)
        self.linked: set[Path] = set()  # the real paths of the contest's files that were read through links
        self._extensions = extensions
        self._name_rule: tuple[str, str] | None = None
        self._passed_over: dict[str, set[str]] = {}  # paths, by the reason

    def pass_over(self, path: Path | str, reason: str) -> None:
        """Tells the user that a file which seems to be part of the problem is not used."""
        self._passed_over.setdefault(reason, set()).add(os.path.relpath(path, self.path))

    def notes(self) -> Iterator[str]:
        for reason, paths in self._passed_over.items():
            more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
            yield f"passed over {min(paths, key=text.natural_key)}{more}: {reason}"

    def require_names(self, pattern: str, reason: str) -> None:
        """From now on, passes over every file and folder whose name does not match `pattern`."""
        self._name_rule = pattern, reason

    def _is_listed(self, folder: Path | str, name: str) -> bool:
        if is_ignored_name(name):
            return False
        if self._name_rule and not re.fullmatch(self._name_rule[0], name):
            self.pass_over(os.path.join(folder, name), self._name_rule[1])
            return False
        return True

    def display_path(self, path: Path | str) -> str:
        if self.archive:
            return os.path.join(self.location, os.path.relpath(path, self.archive))
        return os.path.relpath(path) if is_inside(path, os.getcwd()) else str(path)

    def fail(self, path: Path | str, message: str) -> NoReturn:
        raise UsageError(f"{self.display_path(path)}: {message}")

    def checked(self, path: Path) -> Path:
        """Returns `path` if it is an existing file or folder inside the problem. Raises UsageError otherwise."""
        if not any(is_inside(path, root) for root in self.roots):
            self._require_shared(path)
        if not os.path.exists(path):
            self.fail(path, "no such file, or a link to nothing")
        if not (path.is_file() or path.is_dir()):
            self.fail(path, "not a regular file")
        return path

    def _require_shared(self, path: Path) -> None:
        """Allows only a link in the problem to a file of its contest that is not private."""
        real = Path(os.path.realpath(path))
        shown, is_link = f"{self.display_path(path.parent)}/{path.name}", is_inside(path.parent, self.path)
        if not (self.contest and is_link and path.is_symlink() and is_inside(real, self.contest)):
            raise UsageError(f"{shown}: leads outside the problem; put a copy there")
        if real in self.linked or not real.exists():
            return
        if not real.is_file():
            raise UsageError(f"{shown}: leads to a folder outside the problem; link to each file, or put a copy there")
        if is_private(real, self.contest):
            private = "the contest's settings or accounts, a roster, a database or a hidden file"
            raise UsageError(f"{shown}: leads outside the problem, to what may be {private}; remove the link")
        self.linked.add(real)

    def entries(self, folder: Path | None = None) -> list[Path]:
        folder = folder or self.path
        if not os.path.isdir(folder):
            return []
        try:
            names = [name for name in os.listdir(self.checked(folder)) if self._is_listed(folder, name)]
        except OSError as error:
            raise UsageError(f"{self.display_path(folder)}: {error.strerror}") from None
        return [folder / name for name in sorted(names, key=text.natural_key)]

    def find(self, *names: str, within: Path | None = None) -> Path | None:
        """The first of `names` that exists, ignoring case, and if need be an extension that Windows added."""
        present = {path.name.lower(): path for path in self.entries(within)}
        intended = {intended_name(name): path for name, path in present.items()}
        found = next((each[name] for each in (present, intended) for name in names if name in each), None)
        for name in (each for each in names if "." in each):
            for other, path in present.items():
                if path != found and other.startswith(name) and re.fullmatch(_EDITORS_SUFFIX, other[len(name) :]):
                    self.pass_over(path, f"only {name}, in plain text, is read")
        return found and self.checked(found)

    def refuse_misnamed_program(self, stem: str, within: Path | None = None) -> None:
        """Refuses a file such as checker.py.txt, since judging without that program could give a wrong verdict."""
        for path in self.entries(within):
            meant = Path(re.sub(rf"(?i){_EDITORS_SUFFIX}$", "", intended_name(path.name)))
            if meant.stem.lower() == stem and self.is_code(meant):
                self.fail(path, f"would not be run; save it as plain text with the name {meant}, or remove it")

    def walk(self, top: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every non-folder under `top`, with its relative path. Check one with `file_path` before opening it."""
        pending: list[tuple[str, str, tuple[str, ...]]] = [(str(self.checked(top)), "", ())]
        seen = 0
        while pending:
            folder, prefix, ancestors = pending.pop()
            if (real := os.path.realpath(folder)) in ancestors:
                continue
            try:
                entries = [entry for entry in os.scandir(folder) if self._is_listed(folder, entry.name)]
            except OSError as error:
                raise UsageError(f"{self.display_path(folder)}: {error.strerror}") from None
            seen += len(entries)
            if seen > _MAX_ENTRIES or len(ancestors) > _MAX_DEPTH:
                limit = f"{_MAX_ENTRIES:,} entries or {_MAX_DEPTH} levels"
                self.fail(top, f"has more than {limit}, the limit")
            for entry in entries:
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                    pending.append((str(self.checked(Path(entry))), f"{prefix}{entry.name}/", (*ancestors, real)))
                else:
                    yield prefix + entry.name, entry

    def file_path(self, entry: os.DirEntry[str]) -> str:
        return entry.path if entry.is_file(follow_symlinks=False) else str(self.checked(Path(entry)))

    def yaml(self, path: Path) -> YamlFile:
        return YamlFile(self.checked(path), self.display_path(path))

    def text(self, path: Path) -> str:
        ((_, content),) = read_files(self.display_path(path), {path.name: self.checked(path)}, _MAX_TEXT_BYTES)
        return text.decode(content)

    def is_code(self, path: Path) -> bool:
        return extension(path.name) in self._extensions

    def read_program(self, path: Path) -> Source:
        """Reads one file, or every file of a folder, as a program."""
        files = {path.name: self.checked(path)}
        if path.is_dir():
            files = {name: Path(self.file_path(entry)) for name, entry in self.walk(path) if os.path.exists(entry)}
        return self._source(path, files)

    def tool(self, path: Path, excluded: Collection[str] = ()) -> Source:
        """Reads a checker, validator or other program of the problem. It may have `build` and `run` scripts."""
        source = self.program_with_imports(path, excluded)
        if path.suffix == ".sh":
            return replace(source, files=(("run", dict(source.files)[path.name]),), language=SCRIPTS, entry=None)
        scripted = path.is_dir() and any(name in SCRIPT_NAMES for name, _ in source.files)
        return replace(source, language=SCRIPTS) if scripted else source

    def program_with_imports(self, path: Path, excluded: Collection[str] = ()) -> Source:
        """Reads a file, and the files beside it that it imports, includes or names in a string, recursively."""
        if path.is_dir():
            return self.read_program(path)
        beside = [each for each in self.entries(path.parent) if each != path and each.name.lower() not in excluded]
        files, unread = {path.name: self.checked(path)}, [path]
        while unread:
            code = self.text(unread.pop())
            for entry in [entry for entry in beside if _refers_to(code, entry, extension(path.name))]:
                beside.remove(entry)
                found = list(files_under(entry)) if self.checked(entry).is_dir() else [entry]
                files |= {file.relative_to(path.parent).as_posix(): file for file in found}
                unread += [file for file in found if self.is_code(file) or extension(file.name) in (".h", ".hpp")]
        return replace(self._source(path, files), entry=path.name)

    def _source(self, path: Path, files: dict[str, Path]) -> Source:
        """Reads `files`. If they include testlib.h, adds the package's copy of it."""
        contents = read_files(self.display_path(path), files, _MAX_PROGRAM_BYTES)
        if wants_testlib(contents):
            places = (path.parent, self.path, self.path / "files", self.path / "include")
            if header := next(filter(None, (self.find(TESTLIB, within=place) for place in places)), None):
                contents = read_files(self.display_path(path), files | {TESTLIB: header}, _MAX_PROGRAM_BYTES)
        command_line_path = str(path) if self.archive else self.display_path(path)
        return Source(os.path.relpath(path, self.path), contents, path=command_line_path)


def _refers_to(code: str, entry: Path, language_extension: str) -> bool:
    if re.search(rf"""["'</]{re.escape(entry.name)}["'>/]""", code):
        return True
    if language_extension in (".c", ".cc", ".cpp") and extension(entry.name) == language_extension:
        return re.search(rf'"{re.escape(entry.stem)}\.h(pp)?"', code) is not None
    if extension(entry.name) not in (language_extension, ""):
        return False
    stem = re.escape(entry.stem)
    imported = rf"""(?m)(^\s*|[;:]\s+)(from|import|mod)\s([^#\n]*\W)?{stem}\b|["'](\./)?{stem}["']"""
    return re.search(rf"\b{stem}\b" if language_extension == ".java" else imported, code) is not None
