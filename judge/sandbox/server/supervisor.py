"""Allows or refuses the system calls that the seccomp filter sends to the server (user notifications).

Decisions use only arguments held in registers, which the caller cannot change while it waits.
"""

import ctypes
import errno
import os
import struct

from judge.sandbox.server.kernel import Kernel
from judge.sandbox.server.seccomp import CLONE_THREAD, MAP_SHARED

_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")


class SeccompSupervisor:
    """Answers the notifications of one run, and records what it refused. Between runs there is no `leader`."""

    def __init__(
        self, kernel: Kernel, listener: int, warm_pids: set[int], leader: int = 0, max_tasks: int = 0, memory: int = 0
    ) -> None:
        self._kernel = kernel
        self._listener = listener
        self._warm_pids = warm_pids
        self._leader = leader
        self._max_tasks = max_tasks
        self._shared_bytes_left = memory
        self.refused = ""
        self.refused_bytes = 0

    def handle_notification(self) -> None:
        notification = ctypes.create_string_buffer(_NOTIFICATION.size)
        try:
            self._kernel.call("ioctl", self._listener, _RECEIVE, notification)
            notification_id, caller, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
            error = 0 if self._is_warm(caller) else self._decide(number, arguments)
            reply = struct.pack("QqiI", notification_id, 0, -error, 0 if error else _CONTINUE)
            self._kernel.call("ioctl", self._listener, _SEND, reply)
        except (FileNotFoundError, ProcessLookupError, InterruptedError):
            return  # the caller died or was interrupted meanwhile

    def _is_warm(self, caller: int) -> bool:
        """Whether it is the judge's own code. A copy leaves the warm process's session before it runs any other."""
        return bool(self._warm_pids) and os.getsid(caller) in self._warm_pids

    def _decide(self, number: int, arguments: list[int]) -> int:
        """The errno to answer with, or 0 to let the call go on."""
        numbers = self._kernel.syscalls.number
        if number == numbers["mmap"]:
            return self._decide_mmap(arguments[1], shared=bool(arguments[3] & MAP_SHARED))
        if number in (numbers["kill"], numbers["tkill"], numbers["tgkill"]):
            return self._decide_signal(ctypes.c_int(arguments[0]).value)
        if number != numbers["clone"] or not arguments[0] & CLONE_THREAD:
            self.refused = "fork"
            return errno.EPERM
        if len(os.listdir(f"/proc/{self._leader}/task")) >= self._max_tasks:
            self.refused = "thread"
            return errno.EAGAIN
        return 0

    def _decide_mmap(self, size: int, shared: bool) -> int:
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if size > (self._shared_bytes_left if shared else installed):
            self.refused_bytes = max(self.refused_bytes, size)
            return errno.ENOMEM
        if shared:
            self._shared_bytes_left -= size
        return 0

    def _decide_signal(self, target: int) -> int:
        try:
            ours = target in (0, -self._leader) or (target > 0 and os.getsid(target) == self._leader)
        except OSError:
            ours = False
        return 0 if ours else errno.EPERM
