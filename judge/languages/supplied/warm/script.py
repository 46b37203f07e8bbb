"""Runs in the sandbox, in place of a script. Each copy of this process then runs one script as `python SCRIPT` would.

It is started with the script's options and environment. If it exits instead of making copies, scripts start cold.
Like the modules that it imports, it uses `posix` and not `os`, which it would keep from being freed at the usual time.
"""

from __future__ import annotations

import gc
import posix
import sys
from _functools import partial  # type: ignore[import-not-found]
from _thread import _count as count_threads
from itertools import starmap

from c_functions import CFunctions  # type: ignore[import-not-found]
from copies import become_copy  # type: ignore[import-not-found]
from shutdown import Shutdown  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import NoReturn

_TESTED_VERSIONS = range(10, 15)  # of CPython 3
_FIRST_FREE_FD = 4
_SET_BY_RUN = ("__file__", "__cached__")
_CALLS_BENEATH_SCRIPT = (b"",) * 3  # C functions, which count towards the recursion limit


class Script:
    def __init__(self, cold_modules: set[str]) -> None:
        """`cold_modules` are those that a script finds already loaded."""
        self._cold_modules = cold_modules
        self._exception_hook = sys.excepthook
        self._c = CFunctions()
        self._exit = SystemExit

    def run(self) -> NoReturn:
        """Ends the running script with an exception, so that Python calls a hook that runs the real one.

        The hook is made of C functions, so neither a traceback nor a deep recursion meets a frame beneath the script.
        """
        if not _is_supported():
            posix._exit(1)
        hook = sys.excepthook = partial(self._c.next, map(self._finish, starmap(self._c.run_file, self._prepare())))
        raise RuntimeError(hook)  # which keeps the hook alive

    def _prepare(self) -> Iterator[tuple[object, ...]]:
        """Yields the arguments of `run_file`, once in each copy."""
        options = len(sys.orig_argv) - len(sys.argv)
        self._undo_own_start()
        gc.collect()
        self._shutdown = Shutdown()
        sys.orig_argv[:] = argv = become_copy(self._c.syscall)
        sys.argv[:] = argv[options:]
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
                self._c.exit(0)
            raise self._exit


def _is_supported() -> bool:
    """Code that the Python itself runs at its start may have opened a file or started a thread, which a copy lacks."""
    is_tested = sys.implementation.name == "cpython" and sys.version_info.minor in _TESTED_VERSIONS
    posix.close(first_free := posix.dup(0))
    return is_tested and "t" not in sys.abiflags and first_free == _FIRST_FREE_FD and not count_threads()
