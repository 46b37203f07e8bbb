"""Kattis's names for languages, and telling Python 2 from Python 3."""

import ast
import re
import warnings
from typing import Any

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.folder import Folder
from judge.languages.catalog import Catalog
from judge.languages.sources import is_inside
from judge.model.problem import Source
from judge.yamlfile import YamlFile

PYTHON_2 = "python2"
_LANGUAGE_IDS = {
    "python3": ("python", "pypy"),
    "python3numpy": ("python",),
    "cgmp": ("c",),
    "cppgmp": ("cpp",),
    "csharp": ("csharp", "mono"),
    "javaalgs4": ("java",),
}
_GONE_FROM_PYTHON_3 = {"raw_input", "xrange"}


def language_ids(code: str) -> tuple[str, ...]:
    return _LANGUAGE_IDS.get(code, (code,))


def with_language(source: Source, legacy: bool) -> Source:
    """Sets the language where Kattis differs from our rule by extension: `.C` is C++, and Python 2 is detected."""
    if source.language:
        return source
    if any(name.endswith(".C") for name, _ in source.files):
        return replace(source, language="cpp")
    for name, code in source.files:
        if name.endswith(".py2") or (name.endswith(".py") and _is_python_2(code, legacy)):
            return replace(source, language=PYTHON_2)
    return source


def contest_runs_pypy(folder: Folder) -> bool:
    """Whether BAPCtools' languages.yaml runs Python 3 with PyPy. Its commands are only looked at, and never run."""
    path = folder.contest / "languages.yaml" if folder.contest else None
    if not (folder.contest and path and path.is_file() and is_inside(path, folder.contest)):
        return False
    file = YamlFile(path, folder.display_path(path))
    entries = file.convert(dict[Any, Any], file.data or {})
    runs = (
        entry.get("run")
        for name, entry in entries.items()
        if isinstance(entry, dict) and str(name).startswith("python3")
    )
    return any(re.match(r"\s*(\S*/)?pypy", str(run)) for run in runs)


def require_runnable(source: Source, catalog: Catalog) -> None:
    """For a program without which nothing can be judged."""
    if source.language == PYTHON_2 and PYTHON_2 not in catalog.languages:
        raise UsageError(f"{source.path}: is in Python 2; add a language `{PYTHON_2}` in a --languages file")


def _is_python_2(code: bytes, legacy: bool) -> bool:
    if shebang := re.match(rb"#!.*(?:python|pypy)([23])", code):
        return shebang[1] == b"2"
    return legacy and _looks_like_python_2(code)  # in old packages, .py could mean Python 2


def _looks_like_python_2(code: bytes) -> bool:
    if not re.search(rb"""raw_input|xrange|\bprint[ \t]*[\w"'>\[-]""", code):
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    if any(isinstance(node, ast.FunctionDef) and node.name in _GONE_FROM_PYTHON_3 for node in nodes):
        return False
    uses = [node for node in nodes if isinstance(node, ast.Name) and node.id in _GONE_FROM_PYTHON_3]
    # A program that is written for both assigns one of these names, or tries it and falls back.
    guarded = any(isinstance(node, ast.Name) and node.id == "NameError" for node in nodes) or b"version_info" in code
    return bool(uses) and not guarded and all(isinstance(node.ctx, ast.Load) for node in uses)
