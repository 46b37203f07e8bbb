"""Starts a program again without repeating its start, from a copy that it left of itself.

The program gets a socket as its last descriptor. Before it runs any code that is not trusted, it forks once, which is
the only fork that it is allowed. It writes the copy's pid to the socket, and closes it. When the program ends, the copy
becomes the server's child. It is sent the next run's descriptors and is then that run's program, under the same guards.
"""

import _socket
import ctypes
import os
import struct

from judge.sandbox.server import usage
from judge.sandbox.server.kernel import Kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from judge.sandbox.command import Command


class Spare:
    def __init__(self, kernel: Kernel, execute: "Callable[[Command, list[int]], int]") -> None:
        self._kernel = kernel
        self._execute = execute
        self._channel: _socket.socket | None = None
        self._command: Command | None = None

    def start(self, command: "Command", fds: list[int]) -> int:
        """Returns the program's pid. A copy serves only the command that it was started with, whatever the files."""
        if self._channel and command == self._command:
            try:
                pid = int(self._channel.recv(32, _socket.MSG_DONTWAIT))
                self._send(self._channel, fds)
                return pid
            except (OSError, ValueError):  # the last run was stopped before it forked, or the copy has died
                pass
        self.discard()
        self._command = command
        self._channel, theirs = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
        try:
            return self._execute(command, [*fds, theirs.fileno()])
        finally:
            theirs.close()

    def discard(self) -> None:
        if self._channel:
            self._channel.close()
            for pid in usage.children(os.getpid()):
                self._kernel.kill(pid)
                os.waitpid(pid, 0)

    def _send(self, channel: _socket.socket, fds: list[int]) -> None:
        """The filter refuses `sendmsg`, so this makes the call itself, with the server's token."""
        rights = struct.pack(
            f"Nii{len(fds)}i", _socket.CMSG_LEN(4 * len(fds)), _socket.SOL_SOCKET, _socket.SCM_RIGHTS, *fds
        )
        control, byte = ctypes.create_string_buffer(rights), ctypes.create_string_buffer(1)
        vector = ctypes.create_string_buffer(struct.pack("PN", ctypes.addressof(byte), 1))
        header = struct.pack("PIPNPNi0P", 0, 0, ctypes.addressof(vector), 1, ctypes.addressof(control), len(rights), 0)
        self._kernel.call("sendmsg", channel.fileno(), header, _socket.MSG_NOSIGNAL)
