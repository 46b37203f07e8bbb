"""Starts a program without repeating its start, as a copy of a warm process.

A warm process is the judge's own code, such as an interpreter that has loaded no script. It starts in the sandbox, with
a socket as its descriptor 3, and is given nothing of any run. Then, with the program's side in sandbox/copies.py:

1. The server sends it a new socket. It forks a copy, which keeps that socket, and writes "ready" to it.
2. The server sends the copy a run's command line, descriptors, limits and Landlock ruleset.
3. The copy applies them, writes its pid, closes the socket, and is now that run's program.

Whatever goes wrong before that, the program is started in the usual way instead.
"""

import _socket
import marshal
import os
import select
import stat
import time
import types

from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.scratch import Scratch
from judge.sandbox.server.supervisor import SeccompSupervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from judge.sandbox.command import Command

_MFD_CLOEXEC = 1
_MAX_KEPT = 8
_MAX_WAIT_S = 60
_MAX_REQUEST_BYTES = 1 << 16
_NO_LIMIT = 1 << 60  # a copy cannot raise a limit, so each sets its own
_NO_CPU_LIMIT_S = 10**9


class WarmProcesses:
    """The warm processes of one server, most recently used last."""

    def __init__(self, launcher: Launcher, scratch: Scratch, judge: int) -> None:
        self._launcher = launcher
        self._scratch = scratch
        self._judge = judge
        self._kept: dict[object, WarmProcess | None] = {}  # None for one that could not start

    def with_copy_ready(self, command: "Command", fds: list[int]) -> "WarmProcess | None":
        """None if the command must start cold. It may change the scratch folder."""
        warm_start: Any = command.warm_start
        if not (warm_start and self._launcher.can_start_warm(command)):
            return None
        # A program keeps what it learns as it starts: its environment, its stack size, and which streams are files.
        are_files = [stat.S_ISREG(os.fstat(fd).st_mode) for fd in fds[:2]]
        are_files.append(command.merge_stderr and are_files[1])
        key = (*warm_start.values(), *command.env.items(), command.memory, *are_files)
        if key in self._kept:
            process = self._kept.pop(key)
            if process is None or process.has_copy_ready():
                self._kept[key] = process
                return process
        if len(self._kept) >= _MAX_KEPT and (oldest := self._kept.pop(next(iter(self._kept)))):
            oldest.end()
        self._scratch.reset(warm_start["files"])
        limits = {"cpu_s": _NO_CPU_LIMIT_S, "scratch": _NO_LIMIT, "may_write": True}
        own_command: Any = types.SimpleNamespace(**vars(command) | limits | warm_start)
        self._kept[key] = process = WarmProcess(self._launcher, self._judge, own_command, are_files)
        if not process.has_copy_ready():
            self._launcher.start_error()  # which must not be taken for the program's
            self._kept[key] = None
        return self._kept[key]

    def wait_for_judge(self) -> None:
        """Returns when the judge has sent something. Meanwhile, a copy for the next run may be made."""
        if self._launcher.warm_pids:
            _wait(self._launcher, {self._judge: select.POLLIN}, allow_forks=True)

    def end(self) -> None:
        """They would end by themselves, but a container may have nothing that reaps them."""
        for process in filter(None, self._kept.values()):
            process.end()


class WarmProcess:
    def __init__(self, launcher: Launcher, judge: int, command: "Command", are_files: list[bool]) -> None:
        self._launcher = launcher
        self._judge = judge
        self._orders, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        fds = [*(self._empty_stream(is_file, fd) for fd, is_file in enumerate(are_files)), theirs.detach()]
        try:
            self._pid = launcher.start(command, fds)
        finally:
            for fd in fds:
                os.close(fd)
        launcher.warm_pids.add(self._pid)
        self._is_ready = False
        self._order_copy()

    def has_copy_ready(self) -> bool:
        """Waits for the next copy. If none comes, the warm process is ended."""
        self._is_ready = self._is_ready or bool(self._reply(allow_forks=True))
        return self._is_ready

    def start(self, command: "Command", fds: list[int]) -> int:
        """As `Launcher.start`, with the copy that is ready."""
        calls, ruleset = self._launcher.calls_for_copy(command)
        restrict_self = self._launcher.kernel.syscalls.number["landlock_restrict_self"]
        request = marshal.dumps((command.argv, calls, restrict_self), 2)
        if len(request) > _MAX_REQUEST_BYTES:
            return self._launcher.start(command, fds)
        self._is_ready = False
        self._send(self._copy, request, [*fds, ruleset])
        if not (pid := self._reply(allow_forks=False)):
            return self._launcher.start(command, fds)
        self._copy.close()
        self._order_copy()
        return int(pid)

    def end(self) -> None:
        self._kill()
        self._orders.close()
        self._copy.close()

    def _order_copy(self) -> None:
        self._copy, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        self._send(self._orders, b"fork", [theirs.fileno()])
        theirs.close()

    def _send(self, channel: _socket.socket, message: bytes, fds: list[int]) -> None:
        try:
            self._launcher.kernel.send_fds(channel.fileno(), message, fds)
        except OSError:
            self._kill()  # so there will be no reply

    def _reply(self, allow_forks: bool) -> bytes:
        """Empty if the warm process or its copy has died or hangs, and then both are ended."""
        if self._copy.fileno() < 0:
            return b""
        closed = dict.fromkeys((self._judge, self._orders.fileno()), select.POLLRDHUP)
        awaited = {self._copy.fileno(): select.POLLIN} | closed
        if self._copy.fileno() not in _wait(self._launcher, awaited, allow_forks, time.monotonic() + _MAX_WAIT_S):
            self._kill()  # a copy that has begun its run survives this, and replies
        try:
            reply = self._copy.recv(32)
        except ConnectionError:
            reply = b""
        if not reply:
            self.end()
        return reply

    def _kill(self) -> None:
        """A copy is in the same process group until its run begins."""
        if self._pid in self._launcher.warm_pids:
            self._launcher.warm_pids.remove(self._pid)
            self._launcher.kernel.kill(-self._pid)
            try:
                while True:
                    os.waitpid(-self._pid, 0)
            except ChildProcessError:
                return

    def _empty_stream(self, is_file: bool, fd: int) -> int:
        if is_file:
            return self._launcher.kernel.call("memfd_create", b"stream", _MFD_CLOEXEC)
        reader, writer = os.pipe()
        os.close(reader if fd else writer)
        return writer if fd else reader


def _wait(launcher: Launcher, awaited: dict[int, int], allow_forks: bool, deadline: float | None = None) -> list[int]:
    """Waits for poll events, and gives their descriptors, or none at the deadline.

    `allow_forks` answers the filter's notifications meanwhile, so no program may be running: its monitor must see them.
    """
    assert launcher.listener
    supervisor = SeccompSupervisor(launcher.kernel, launcher.listener, launcher.warm_pids)
    events = select.poll()
    for fd, mask in awaited.items():
        events.register(fd, mask)
    if allow_forks:
        events.register(launcher.listener, select.POLLIN)
    while True:
        ready = [fd for fd, _ in events.poll(deadline and max(deadline - time.monotonic(), 0) * 1000)]
        if launcher.listener not in ready:
            return ready
        supervisor.handle_notification()
