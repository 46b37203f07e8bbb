"""Keeps a JVM in a sandbox of its own, and runs javac in it.

The host sends one byte when it is ready. A request is a length, then javac's arguments with NULs between them. A reply
is javac's exit status, a length, then what javac printed. Numbers take four bytes, big-endian.
"""

import contextlib
import os
import shutil
import socket
import struct
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.model.problem import MIB
from judge.sandbox.client import Sandbox
from judge.sandbox.command import Command

CLASS = "JavacHost"
_JVM_OPTION = "-J"
# Compared with a cold javac's limits, these are so low that whatever passes them would have passed there too.
_HEAP = ("-Xmx256m", "-Xmn32m")
_CPU_S, _MEMORY = 10, 512 * MIB  # the time is for the host's whole life
_MAX_PRINTED_BYTES = MIB
_MAX_FILES, _MAX_FILE_BYTES = 2000, 64 * MIB
# Even with -proc:none, javac starts the plugins that it finds on the class path, unless it is given this other path.
_NO_PLUGINS = ("-processorpath", os.devnull)


class HostError(Exception):
    """The host has ended, or has passed one of its limits."""


class JavacHost:
    """Only `interrupt` may be called from another thread."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._channel: socket.socket | None = None

    @property
    def is_running(self) -> bool:
        return self._channel is not None

    def start(self, javac: Command, classes: str) -> None:
        """It gets the guards and the JVM options of the command `javac`. The folder `classes` holds its own class."""
        jdk = Path(javac.argv[0]).parents[1]
        options = [word.removeprefix(_JVM_OPTION) for word in javac.argv if word.startswith(_JVM_OPTION)]
        # Without application.home, which javac's launcher sets, the default class path would be the host's own.
        argv = (f"{jdk}/bin/java", *options, *_HEAP, f"-Dapplication.home={jdk}", "-cp", classes, CLASS)
        command = replace(javac, argv=argv, files=(), cpu_s=_CPU_S, memory=_MEMORY, output=0, merge_stderr=False)
        command = replace(command, readable=(*javac.readable, classes), inodes=(os.stat(classes).st_ino,))
        ours, theirs = socket.socketpair()
        with theirs:
            self._channel = ours
            self.sandbox.start(command, [theirs.fileno(), theirs.fileno()])
        if self._read(1) != b"\1":
            raise HostError

    def run(self, javac: Command) -> tuple[int, bytes]:
        """The command's exit status, and what it printed. Its files stay in the scratch folder until the next one."""
        assert self._channel
        scratch = Path(self.sandbox.scratch)
        _replace_files(scratch, javac.files)
        arguments = [*_NO_PLUGINS, *(word for word in javac.argv[1:] if not word.startswith(_JVM_OPTION))]
        request = "\0".join(arguments).encode()
        self._channel.sendall(struct.pack(">I", len(request)) + request)
        status, length = struct.unpack(">II", self._read(8))
        # The sandbox polls the scratch folder, and may not have seen it at its fullest.
        sizes = [path.lstat().st_size for path in scratch.rglob("*")]
        if length > _MAX_PRINTED_BYTES or len(sizes) > _MAX_FILES or sum(sizes) > _MAX_FILE_BYTES:
            raise HostError
        return status, self._read(length)

    def stop(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None
            self.sandbox.cancel()
            with contextlib.suppress(JudgeError):  # the JVM could not be started, or the sandbox has ended
                self.sandbox.wait()

    def interrupt(self) -> None:
        self.sandbox.interrupt()

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self.sandbox.close()

    def _read(self, count: int) -> bytes:
        """It needs no timeout, since the sandbox ends a host that passes its wall-clock limit."""
        assert self._channel
        data = b""
        while len(data) < count:
            if not (chunk := self._channel.recv(count - len(data))):
                raise HostError
            data += chunk
        return data


def _replace_files(folder: Path, files: Sequence[tuple[str, bytes | None]]) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
        else:
            os.unlink(entry)
    for name, content in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content or b"")
