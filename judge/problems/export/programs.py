"""Exports a problem's checker, interactor and validators as programs that any Kattis judge can build."""

import os
import shlex
from pathlib import Path

from judge.errors import UsageError
from judge.graders.checking import as_python_checker
from judge.graders.hosting import checkers_files
from judge.languages.catalog import SCRIPT_NAMES, Catalog
from judge.languages.layout import Layout, lay_out
from judge.languages.testlib import with_testlib
from judge.model.package import Validator
from judge.model.problem import SCRIPTS, Checker, Files, Source
from judge.problems.export.tree import Script, Tree, legal_name

_ADAPTER = "_adapter.py"
_COMPILERS = {"c": "cc -O2 -std=gnu17", "cpp": "c++ -O2 -std=gnu++20"}
_PORTABLE = ("python", *_COMPILERS, SCRIPTS)


class Programs:
    def __init__(self, catalog: Catalog, testlib: bytes | None) -> None:
        self._catalog = catalog
        self._testlib = testlib

    def layout(self, source: Source) -> Layout:
        return with_testlib(lay_out(source, self._catalog.of(source)), source, self._testlib)

    def unsupported_reason(self, source: Source) -> str | None:
        language = self._catalog.of(source)
        if language.id in _PORTABLE:
            return None
        return f"a Kattis judge need not have {language.name} for a validator; use Python, C or C++"

    def output_validator(self, checker: Checker) -> Tree:
        """The files of output_validator/. Empty if Kattis's default validator does the same."""
        source = checker.source
        if checker.name == "tokens" and not checker.options:
            return {}
        if not source:
            return _python_function("check", as_python_checker(checker))
        if checker.name == "python":
            return _python_function("check", source)
        if unsupported_reason := self.unsupported_reason(source):
            raise UsageError(f"{source.path}: cannot be exported: {unsupported_reason}")
        if checker.name == "kattis" and (files := self._without_adapter(source)):
            return files
        return self._program(checker.name, source)

    def input_validator(self, validator: Validator) -> Tree:
        if validator.protocol == "python":
            return _python_function("validate", validator.source)
        return self._program("program", validator.source)

    def _without_adapter(self, source: Source) -> Tree:
        """The files of a one-file or scripted program. Empty for others: they may rely on their working folder."""
        files = self.layout(source).files
        if source.language == SCRIPTS:
            if all(name == legal_name(name) for name, _ in files):
                return {name: Script(content) for name, content in files}
        elif len(files) == 1:
            return {legal_name(Path(source.files[0][0]).stem + Path(files[0][0]).suffix): files[0][1]}
        return {}

    def _program(self, protocol: str, source: Source) -> Tree:
        language, layout = self._catalog.of(source).id, self.layout(source)
        if language in _COMPILERS:
            sources = shlex.join(f"./{name}" for name in layout.sources)
            build = f"{_COMPILERS[language]} -pthread -DONLINE_JUDGE -I. -o program {sources} -lm"
            return _with_adapter(protocol, "./program", layout.files, build)
        if language == SCRIPTS:
            return _with_adapter(protocol, "./run", layout.files, "chmod -R +x .\nif [ -e build ]; then ./build; fi")
        return _with_adapter(protocol, shlex.join(["python3", "-B", f"./{layout.entry}"]), layout.files)


def _python_function(protocol: str, source: Source) -> Tree:
    files = dict(source.files) | checkers_files()
    return _with_adapter(protocol, source.entry or source.files[0][0], tuple(sorted(files.items())))


def _with_adapter(protocol: str, program: str, files: Files, build: str = "") -> Tree:
    """The program with adapter.py. Some judges forbid subfolders, so files are stored flat until `build` runs."""
    files += ((_ADAPTER, Path(__file__).with_name("adapter.py").read_bytes()),)
    folders = sorted({os.path.dirname(f"code/{name}") for name, _ in files})
    steps = ["set -e", 'cd "$(dirname "$0")"', shlex.join(["mkdir", "-p", *folders])]
    tree: Tree = {}
    for name, content in files:
        flat = legal_name(name, {*tree, *SCRIPT_NAMES, "code"})
        tree[flat] = content
        steps.append(shlex.join(["cp", flat, f"code/{name}"]))
    steps += ["cd code", build] if build else []
    run = f'exec python3 -B "$(dirname "$0")/code/{_ADAPTER}" {protocol} {shlex.quote(program)} "$@"'
    return tree | {"build": _script(*steps), "run": _script("export PYTHONHASHSEED=0 PYTHONUTF8=1", run)}


def _script(*lines: str) -> Script:
    return Script("\n".join(["#!/bin/sh", *lines, ""]).encode())
