"""Runs in the sandbox, in place of a script. Each copy of this process then runs one script as `python SCRIPT` would.

It is started with the script's options and environment. If it exits instead of making copies, scripts start cold.
Like the modules that it imports, it uses `posix` and not `os`, which it would keep from being freed at the usual time.
"""

from __future__ import annotations

import gc
import posix
import sys
from _functools import partial  # type: ignore[import-not-found]
from itertools import starmap

from c_functions import CFunctions  # type: ignore[import-not-found]
from copies import become_copy  # type: ignore[import-not-found]
from shutdown import Shutdown  # type: ignore[import-not-found]
from startup import can_be_shared  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NoReturn

_SET_BY_RUN = ("__file__", "__cached__")
_CALLS_BENEATH_SCRIPT = (b"partial", b"next", b"run_file")  # each counts towards the recursion limit


class Script:
    def __init__(self, cold_modules: set[str]) -> None:
        """`cold_modules` are those that a script finds already loaded."""
        self._cold_modules = cold_modules
        self._exception_hook = sys.excepthook
        self._c = CFunctions()
        self._exit_at_once, self._exit = posix._exit, SystemExit  # kept now, since the script may replace them

    def run(self) -> NoReturn:
        """Runs the script with no Python frame beneath it, which a traceback or a deep recursion would meet.

        1. This raises an exception. Python leaves every frame, and calls the exception hook.
        2. The hook is made of C functions. It takes one item from `_prepare`, which forks the copies.
        3. In a copy, it passes that item to `run_file`, and the script's result to `_finish`.
        """
        if not can_be_shared(self._cold_modules):
            posix._exit(1)
        results = starmap(self._c.run_file, self._prepare())
        hook = sys.excepthook = partial(self._c.next, map(self._finish, results))
        raise RuntimeError(hook)  # which keeps the hook alive

    def _prepare(self) -> Iterator[tuple[object, ...]]:
        """Yields the arguments of `run_file`, once in each copy."""
        options = len(sys.orig_argv) - len(sys.argv)
        self._undo_own_start()
        gc.collect()
        self._shutdown = Shutdown()
        sys.orig_argv[:] = argv = become_copy(self._c.syscall)
        sys.argv[:] = argv[options:]
        if threading := sys.modules.get("threading"):  # before Python 3.13, a fork leaves this out
            threading.main_thread()._native_id = threading.get_native_id()
        path = sys.argv[0].encode(errors="surrogateescape")
        if not (file := self._c.fopen(path, b"rbe")):
            posix.execv(argv[0], argv)  # so that Python says why in its own words
        sys.path[0] = self._c.realpath(path, None).rpartition(b"/")[0].decode(errors="surrogateescape")
        sys.path_importer_cache[sys.argv[0]] = None
        for _ in _CALLS_BENEATH_SCRIPT:
            self._c.leave_call()
        yield file, path, 1, None

    def _undo_own_start(self) -> None:
        sys.excepthook = self._exception_hook
        for name in [name for name in vars(sys) if name.startswith("last_")]:
            delattr(sys, name)
        for name in sys.modules.keys() - self._cold_modules:
            del sys.modules[name]
        for path in [path for path in sys.path_importer_cache if path.startswith(sys.path[0])]:
            del sys.path_importer_cache[path]
        own = vars(sys.modules["__main__"])
        self._c.keep(own)  # Python uses it after the hook returns, without a reference of its own
        sys.modules["__main__"] = main = type(sys)("__main__")
        vars(main).update((name, own[name]) for name in own if name.startswith("__") and name not in _SET_BY_RUN)

    def _finish(self, status: int) -> None:
        """The script has ended, but not by SystemExit. If it failed, returning makes Python exit as it should."""
        for name in _CALLS_BENEATH_SCRIPT:
            self._c.enter_call(name)
        if not status:
            if self._shutdown.can_be_skipped():
                self._exit_at_once(0)
            raise self._exit
