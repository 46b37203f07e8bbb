"""Runs in the sandbox. Loads the real `multiprocessing` in its own place, and fits it to the sandbox.

Its semaphores become unnamed, since a named one is a file in /dev/shm, where no program may write. Even a `ThreadPool`
makes one. Only a forked process can share an unnamed one. A pool has the same size on every machine.
"""

import importlib
import os
import sys

_SEMAPHORE_BYTES = 64
_CORES = 2

_path = sys.path[:]
sys.path[:] = [folder for folder in _path if folder != os.path.dirname(__file__)]
del sys.modules[__name__]
_native = importlib.import_module("_multiprocessing")
_real = importlib.import_module(__name__)
sys.path[:] = _path

_real.context._default_context._default_context = _real.get_context("fork")
vars(importlib.import_module("multiprocessing.heap").Arena).get("_dir_candidates", []).clear()
vars(os).update({name: lambda: _CORES for name in ("cpu_count", "process_cpu_count") if hasattr(os, name)})

_named = _native.SemLock
_held: "list[object]" = []  # the semaphores' memory, which a SemLock does not keep alive


class SemLock(_named):  # type: ignore[misc, valid-type]
    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> "SemLock":
        try:
            return _named(kind, value, maxvalue, name, unlink)  # type: ignore[no-any-return]
        except (PermissionError, FileNotFoundError):
            import ctypes
            import mmap

            memory = ctypes.c_char.from_buffer(mmap.mmap(-1, _SEMAPHORE_BYTES))
            _held.append(memory)
            ctypes.CDLL(None).sem_init(ctypes.byref(memory), True, value)
            return _named._rebuild(ctypes.addressof(memory), kind, maxvalue, None)  # type: ignore[no-any-return]


_native.SemLock = SemLock  # type: ignore[attr-defined]
