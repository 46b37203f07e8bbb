"""Starts pytest once, and runs each test in a fresh copy of that process, which has seen no submission and no test.

The request and the report are described in graders/unit/messages.py, and the copies in sandbox/server/warm.py.
"""

from __future__ import annotations

import ast
import contextlib
import ctypes
import gc
import importlib
import io
import os
import random
import signal
import sys
import time
import traceback
import unittest
from collections import Counter
from collections.abc import Generator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

import pytest
from _judge_copies import become_copy  # type: ignore[import-not-found]
from _pytest.assertion.rewrite import rewrite_asserts

_REPORT = 3
_MAX_MESSAGE = 2000
_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "doctest", "junitxml", "pastebin", "stepwise", "setuponly",
                   "setupplan", "unraisableexception", "threadexception")  # fmt: skip


class MemoryImporter:
    """Imports the tests, which are never written to a file."""

    def __init__(self, files: dict[str, bytes], config: pytest.Config) -> None:
        self._files, self._config, self._root = files, config, os.getcwd()

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        for suffix in (".py", "/__init__.py"):
            if (file := name.replace(".", "/") + suffix) in self._files:
                origin = f"{self._root}/{file}"
                spec = ModuleSpec(name, self, origin=origin, loader_state=file, is_package=suffix != ".py")  # type: ignore[arg-type]
                spec.has_location = True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ and module.__file__
        source = self._files[module.__spec__.loader_state]
        tree = ast.parse(source, module.__file__)
        rewrite_asserts(tree, source, module.__file__, self._config)
        exec(compile(tree, module.__file__, "exec", dont_inherit=True), vars(module))


class ImportedModule(pytest.Module):
    def _getobj(self) -> ModuleType:
        return sys.modules[self.path.stem]


class Runner:
    """A pytest plugin that takes over collecting and running."""

    def __init__(self, is_warm: bool) -> None:
        self._is_warm = is_warm
        self._root = os.getcwd() + "/"
        self._passed_phases: set[str] = set()
        self._failures: list[tuple[str, str]] = []

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        sys.stdout = sys.__stdout__
        if self._is_warm:
            gc.freeze()  # or each copy would have to copy every page that the collector looks at
            become_copy(ctypes.CDLL(None).syscall)
        test, token, seconds, load, *rest = _read_request()
        file, *tested = load.decode().split("/")
        for name in tested:  # an exercise's calendar.py must be found before Python's own, which pytest has loaded
            sys.modules.pop(name, None)
        files = {name.decode(): content for name, content in zip(rest[::2], rest[1::2])}
        sys.meta_path.insert(0, MemoryImporter(files, session.config))
        sys.path[0] = os.getcwd()
        random.seed(0)  # so that a verdict can be repeated
        _report("started", str(time.process_time()))
        signal.setitimer(signal.ITIMER_PROF, float(seconds))
        try:
            items = self._collect(session, file, "conftest.py" in files)
            outcome = self._run(items, test.decode()) if test else self._list(items)
        except BaseException as error:
            outcome = self._describe(error)
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            with contextlib.suppress(Exception):
                stream.flush()
        _report(*(outcome or [token.decode()]))
        os._exit(0)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._failures.append(("crashed", report.longreprtext[-_MAX_MESSAGE:]))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield
        if report.skipped or hasattr(report, "wasxfail"):
            self._failures.append(("skipped", ""))
        elif report.passed:
            self._passed_phases.add(report.when)
        elif call.excinfo and not hasattr(report.longrepr, "errorstring"):
            self._failures.append(self._describe(call.excinfo.value))
        else:  # such as a fixture that does not exist
            self._failures.append(("crashed", str(getattr(report.longrepr, "errorstring", report.longrepr))))
        return report

    def _collect(self, session: pytest.Session, file: str, has_conftest: bool) -> dict[str, pytest.Item]:
        if has_conftest:
            session.config.pluginmanager.register(importlib.import_module("conftest"), "conftest")
        importlib.import_module(file[: -len(".py")])
        session.items = list(session.genitems(ImportedModule.from_parent(session, path=session.path / file)))
        session.config.hook.pytest_collection_modifyitems(session=session, config=session.config, items=session.items)
        return {item.nodeid.partition("::")[2]: item for item in session.items}

    def _list(self, items: dict[str, pytest.Item]) -> tuple[str, ...]:
        """An id is the test's name, after its position among the cases of its function."""
        fields = ["listed"]
        counts: Counter[str] = Counter()
        for name in items:
            fields += [f"{counts[_function(name)]} {name}", name]
            counts[_function(name)] += 1
        return self._failures[0] if self._failures else tuple(fields)

    def _run(self, items: dict[str, pytest.Item], test: str) -> tuple[str, ...]:
        """Nothing if it passed."""
        position, _, name = test.partition(" ")
        cases = [item for each, item in items.items() if _function(each) == _function(name)]
        # Parameters, and so names, may be random, or come from the submission.
        if item := items.get(name) or dict(enumerate(cases)).get(int(position)):
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        if self._failures:
            return self._failures[0]
        return () if self._passed_phases == {"setup", "call", "teardown"} else ("crashed", "the test was not found")

    def _describe(self, error: BaseException) -> tuple[str, str]:
        """The error, and the last line of the submission or the test that led to it."""
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename.startswith(self._root)]
        place = f" ({frames[-1].filename[len(self._root) :]}, line {frames[-1].lineno})" if frames else ""
        first, newline, rest = str(error).replace(self._root, "")[:_MAX_MESSAGE].partition("\n")
        if isinstance(error, (AssertionError, pytest.fail.Exception)):
            return "failed", (first or "an assertion failed") + place + newline + rest
        return "crashed", ": ".join(filter(None, [type(error).__name__, first])) + place + newline + rest


def _function(test: str) -> str:
    return test.partition("[")[0]


def _read_request() -> list[bytes]:
    fields = []
    with open(0, "rb", closefd=False) as request, open(os.devnull, "rb") as nothing:
        while length := request.read(4):
            fields.append(request.read(int.from_bytes(length, "big")))
        os.dup2(nothing.fileno(), 0)
    return fields


def _report(*fields: str) -> None:
    os.write(_REPORT, "".join(field.replace("\0", "\\0") + "\0" for field in fields).encode(errors="backslashreplace"))


def main(is_warm: bool) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    vars(unittest)["main"] = lambda *args, **options: None  # a file may call it outside `if __name__ == "__main__"`
    sys.stdout = printed = io.StringIO()  # pytest's own reporter keeps this one
    arguments = ["-c", os.devnull, "--rootdir=.", "--noconftest", "--basetemp=.judge-tmp", "--capture=no"]
    arguments += ["--assert=plain", "--tb=native", "--no-header", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
    pytest.main(arguments, [Runner(is_warm)])
    sys.exit(printed.getvalue())  # it returns only if it could not start
