"""Stands in for the package gradescope_utils, so that tests written for Gradescope run with nothing to install."""

from __future__ import annotations

import functools
import inspect
import os
import sys
from types import ModuleType
from typing import Any, Callable

_PACKAGE = "gradescope_utils.autograder_utils"


class Gradescope:
    def __init__(self) -> None:
        self.share: float | None = None  # of its weight, if the running test has called set_score

    def install(self) -> None:
        decorators = {name: _marker(name) for name in ("weight", "number", "visibility", "tags")}
        decorators.update(
            hide_errors=_marker("hide_errors"), partial_credit=self._partial_credit, leaderboard=_leaderboard
        )
        contents: dict[str, dict[str, Any]] = {
            "gradescope_utils": {},
            _PACKAGE: {},
            f"{_PACKAGE}.decorators": decorators,
            f"{_PACKAGE}.files": {"check_submitted_files": _missing_files, "SUBMISSION_BASE": "."},
            f"{_PACKAGE}.json_test_runner": {"JSONTestRunner": None},  # imported for a `__main__` block, never run
        }
        for name, content in contents.items():
            sys.modules[name] = module = ModuleType(name)
            vars(module).update(content)
            if parent := name.rpartition(".")[0]:
                setattr(sys.modules[parent], name.rpartition(".")[2], module)

    def _partial_credit(self, weight: float) -> Callable[[Any], Any]:
        def set_score(score: float) -> None:
            self.share = min(max(float(score) / weight, 0.0), 1.0) if weight else None

        return lambda test: _marker("weight")(weight)(_given(test, set_score=set_score))


def marks_of(test: Any) -> tuple[str, str]:
    """Its weight, and what students see of it as `secret_tests` says that. Each is empty if it is not given."""
    marks = getattr(test, "_gradescope", {})
    shown = ""
    if "visibility" in marks:
        shown = "all" if marks["visibility"] == "visible" else "verdicts"
    if "hide_errors" in marks:
        shown = "names" if shown == "all" else "verdicts"
    return str(marks.get("weight", "")), shown


def _marker(name: str) -> Any:
    def with_value(value: Any = None, *more: Any, **named: Any) -> Callable[[Any], Any]:
        def mark(test: Any) -> Any:
            test._gradescope = {**getattr(test, "_gradescope", {}), name: named.get("val", value)}
            return test

        return mark

    return with_value


def _leaderboard(*args: Any, **options: Any) -> Callable[[Any], Any]:
    return lambda test: _given(test, set_leaderboard_value=lambda value: None)


def _given(test: Any, **extra: Any) -> Any:
    @functools.wraps(test)
    def wrapper(*args: Any, **options: Any) -> Any:
        return test(*args, **options, **extra)

    signature = inspect.signature(test)  # or pytest would look for a fixture of that name
    kept = [each for name, each in signature.parameters.items() if name not in extra]
    vars(wrapper)["__signature__"] = signature.replace(parameters=kept)
    return wrapper


def _missing_files(paths: list[str], base: str = ".") -> list[str]:
    return [path for path in paths if not os.path.isfile(os.path.join(base, path))]
