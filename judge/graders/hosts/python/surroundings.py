"""Watches what a test changes around the submission, so that the same can be done in the submission's process."""

from __future__ import annotations

import io
import os
import random
import sys
from operator import is_
from os import getcwd
from types import ModuleType
from typing import Any, Iterator

_OF_SYS = ("stdin", "stdout", "stderr", "argv", "exit", "platform")
_NOT_WATCHED = ("sys", "unittest", "pytest", "gradescope_utils", "__future__", "mock")
_ABSENT = object()


class Surroundings:
    def __init__(self, words: set[str], test_modules: set[str], remote: set[str]) -> None:
        """A module is watched if `words`, those of the tests' code, have every part of its name."""
        self._words = (words | {"builtins"}) - {*_NOT_WATCHED, *test_modules, *remote}
        self._test_modules = test_modules
        self._originals: dict[str, dict[str, Any]] = {}  # by module
        self._told: dict[str, dict[str, Any]] = {}
        self._module_count = 0
        self._is_seeded = False
        self._wrap_seed()
        self._watch_new_modules()
        self._originals["sys"] = self._told["sys"] = _values("sys")
        self._settings = self._read_settings()
        self._argv = list(sys.argv)

    def changes(self) -> Iterator[tuple[Any, ...]]:
        self._watch_new_modules()
        for module, told in self._told.items():
            now = _values(module)
            if len(now) != len(told) or not all(map(is_, now.values(), told.values())):
                self._told[module] = dict(now)
                for name in {**told, **now}:
                    if (value := now.get(name, _ABSENT)) is not told.get(name, _ABSENT):
                        yield from self._change(module, name, value)
        if sys.argv != self._argv:
            self._argv = list(sys.argv)
            yield "patch", "sys", "argv", sys.argv
        before, self._settings = self._settings, self._read_settings()
        yield from (each for each in self._settings if each not in before)
        if self._is_seeded:
            self._is_seeded = False
            yield "random", random.getstate()

    def _change(self, module: str, name: str, value: Any) -> Iterator[tuple[Any, ...]]:
        if value is _ABSENT or value is self._originals[module].get(name, _ABSENT):
            yield "restore", module, name
        elif name in ("stdout", "stderr") and module == "sys" and isinstance(value, io.TextIOBase):
            yield "capture", name
        elif not name.startswith("_") and not isinstance(value, ModuleType):
            is_lazy = name not in self._originals[module] and not self._is_from_tests(value)  # the module added it
            if not is_lazy:
                yield "patch", module, name, value

    def _watch_new_modules(self) -> None:
        if len(sys.modules) == self._module_count:
            return
        self._module_count = len(sys.modules)
        for name in [name for name in sys.modules if name.partition(".")[0] in self._words]:
            if name not in self._told and self._words.issuperset(name.split(".")):
                # A test may import a module and patch it before it is seen here.
                values = {key: each for key, each in _values(name).items() if not self._is_from_tests(each)}
                self._originals[name] = self._told[name] = values

    def _is_from_tests(self, value: Any) -> bool:
        made_in = value.__module__ if type(value).__name__ in ("function", "type") else type(value).__module__
        return made_in == "unittest.mock" or made_in in self._test_modules

    def _read_settings(self) -> list[tuple[str, Any]]:
        settings: list[tuple[str, Any]] = [("recursion", sys.getrecursionlimit())]
        if "chdir" in self._words:
            settings.append(("folder", getcwd()))
        if not self._words.isdisjoint(("environ", "setenv", "delenv")):
            settings.append(("environ", tuple(os.environ.items())))
        return settings

    def _wrap_seed(self) -> None:
        """The generator's state is sent only after `seed`, and never taken back: a submission could rig it."""
        seed = random.seed

        def noted_seed(*args: Any, **options: Any) -> None:
            self._is_seeded = True
            seed(*args, **options)

        vars(random)["seed"] = noted_seed


def _values(module: str) -> dict[str, Any]:
    if module == "sys":
        return {name: getattr(sys, name, None) for name in _OF_SYS}
    return getattr(sys.modules.get(module), "__dict__", {})
