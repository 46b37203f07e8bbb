"""Rewrites messages for the author of one source: with its own file names, and with hints.

Equal sources share a build and stored runs whatever their files are called, so this is the last step.
"""

import os
import re
from functools import cached_property

from msgspec.structs import replace

from judge.languages.catalog import Language
from judge.languages.layout import original_names
from judge.model.problem import Files, Source
from judge.model.results import Result, TestResult, Verdict

_VOID_MAIN = rb"(?m)^[ \t]*void\s+main\s*\("
_NOT_FOUND = r"fatal error: (.+): No such file|fatal error: '(.+)' file not found|Cannot find module '(.+)'"
_WINDOWS_HEADERS = ("conio.h", "windows.h", "tchar.h", "stdafx.h", "pch.h")
# A name counts only where a line number or a colon follows, and not at the end of another path.
_BEFORE_NAME = r"(?<![\w./-])(?:(\./)|file://|/\S*/judge-[0-9a-f]{16}/)?"
_AFTER_NAME = r'(?=:|", line \d|\(\d+,)'


class Messages:
    def __init__(self, source: Source, language: Language, included: dict[str, Files]) -> None:
        self._source = source
        self._language = language
        self._included = included

    def result(self, result: Result) -> Result:
        if result.verdict is Verdict.CE:
            return replace(result, message=self.compile_error(result.message))
        message = self._crash(result.message) if result.verdict is Verdict.RE else result.message
        return replace(result, message=message, tests=tuple(map(self.test, result.tests)))

    def test(self, test: TestResult) -> TestResult:
        if test.verdict is Verdict.RE:
            test = replace(test, message=self._crash(test.message))
        if test.evidence and test.evidence.stderr:
            test = replace(test, evidence=replace(test.evidence, stderr=self._renamed(test.evidence.stderr)))
        return test

    def compile_error(self, message: str) -> str:
        hint = _compile_hint(message, self._source, self._language.id)
        return "\n".join(filter(None, (hint, self._renamed(message))))

    def _crash(self, message: str) -> str:
        hint = _crash_hint(message, self._source, self._language.id)
        return "; ".join(filter(None, (self._renamed(message), hint)))

    def _renamed(self, text: str) -> str:
        if not (names := self._names):
            return text
        pattern = f"{_BEFORE_NAME}({'|'.join(map(re.escape, names))}){_AFTER_NAME}"
        return re.sub(pattern, lambda found: (found[1] or "") + names[found[2]], text)

    @cached_property
    def _names(self) -> dict[str, str]:
        return original_names(self._source, self._language, self._included)


def _compile_hint(message: str, source: Source, language: str) -> str | None:
    if language == "cpp" and _has_void_main(source):
        return "write `int main`, not `void main`"
    if language == "c" and any(name.endswith(".C") for name, _ in source.files):
        return _missing_file_hint(message, source) or "the .C file was compiled as C; if it is C++, name it .cpp"
    return _missing_file_hint(message, source)


def _crash_hint(message: str, source: Source, language: str) -> str | None:
    if language == "c" and message.startswith("exited with status") and _has_void_main(source):
        return "`void main` exits with an arbitrary status, so write `int main`"
    return _missing_file_hint(message, source)


def _has_void_main(source: Source) -> bool:
    return any(re.search(_VOID_MAIN, content) for _, content in source.files)


def _missing_file_hint(message: str, source: Source) -> str | None:
    if not (found := re.search(_NOT_FOUND, message)):
        return None
    path = "".join(found.groups(""))
    if "\\" in path:
        return f"write {path} with / in place of \\"
    wanted = os.path.basename(path)
    for name in (os.path.basename(name) for name, _ in source.files):
        spellings = (name, os.path.splitext(name)[0])  # Node's `require` needs no extension
        if wanted not in spellings and wanted.lower() in map(str.lower, spellings):
            return f"the file is called {name}, not {wanted}: upper and lower case differ here"
    return f"{wanted} exists only on Windows; do without it" if wanted.lower() in _WINDOWS_HEADERS else None
