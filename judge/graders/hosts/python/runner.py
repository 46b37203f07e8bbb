"""Starts pytest once, and runs each test in a fresh copy of that process, which has seen no submission and no test.

The submission is in another process, unless the request says that it shares this one.
The request and the report are described in graders/unit/messages.py, and the copies in sandbox/server/warm.py.
"""

from __future__ import annotations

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
from types import ModuleType
from typing import Any, NoReturn

import pytest

from .gradescope import Gradescope, marks_of
from .guard import TestsLink
from .importer import MemoryImporter
from .request import finish, forget_modules, report, take_request

_MAX_MESSAGE = 2000
_UNUSED_PLUGINS = ("cacheprovider", "faulthandler", "doctest", "junitxml", "pastebin", "stepwise", "setuponly",
                   "setupplan", "unraisableexception", "threadexception")  # fmt: skip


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
        self._link: TestsLink | None = None
        self._gradescope = Gradescope()
        self._gradescope.install()

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        sys.stdout = sys.__stdout__
        settings, files = take_request(self._is_warm)
        forget_modules(settings["tested"])
        random.seed(0)  # so that a verdict can be repeated
        importer = MemoryImporter(files, session.config, settings["notebooks"])
        report("started", str(time.process_time()))
        if settings["is_apart"]:
            del sys.path[0]  # and the working folder is not put there, so that no submitted file can be imported
            self._link = TestsLink(files, {**settings, "root": self._root})
            sys.meta_path.insert(0, self._link)
        else:
            importer.share_names(set(settings["shared"]))
            sys.path[0] = os.getcwd()
        sys.meta_path.insert(0, importer)
        signal.setitimer(signal.ITIMER_PROF, settings["seconds"])
        try:
            items = self._collect(session, settings["file"], "conftest.py" in files)
            outcome = self._run(items, settings["tests"][0]) if settings["tests"] else self._list(items)
        except BaseException as error:
            outcome = self._describe(error)
        finish(*self._signed(outcome, settings))

    def _signed(self, outcome: tuple[str, ...], settings: dict[str, Any]) -> tuple[str, ...]:
        """With the token, if it earns something."""
        share = self._gradescope.share
        if outcome and (not share or outcome[0] == "skipped"):
            return outcome
        fields = settings["token"], str(1 if share is None else share), outcome[1] if outcome else ""
        if (link := self._link) and settings["uses"] is None:
            return (*fields, str(link.codec.steps), str(int(link.mirrors.compared)), *sorted(link.uses))
        return fields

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
        for name, item in items.items():
            fields += [f"{counts[_function(name)]} {name}", name, *marks_of(getattr(item, "obj", None))]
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
        if self._link and id(error) in self._link.places:
            place = f" ({self._link.places[id(error)]})"
        first, newline, rest = str(error).replace(self._root, "")[:_MAX_MESSAGE].partition("\n")
        if isinstance(error, (AssertionError, pytest.fail.Exception)):
            return "failed", (first or "an assertion failed") + place + newline + rest
        return "crashed", ": ".join(filter(None, [type(error).__name__, first])) + place + newline + rest


def _function(test: str) -> str:
    return test.partition("[")[0]


def main(is_warm: bool) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    os.environ.pop("PYTEST_ADDOPTS", None)
    vars(unittest)["main"] = lambda *args, **options: None  # a file may call it outside `if __name__ == "__main__"`
    sys.stdout = printed = io.StringIO()  # pytest's own reporter keeps this one
    arguments = ["-c", os.devnull, "--rootdir=.", "--noconftest", "--basetemp=.judge-tmp", "--capture=no"]
    arguments += ["--assert=plain", "--tb=native", "-q", "--no-header", *(f"-pno:{name}" for name in _UNUSED_PLUGINS)]
    pytest.main(arguments, [Runner(is_warm)])
    sys.exit(printed.getvalue())  # it returns only if it could not start
