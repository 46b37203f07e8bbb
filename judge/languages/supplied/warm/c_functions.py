"""Runs in the sandbox. The C functions that a warm Python needs, from the C library and from CPython itself.

It uses `_ctypes`, since importing `ctypes` would load modules that a script expects to load itself.
"""

from __future__ import annotations

import _ctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_Simple: Any = _ctypes._SimpleCData


class _Int(_Simple):  # type: ignore[misc]
    _type_ = "i"


class _Pointer(_Simple):  # type: ignore[misc]
    _type_ = "P"


class _String(_Simple):  # type: ignore[misc]
    _type_ = "z"


class _Object(_Simple):  # type: ignore[misc]
    _type_ = "O"


class _Function(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI


class CFunctions:
    def __init__(self) -> None:
        self._handle = _ctypes.dlopen(None)  # type: ignore[arg-type]
        self.syscall = self._find("syscall")
        self.fopen = self._find("fopen", _Pointer)
        self.realpath = self._find("realpath", _String)
        self.run_file = self._find("PyRun_SimpleFileExFlags", _Int, (_Pointer, _String, _Int, _Pointer))
        self.keep = self._find("Py_IncRef", _Int, (_Object,))
        self.enter_call = self._find("Py_EnterRecursiveCall")
        self.leave_call = self._find("Py_LeaveRecursiveCall")
        # It serves as an exception hook, and ignores the three arguments that a hook is given.
        self.next = self._find("PyIter_Next", _Object, (_Object,) * 4)

    def _find(self, name: str, result: type = _Int, arguments: tuple[type, ...] = ()) -> Any:
        function: Any = _Function((name, self))  # type: ignore[arg-type]
        function.restype = result
        if arguments:
            function.argtypes = arguments
        return function
