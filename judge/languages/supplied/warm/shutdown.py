"""Runs in the sandbox. Tells when Python's shutdown, which costs more than most tests, would only free memory."""

from __future__ import annotations

import builtins
import sys
from _io import TextIOWrapper
from _thread import _count as count_threads
from _weakref import CallableProxyType, ProxyType, ReferenceType
from abc import ABCMeta
from atexit import _ncallbacks as count_exit_functions
from gc import callbacks as collector_callbacks
from gc import get_objects

# The script may replace a built-in function.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

_MAX_NEW_BLOCKS = 50_000  # listing more objects would add to the script's time and memory
# Another module written in C may act when its objects are freed, as sqlite3 does, without having a `__del__`.
_PLAIN_C_MODULES = frozenset((
    "_bisect", "_collections", "_functools", "_heapq", "_operator", "_random", "_sha2", "_sha512", "_sre", "_string",
    "_struct", "_typing", "array", "cmath", "errno", "gc", "itertools", "math", "resource", "time",
))  # fmt: skip


class Shutdown:
    def __init__(self) -> None:
        """Call it once every object so far is in the collector's oldest generation, and before the script runs."""
        self._streams = _streams()
        self._known_modules = _PLAIN_C_MODULES.union(sys.modules)
        self._count_blocks = sys.getallocatedblocks
        self._max_blocks = self._count_blocks() + _MAX_NEW_BLOCKS
        self._first_object: list[object] = []

    def can_be_skipped(self) -> bool:
        """If so, the output is flushed. The script may have left anything broken, and then the answer is no."""
        try:
            if count_exit_functions() or count_threads() or "threading" in sys.modules or collector_callbacks:
                return False
            if _streams() != self._streams or self._has_other_c_module() or not self._has_no_finalizer():
                return False
            TextIOWrapper.flush(sys.stdout)  # type: ignore[arg-type]
            TextIOWrapper.flush(sys.stderr)  # type: ignore[arg-type]
        except BaseException:
            return False
        return True

    def _has_other_c_module(self) -> bool:
        added = [sys.modules[name] for name in sys.modules.keys() - self._known_modules]
        return not all(type(each) is type(sys) and vars(each).get("__file__", "").endswith(".py") for each in added)

    def _has_no_finalizer(self) -> bool:
        """Whether freeing the script's objects would run no code. Open files and generators have a `__del__` too."""
        if self._count_blocks() > self._max_blocks:
            return False
        objects = get_objects(0) + get_objects(1)
        if id(self._first_object) not in map(id, objects):  # some of them have moved to the oldest generation
            return False
        classes = [each for each in objects if issubclass(type(each), type)]  # their instances may not be listed
        classes += map(type, objects)
        if not {*map(type, classes)} <= {type, ABCMeta}:  # another metaclass could run code when it is looked at
            return False
        if any(hasattr(each, "__del__") or each in (ProxyType, CallableProxyType) for each in {*classes}):
            return False
        return all(_is_silent(each) for each in objects if issubclass(type(each), ReferenceType))


def _streams() -> list[tuple[int, int]]:
    """Changes if a stream or one of its methods is replaced. A reference would keep the old one from being closed."""
    return [(id(stream), len(vars(stream))) for stream in (sys.stdout, sys.stderr)]


def _is_silent(reference: object) -> bool:
    """Whether a weak reference has no callback, or one that only drops a class from an abstract base class's cache."""
    callback = vars(ReferenceType)["__callback__"].__get__(reference)
    return callback is None or (type(callback) is type(len) and callback.__name__ == "_destroy")
