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
import time

from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.supervisor import SeccompSupervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command

_MFD_CLOEXEC = 1
_MAX_WAIT_S = 20
_MAX_REQUEST_BYTES = 1 << 16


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
        if self._copy.fileno() not in wait_for(self._launcher, awaited, allow_forks, time.monotonic() + _MAX_WAIT_S):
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


def wait_for(
    launcher: Launcher, awaited: dict[int, int], allow_forks: bool, deadline: float | None = None
) -> list[int]:
    """Waits for poll events, and gives their descriptors, or none at the deadline.

    `allow_forks` answers the filter's notifications meanwhile, so no program may be running: its monitor must see them.
    """
    assert launcher.listener
    supervisor = SeccompSupervisor(launcher)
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
