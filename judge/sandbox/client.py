"""The judge's handle on one fork server."""

import contextlib
import fcntl
import os
import signal
import socket
import struct
import sys
import threading
from collections.abc import Sequence
from functools import cached_property
from typing import BinaryIO

from msgspec import to_builtins
from msgspec.structs import replace

from judge.errors import JudgeError
from judge.sandbox import streams
from judge.sandbox.command import Command, Kind, RunResult
from judge.sandbox.server import wire

_ELF_64_LITTLE = b"\x7fELF\x02\x01"
_PT_LOAD = 1
_BOOT = "import sys; sys.path.append(sys.argv[1]); from judge.sandbox.server.main import main; main()"
_IMPORT_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class Sandbox:
    """Runs one command at a time. Only `cancel` and `interrupt` may be called from another thread."""

    def __init__(self, contained: bool, kind: Kind, folder: str = "") -> None:
        """`folder` is another sandbox's working folder, which this one then shares, and leaves to that one to empty."""
        self._is_guest = bool(folder)
        self._channel, theirs = socket.socketpair()
        self._sending = threading.Lock()
        self._repeatable: Command | None = None
        self.broken = False
        with theirs:
            self.pid = os.posix_spawn(
                sys.executable,
                [sys.executable, "-I", "-S", "-X", "utf8", "-c", _BOOT, _IMPORT_ROOT],
                # Otherwise every child would look up anew the functions that only children call.
                {"LD_BIND_NOW": "1"} | {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"},
                file_actions=[
                    (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
                    (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
                ],
                setpgroup=0,  # Ctrl-C is for the judge, which then closes the channel
            )
        self._send((temporary_folder(), contained, kind, folder))

    @property
    def scratch(self) -> str:
        """The working folder, which keeps a program's files until the next one starts."""
        return self._greeting[0]

    @property
    def features(self) -> frozenset[str]:
        """Which of `landlock`, `seccomp` and `proc` are in use."""
        return frozenset(self._greeting[1])

    def run(self, command: Command, fds: Sequence[int]) -> RunResult:
        self.start(command, fds)
        run = self.wait()
        if run.signal == signal.SIGSEGV and not run.refused_bytes:
            return replace(run, refused_bytes=_unloadable_bytes(command.argv[0]))
        return run

    def capture(self, command: Command, stdin: BinaryIO, *more_fds: int) -> tuple[RunResult, bytes]:
        """Runs a command, and gives what it printed."""
        with streams.empty_file() as output:
            run = self.run(command, [stdin.fileno(), output.fileno(), *more_fds])
            return run, streams.contents(output, command.output)

    def start(self, command: Command, fds: Sequence[int]) -> None:
        """`fds` are its input, its output, and any more that it gets from descriptor 3 on."""
        if command.processes and command.output:
            # Or on some kernels, processes that print at once overwrite each other.
            fcntl.fcntl(fds[1], fcntl.F_SETFL, os.O_APPEND)
        if self.scratch:
            self._send({} if command is self._repeatable else to_builtins(command, builtin_types=[bytes]), fds)
            self._repeatable = None if command.files else command

    def wait(self) -> RunResult:
        reply = self._receive()
        if not isinstance(reply, dict):
            raise JudgeError(str(reply))
        return RunResult(**reply)

    def fileno(self) -> int:
        """Becomes readable when `wait` would not block."""
        return self._channel.fileno()

    def cancel(self) -> None:
        with contextlib.suppress(JudgeError):
            self._send(None)

    def interrupt(self) -> None:
        """Ends the server, and with it whatever it is running."""
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.interrupt()
        self._channel.close()
        with contextlib.suppress(ChildProcessError):
            os.waitpid(self.pid, 0)
        if self.broken and not self._is_guest and "_greeting" in vars(self):
            import shutil

            shutil.rmtree(self.scratch, ignore_errors=True)

    @cached_property
    def _greeting(self) -> tuple[str, list[str]]:
        greeting = self._receive()
        assert isinstance(greeting, tuple)
        return greeting

    def _send(self, message: object, fds: Sequence[int] = ()) -> None:
        try:
            with self._sending:
                wire.send(self._channel, message, fds)
        except OSError as error:
            raise self._lost() from error

    def _receive(self) -> object:
        try:
            return wire.receive(self._channel)[0]
        except (EOFError, OSError) as error:
            raise self._lost() from error

    def _lost(self) -> JudgeError:
        self.broken = True
        return JudgeError("the process that runs programs for the judge ended unexpectedly")


def copies_source() -> bytes:
    """The module with which a Python program becomes a warm process."""
    with open(os.path.join(os.path.dirname(__file__), "copies.py"), "rb") as file:
        return file.read()


def temporary_folder() -> str:
    """As `tempfile.gettempdir`, without that module's import time."""
    chosen = os.environ.get("TMPDIR", "")
    return os.path.abspath(chosen) if os.access(chosen, os.W_OK | os.X_OK) else "/tmp"


def _unloadable_bytes(path: str) -> int:
    """The size of the program's largest segment if that is more than the machine has, else 0."""
    try:
        with open(path, "rb") as file:
            head = file.read(4096)
        magic, headers_offset, header_size, count = struct.unpack_from("<6s26xQ14xHH", head)
        if magic != _ELF_64_LITTLE:
            return 0
        segments = [struct.unpack_from("<I36xQ", head, headers_offset + header_size * index) for index in range(count)]
    except (OSError, OverflowError, struct.error):
        return 0
    largest: int = max((size for kind, size in segments if kind == _PT_LOAD), default=0)
    return largest if largest > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") else 0
