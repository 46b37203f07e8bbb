"""A task's own programs: its checker or manager, generators, validators, and the graders that go with submissions."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.formats.kattis.languages import PYTHON_2, require_runnable, with_language
from judge.languages.catalog import Catalog
from judge.model.problem import SCRIPTS, Files, Source

DEFINES = ("EVAL",)  # CMS and task-maker build with -DEVAL, and solutions often open their files only then
DRIVERS = ("grader", "stub")
HEADERS = (".h", ".hpp")
# A task whose plan holds the inputs themselves links to these, in place of a generator and a validator.
_SYSTEM_TOOLS = {"echo": b'#!/bin/sh\nprintf "%s\\n" "$*"\n', "true": b"#!/bin/sh\n"}


class Programs:
    def __init__(self, folder: Folder, catalog: Catalog) -> None:
        self._folder, self._catalog = folder, catalog
        self._read: dict[Path, Source] = {}

    def find(self, *stems: str) -> Path | None:
        """The one source with any of these paths, as in check/checker. A built program beside it is passed over."""
        named = [
            path
            for stem in stems
            for path in self._folder.entries(self._folder.path / os.path.dirname(stem))
            if path.name.partition(".")[0] == os.path.basename(stem) and path.suffix not in HEADERS
        ]
        sources = [path for path in named if self._folder.is_code(path) or path.suffix == ".sh"]
        if len(sources) > 1:
            raise UsageError(f"{self._folder.location}: has both {sources[0].name} and {sources[1].name}; keep one")
        if named and not sources:
            self._folder.fail(named[0], "is not a source in a known language; put its source beside it")
        return sources[0] if sources else None

    def named(self, written: str, place: str) -> Path:
        if not (path := Paths(self._folder, self._folder.path).find(written)):
            raise UsageError(f"{place}: {written} is not in the task; add it, or correct the path")
        return path

    def tool(self, path: Path) -> Source:
        if path not in self._read:
            link = re.fullmatch(r"(?:/usr)?/bin/(echo|true)", os.readlink(path)) if path.is_symlink() else None
            if link:
                name = os.path.relpath(path, self._folder.path)
                self._read[path] = Source(name, (("run", _SYSTEM_TOOLS[link[1]]),), SCRIPTS)
            else:
                self._read[path] = replace(with_python_version(self._folder.tool(path)), defines=DEFINES)
        return self._read[path]

    def required(self, path: Path) -> Source:
        require_runnable(source := self.tool(path), self._catalog)
        return source

    def is_runnable(self, source: Source) -> bool:
        return source.language != PYTHON_2 or PYTHON_2 in self._catalog.languages

    def drivers(self, stem: str) -> dict[str, Files] | None:
        """By language, sol/grader.EXT or sol/stub.EXT with the headers. None if the task has it in no language."""
        entries = self._folder.entries(self._folder.path / "sol")
        if not (paths := [path for path in entries if path.stem == stem and path.suffix not in ("", *HEADERS)]):
            return None
        headers = [file for path in entries if path.suffix in HEADERS for file in self._files(path)]
        found = {}
        for language in self._catalog.languages.values():
            for path in (path for path in paths if path.suffix == language.extensions[0]):
                found[language.id] = (*self._files(path), *(headers if language.id in ("c", "cpp") else ()))
        if not found:
            self._folder.fail(paths[0], f"there is no {stem} in a known language; define one in a --languages file")
        return found

    def _files(self, path: Path) -> Files:
        return self._folder.read_program(path).files


def with_python_version(source: Source) -> Source:
    """Old tasks are in Python 2, which only the code may show. A bare `pypy` in a shebang is Python 2 as well."""
    entry = source.entry or source.files[0][0]
    if not entry.endswith(".py"):
        return source
    language = with_language(replace(source, files=((entry, dict(source.files)[entry]),)), legacy=True).language
    is_old_pypy = re.match(rb"#!.*\bpypy\s*\n", dict(source.files)[entry])
    return replace(source, language=PYTHON_2 if is_old_pypy else language)
