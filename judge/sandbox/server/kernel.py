"""The Linux calls that Python does not wrap."""

import _socket
import ctypes
import os
import struct

from judge.sandbox.server.syscalls import Syscalls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    PreparedCall = tuple[Any, ...]  # a function that returns -1 if it fails, and its arguments

SIGKILL = 9
PR_SET_PDEATHSIG = 1
PR_SET_DUMPABLE = 4
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
_SIGCHLD = 17
_CLONE_VFORK = 0x4000
_AT_FDCWD = -100
_CAPABILITY_VERSION_3 = 0x20080522


def c_string_array(words: "Iterable[str]") -> "ctypes.Array[ctypes.c_char_p]":
    encoded = [os.fsencode(word) for word in words]
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


class Kernel:
    """Makes system calls by name. `supported` is false where we do not know the system call numbers.

    Installing a seccomp filter costs more than starting a program, so the server installs it once, on itself, and every
    child inherits it. The filter allows any call whose sixth argument is the random `bypass_token`, which the server
    adds to its own calls. `exec` erases the token from a child along with the rest of its memory.
    """

    def __init__(self) -> None:
        self.syscalls = Syscalls.here()
        self.supported = bool(self.syscalls.number)
        self.bypass_token = int.from_bytes(os.urandom(8)) >> 1
        self.libc = ctypes.PyDLL(None, use_errno=True)
        self._syscall = self.libc.syscall
        self._syscall.restype = ctypes.c_long
        self._syscall.argtypes = [ctypes.c_void_p] * 7

    def call(self, name: str, a: object = 0, b: object = 0, c: object = 0, d: object = 0) -> int:
        result: int = self._syscall(self.syscalls.number[name], a, b, c, d, 0, self.bypass_token)
        if result < 0:
            raise self.error()
        return result

    def prepare_call(self, name: str, a: int = 0, b: int = 0) -> "PreparedCall":
        return self._syscall, self.syscalls.number[name], a, b, 0, 0, 0, self.bypass_token

    def error(self) -> OSError:
        code = ctypes.get_errno()
        return OSError(code, os.strerror(code))

    def prctl(self, option: int, value: int) -> None:
        if self.supported:
            self.call("prctl", option, value)

    def drop_capabilities(self) -> None:
        """Drops root's privileges. The uid stays, since interpreters may be installed in root's home."""
        self.call("prctl", PR_SET_NO_NEW_PRIVS, 1)
        self.call("capset", (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), bytes(24))

    def fork(self, suspend: bool) -> int:
        """`suspend` stops the parent until the child's `exec`, so that only the child copies shared pages."""
        return self.call("clone", _CLONE_VFORK | _SIGCHLD if suspend else _SIGCHLD) if self.supported else os.fork()

    def new_session_calls(self) -> "list[PreparedCall]":
        """The calls that make a child lead its own session, and get SIGKILL when the server dies."""
        return (
            [self.prepare_call("setsid"), self.prepare_call("prctl", PR_SET_PDEATHSIG, SIGKILL)]
            if self.supported
            else [(os.setsid,)]
        )

    def kill(self, target: int) -> None:
        """Kills a process, or a group if negative, unless it has gone already."""
        try:
            if self.supported:
                self.call("kill", target, SIGKILL)
            else:
                os.kill(target, SIGKILL)
        except (ProcessLookupError, PermissionError):  # macOS answers EPERM for a group of zombies
            return

    def send_fds(self, channel: int, message: bytes, fds: list[int]) -> None:
        """The filter refuses `sendmsg`, so Python's own cannot be used."""
        length = _socket.CMSG_LEN(4 * len(fds))
        rights = struct.pack(f"Nii{len(fds)}i", length, _socket.SOL_SOCKET, _socket.SCM_RIGHTS, *fds)
        control, data = ctypes.create_string_buffer(rights), ctypes.create_string_buffer(message)
        vector = ctypes.create_string_buffer(struct.pack("PN", ctypes.addressof(data), len(message)))
        header = struct.pack("PIPNPNi0P", 0, 0, ctypes.addressof(vector), 1, ctypes.addressof(control), length, 0)
        self.call("sendmsg", channel, header, _socket.MSG_NOSIGNAL)

    def make_accessible(self, folder: str) -> None:
        if self.supported:
            self.call("fchmodat", _AT_FDCWD, os.fsencode(folder), 0o700)
        else:
            os.chmod(folder, 0o700)
