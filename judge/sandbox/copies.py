"""The program's side of a warm start: it starts once, and each run is a copy of it. See server/warm.py.

This file runs inside the sandbox, in the Python that submissions use, so it imports nothing from the judge.
"""

from __future__ import annotations

import _socket
import marshal
import posix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_ORDERS = 3
_MAX_FDS = 16
_FD_BYTES = 4
_MAX_REQUEST_BYTES = 1 << 16


def become_copy(syscall: Callable[..., int]) -> list[str]:
    """Returns the run's command line in each copy, once it has the run's descriptors, limits and guards.

    It never returns in the process that calls it. `syscall` is the C function of that name.
    """
    server = _wait_for_fork()
    request, (*fds, ruleset) = _receive(server)
    argv, calls, restrict_self = marshal.loads(request)
    for call in (*calls, (restrict_self, ruleset, 0)):
        if syscall(*call) == -1:
            posix._exit(1)
    server.send(b"%d" % posix.getpid())
    server.close()
    for target, fd in enumerate(fds):
        posix.dup2(fd, target)
    for fd in (*fds, ruleset):
        if fd >= len(fds):
            posix.close(fd)
    return list(argv)


def _wait_for_fork() -> _socket.socket:
    """Returns in each copy, with its own socket to the server."""
    orders = _socket.socket(fileno=_ORDERS)
    while True:
        _, (fd,) = _receive(orders)
        # After two forks the copy is an orphan, and so the server's child, which the server measures like any other.
        if not (parent := posix.fork()):
            if posix.fork():
                posix._exit(0)
            orders.close()
            return _socket.socket(fileno=fd)
        posix.waitpid(parent, 0)
        posix.write(fd, b"ready")
        posix.close(fd)


def _receive(channel: _socket.socket) -> tuple[bytes, list[int]]:
    message, attached, _, _ = channel.recvmsg(_MAX_REQUEST_BYTES, _socket.CMSG_SPACE(_FD_BYTES * _MAX_FDS))
    if not message:
        posix._exit(0)
    return message, memoryview(attached[0][2]).cast("i").tolist()
