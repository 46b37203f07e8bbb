"""Runs in the sandbox. Loads the real `multiprocessing` in its own place, and makes its semaphores unnamed.

A named semaphore is a file in /dev/shm, where no program may write. Even a `ThreadPool` makes one.
"""

import importlib
import os
import sys

_SEMAPHORE_BYTES = 64

_path = sys.path[:]
sys.path[:] = [folder for folder in _path if folder != os.path.dirname(__file__)]
del sys.modules[__name__]
_native = importlib.import_module("_multiprocessing")
importlib.import_module(__name__)
sys.path[:] = _path

_named = _native.SemLock
_held: "list[object]" = []  # the semaphores' memory, which a SemLock does not keep alive


class SemLock(_named):  # type: ignore[misc, valid-type]
    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> "SemLock":
        try:
            return _named(kind, value, maxvalue, name, unlink)  # type: ignore[no-any-return]
        except PermissionError:
            import ctypes
            import mmap

            memory = ctypes.c_char.from_buffer(mmap.mmap(-1, _SEMAPHORE_BYTES))
            _held.append(memory)
            ctypes.CDLL(None).sem_init(ctypes.byref(memory), True, value)
            return _named._rebuild(ctypes.addressof(memory), kind, maxvalue, None)  # type: ignore[no-any-return]


_native.SemLock = SemLock  # type: ignore[attr-defined]
