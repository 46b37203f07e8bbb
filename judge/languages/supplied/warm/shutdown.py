"""Runs in the sandbox. Tells when Python's shutdown, which costs more than most tests, would do nothing but free memory."""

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

__builtins__ = dict(vars(builtins))  # the script may replace a built-in function

_MAX_NEW_BLOCKS = 50_000  # listing more objects would add to the script's time and memory


class Shutdown:
    def __init__(self) -> None:
        """Call it once every object so far is in the collector's oldest generation, and before the script runs."""
        self._streams = id(sys.stdout), id(sys.stderr)  # a reference would keep a replaced stream from being closed
        self._count_blocks = sys.getallocatedblocks
        self._max_blocks = self._count_blocks() + _MAX_NEW_BLOCKS
        self._first_object: list[object] = []

    def can_be_skipped(self) -> bool:
        """If so, the output is flushed. The script may have left anything broken, and then the answer is no."""
        try:
            if count_exit_functions() or count_threads() or "threading" in sys.modules or collector_callbacks:
                return False
            if (id(sys.stdout), id(sys.stderr)) != self._streams or not self._has_no_finalizer():
                return False
            TextIOWrapper.flush(sys.stdout)  # type: ignore[arg-type]
            TextIOWrapper.flush(sys.stderr)  # type: ignore[arg-type]
        except BaseException:
            return False
        return True

    def _has_no_finalizer(self) -> bool:
        """Whether freeing the script's objects would run no code. Open files and generators have a `__del__` too."""
        if self._count_blocks() > self._max_blocks:
            return False
        objects = get_objects(0) + get_objects(1)
        if id(self._first_object) not in map(id, objects):  # some of them have moved to the oldest generation
            return False
        # Any other metaclass could run code when its classes are looked at.
        if not {*map(type, map(type, objects))} <= {type, ABCMeta}:
            return False
        kinds = {*map(type, objects)}
        if any(issubclass(kind, type) for kind in kinds - {type, ABCMeta}) or {ProxyType, CallableProxyType} & kinds:
            return False
        # The collector does not list every object, but it does list every class.
        classes = kinds | {each for each in objects if type(each) in (type, ABCMeta)}
        if any(hasattr(kind, "__del__") for kind in classes):
            return False
        callbacks = (
            ReferenceType.__callback__.__get__(each) for each in objects if issubclass(type(each), ReferenceType)
        )
        return all(callback is None or _is_of_abc(callback) for callback in callbacks)


def _is_of_abc(callback: object) -> bool:
    """Whether it only drops a class from the cache of an abstract base class."""
    return type(callback) is type(len) and callback.__name__ == "_destroy"  # type: ignore[attr-defined]
