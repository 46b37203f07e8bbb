"""Allows or refuses the system calls that the seccomp filter sends to the server.

Decisions use only arguments held in registers, which the caller cannot change while it waits.
"""

import ctypes
import errno
import os
import struct

from judge.sandbox.server.seccomp import CLONE_THREAD, MAP_SHARED, SIGNAL_CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.server.launcher import Launcher
    from judge.sandbox.server.processes import OneProcess

_RECEIVE, _SEND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_NOTIFICATION = struct.Struct("QIIiIQ6Q")


class SeccompSupervisor:
    """Answers the calls of one run, and records what it refused. Between runs there are no `processes`."""

    def __init__(
        self, launcher: "Launcher", processes: "OneProcess | None" = None, max_tasks: int = 0, memory: int = 0
    ) -> None:
        self._launcher = launcher
        self._processes = processes
        self._max_tasks = max_tasks
        self._shared_bytes_left = memory
        self.refused = ""
        self.refused_bytes = 0

    def handle_notification(self) -> None:
        kernel, listener = self._launcher.kernel, self._launcher.listener
        notification = ctypes.create_string_buffer(_NOTIFICATION.size)
        try:
            kernel.call("ioctl", listener, _RECEIVE, notification)
            notification_id, caller, _, number, _, _, *arguments = _NOTIFICATION.unpack(notification)
            result = None if self._is_warm(caller) else self.decide(caller, number, arguments)
            reply = struct.pack("QqiI", notification_id, 0, result or 0, _CONTINUE if result is None else 0)
            kernel.call("ioctl", listener, _SEND, reply)
        except (FileNotFoundError, ProcessLookupError, InterruptedError):
            return  # the caller died or was interrupted meanwhile

    def decide(self, caller: int, number: int, arguments: list[int]) -> int | None:
        """What the call returns in place of being made, which is 0 or minus an errno. None lets it go on."""
        numbers = self._launcher.kernel.syscalls.number
        if number == numbers["mmap"]:
            return self._decide_mmap(arguments[1], shared=bool(arguments[3] & MAP_SHARED))
        if not self._processes:
            return -errno.EPERM
        if number in (numbers[name] for name in SIGNAL_CALLS):
            return _decide_signal(self._processes, ctypes.c_int(arguments[0]).value)
        if number == numbers["setpgid"]:  # the leader has a group of its own already, and the kernel would refuse
            own = (0, self._processes.leader)
            return 0 if caller == own[1] and all(ctypes.c_int(each).value in own for each in arguments[:2]) else None
        if number in (numbers.get("chmod"), numbers["fchmod"], numbers["fchmodat"]):
            self._launcher.scratch.make_files_executable()  # the call's own path could lead anywhere
            return 0
        if number != numbers["clone"] or not arguments[0] & CLONE_THREAD:
            self.refused = "fork"
            return -errno.EPERM
        if len(os.listdir(f"/proc/{self._processes.leader}/task")) >= self._max_tasks:
            self.refused = "thread"
            return -errno.EAGAIN
        return None

    def _is_warm(self, caller: int) -> bool:
        """Whether it is the judge's own code. A copy leaves the warm process's session before it runs any other."""
        return bool(self._launcher.warm_pids) and os.getsid(caller) in self._launcher.warm_pids

    def _decide_mmap(self, size: int, shared: bool) -> int | None:
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if size > (self._shared_bytes_left if shared else installed):
            self.refused_bytes = max(self.refused_bytes, size)
            return -errno.ENOMEM
        if shared:
            self._shared_bytes_left -= size
        return None


def _decide_signal(processes: "OneProcess", target: int) -> int | None:
    try:
        if processes.owns(target):
            return None
        os.getpgid(abs(target))
    except ProcessLookupError:  # such as a child that it has reaped
        return -errno.ESRCH
    except OverflowError:
        pass
    return -errno.EPERM
