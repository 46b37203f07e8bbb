"""Advice for common mistakes that the compiler's message or the exit status does not explain. Pure."""

import os
import re

from judge.model.problem import Source

_VOID_MAIN = rb"(?m)^[ \t]*void\s+main\s*\("
_NOT_FOUND = r"fatal error: (.+): No such file|fatal error: '(.+)' file not found|Cannot find module '(.+)'"
_WINDOWS_HEADERS = ("conio.h", "windows.h", "tchar.h", "stdafx.h", "pch.h")


def compile_hint(message: str, source: Source, language: str) -> str | None:
    if language == "cpp" and _has_void_main(source):
        return "write `int main`, not `void main`"
    if language == "c" and any(name.endswith(".C") for name, _ in source.files):
        return _missing_file_hint(message, source) or "the .C file was compiled as C; if it is C++, name it .cpp"
    return _missing_file_hint(message, source)


def crash_hint(message: str, source: Source, language: str) -> str | None:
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
