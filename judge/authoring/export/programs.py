"""Exports a problem's checker, interactor and validators as programs that any Kattis judge can build."""

import os
import shlex
from pathlib import Path

from judge.authoring.export.tree import Script, Tree, legal_name
from judge.errors import UsageError
from judge.graders.checking import as_python_checker
from judge.graders.hosting import checkers_files
from judge.languages.catalog import SCRIPT_NAMES, Catalog
from judge.languages.layout import Layout, lay_out
from judge.languages.testlib import TESTLIB, with_testlib
from judge.model.package import Validator
from judge.model.problem import SCRIPTS, Checker, Files, Source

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

    def output_validator(self, checker: Checker, interactor: Checker | None) -> Tree:
        """The files of output_validator/. Empty if Kattis's default validator does the same."""
        if interactor and interactor.name == "testlib":
            return self._testlib_interactor(interactor, checker)
        checker = interactor or checker
        source = checker.source
        if (checker.name == "tokens" and not checker.options) or (checker.name == "kattis" and not source):
            return {}
        if not source:
            return _python_function("check", as_python_checker(checker))
        if checker.name == "python":
            return _python_function("check", source)
        self._require_portable(source)
        if checker.name == "kattis" and (files := self._without_adapter(source)):
            return files
        return _with_adapter(checker.name, *self._program(source), {"POINTS": _scale(checker)})

    def input_validator(self, validator: Validator) -> Tree:
        if validator.protocol == "python":
            return _python_function("validate", validator.source)
        return _with_adapter("program", *self._program(validator.source))

    def _require_portable(self, source: Source) -> None:
        if unsupported_reason := self.unsupported_reason(source):
            raise UsageError(f"{source.path}: cannot be exported: {unsupported_reason}")

    def _testlib_interactor(self, interactor: Checker, checker: Checker) -> Tree:
        """Kattis has one program for both, so the adapter runs the interactor and then the checker."""
        if checker.source and checker.name != "testlib":
            raise UsageError(f"{checker.source.path}: after a testlib interactor, only a testlib checker is exported")
        files: Files = ()
        builds, commands = [], {}
        for role, source in (("interactor", interactor.source), ("checker", checker.source)):
            if source:
                self._require_portable(source)
                command, own, build = self._program(source)
                files += tuple((f"{role}/{name}", content) for name, content in own)
                if build:
                    builds.append(f"(cd {role}\n{build})")
                commands[role] = shlex.join(["sh", "-c", f'cd {role} && exec {command} "$@"', role])
        env = {"POINTS": _scale(interactor), "CHECKER": commands.get("checker", ""), "CHECKER_POINTS": _scale(checker)}
        return _with_adapter("interactor", commands["interactor"], files, "\n".join(builds), env)

    def _without_adapter(self, source: Source) -> Tree:
        """The files of a one-file or scripted program. Empty for others: they may rely on their working folder."""
        files = self.layout(source).files
        if source.language == SCRIPTS:
            if all(name == legal_name(name) for name, _ in files):
                return {name: Script(content) for name, content in files}
        elif len(files) == 1:
            return {legal_name(Path(source.files[0][0]).stem + Path(files[0][0]).suffix): files[0][1]}
        return {}

    def _program(self, source: Source) -> tuple[str, Files, str]:
        """The command that runs it, its files, and the script that builds it."""
        language, layout = self._catalog.of(source).id, self.layout(source)
        if language in _COMPILERS:
            sources = shlex.join(f"./{name}" for name in layout.sources)
            build = f"{_COMPILERS[language]} -pthread -DONLINE_JUDGE -I. -o program {sources} -lm"
            return "./program", layout.files, build
        if language == SCRIPTS:
            return "./run", layout.files, "chmod -R +x .\nif [ -e build ]; then ./build; fi"
        return shlex.join(["python3", "-B", f"./{layout.entry}"]), layout.files, ""


def _scale(checker: Checker) -> str:
    """What its testlib points are out of."""
    return "100" if checker.options.get("points") == "percent" else str(checker.options.get("max_points", 1))


def _python_function(protocol: str, source: Source) -> Tree:
    files = dict(source.files) | checkers_files()
    return _with_adapter(protocol, source.entry or source.files[0][0], tuple(sorted(files.items())))


def _with_adapter(
    protocol: str, program: str, files: Files, build: str = "", env: dict[str, str] | None = None
) -> Tree:
    """The program with adapter.py. Some judges forbid subfolders, so files are stored flat until `build` runs."""
    files += ((_ADAPTER, Path(__file__).with_name("adapter.py").read_bytes()),)
    folders = sorted({os.path.dirname(f"code/{name}") for name, _ in files})
    steps = ["set -e", 'cd "$(dirname "$0")"', shlex.join(["mkdir", "-p", *folders])]
    tree: Tree = {}
    for name, content in files:
        # testlib.h keeps its name, or a judge that looks for it would find it missing.
        flat = legal_name(TESTLIB if os.path.basename(name) == TESTLIB else name, {*tree, *SCRIPT_NAMES, "code"})
        tree[flat] = content
        steps.append(shlex.join(["cp", flat, f"code/{name}"]))
    if build:
        steps += ["cd code", build]
    run = f'exec python3 -B "$(dirname "$0")/code/{_ADAPTER}" {protocol} {shlex.quote(program)} "$@"'
    variables = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", **(env or {})}
    exports = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    return tree | {"build": _script(*steps), "run": _script(f"export {exports}", run)}


def _script(*lines: str) -> Script:
    return Script("\n".join(["#!/bin/sh", *lines, ""]).encode())
