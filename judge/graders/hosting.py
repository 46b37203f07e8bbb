"""Calls a problem's Python checker, validator or generator in a sandboxed process that stays loaded."""

import os
import signal
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

import checkers
from judge.errors import JudgeError, ProgramHung
from judge.languages.classify import failure_of
from judge.languages.program import FOREVER_S, Program
from judge.model.problem import CHECK_TIME_S, MIB, TOOL_LIMITS, Source
from judge.sandbox.client import Sandbox

Function = Literal["check", "validate", "generate"]

_HOST = "_judge_host.py"
_RENEW = b"\n"
_MAX_REPLY_BYTES = 64 * MIB


class Reply(Struct, frozen=True):
    error: str | None = None
    needs_answer: bool = False
    share: float = 0.0
    message: str | None = None
    choices: list[str] | None = None  # a generator's, in hexadecimal, since JSON parsers limit an integer's length


def checkers_files() -> dict[str, bytes]:
    return {f"checkers/{path.name}": path.read_bytes() for path in Path(checkers.__file__).parent.glob("*.py")}


def with_host(source: Source) -> Source:
    """The problem's code with the host and the `checkers` package beside it, so that a change to any rebuilds it."""
    files = dict(source.files) | checkers_files() | {_HOST: (Path(__file__).parent / "hosts/host.py").read_bytes()}
    return Source(source.name, tuple(sorted(files.items())), "python", _HOST)


class Host:
    def __init__(self, sandbox: Sandbox, program: Program, source: Source, function: Function) -> None:
        self._sandbox = sandbox
        self._program = program
        self._name = source.name
        self._seconds = CHECK_TIME_S if function == "check" else TOOL_LIMITS.time_s
        entry = os.path.splitext(source.entry or source.files[0][0])[0] + ".py"
        command = program.command(TOOL_LIMITS, entry, function, str(self._seconds))
        data = tuple((name, content) for name, content in source.files if not name.lower().endswith(".py"))
        self._command = replace(command, cpu_s=FOREVER_S, wall_s=FOREVER_S, output=0, files=data)
        self._channel: socket.socket | None = None
        self._caller: object = None

    @property
    def is_usable(self) -> bool:
        """One that is running has already read its files."""
        return not self._sandbox.broken and (self._channel is not None or self._program.is_intact)

    def call(self, caller: object, request: object, files: Sequence[int]) -> Reply:
        """Nothing that the function changes for one `caller` is seen by the next."""
        try:
            channel = self._channel_for(caller)
            message = msgspec.json.encode(request) + b"\n"
            channel.sendall(message[socket.send_fds(channel, [message], files) :])
            reply = msgspec.json.decode(_read_line(channel), type=Reply)
        except TimeoutError:
            self._stop()
            raise ProgramHung(self._name, self._seconds) from None
        except (ConnectionError, EOFError, msgspec.DecodeError):
            raise self._why_it_ended() from None
        if reply.error is not None:
            self._stop()
            if not reply.needs_answer:
                raise JudgeError(f"{self._name} failed: {reply.error}")
        return reply

    def _stop(self) -> None:
        if self._channel:
            self._channel.close()
            self._channel = None
            self._sandbox.cancel()
            self._sandbox.wait()

    def interrupt(self) -> None:
        self._sandbox.interrupt()

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._sandbox.close()

    def _channel_for(self, caller: object) -> socket.socket:
        if self._channel and caller is not self._caller:
            if os.listdir(self._sandbox.scratch):
                self._stop()
            else:
                self._channel.sendall(_RENEW)
        self._caller = caller
        if not self._channel:
            ours, theirs = socket.socketpair()
            with theirs, open(os.devnull, "wb") as discard:
                self._sandbox.start(self._command, [theirs.fileno(), discard.fileno()])
            ours.settimeout(2 * self._seconds)  # for a function that sleeps; one that computes meets its CPU timer
            self._channel = ours
        return self._channel

    def _why_it_ended(self) -> JudgeError:
        assert self._channel
        self._channel.close()
        self._channel = None
        self._sandbox.cancel()
        run = self._sandbox.wait()
        if run.signal == signal.SIGPROF:
            return ProgramHung(self._name, self._seconds)
        if run.exceeded == "cancelled":  # it was already ending, unless the signal is ours
            run = replace(run, exceeded="", signal=0 if run.signal == signal.SIGKILL else run.signal)
        failure = failure_of(run, replace(TOOL_LIMITS, time_s=FOREVER_S))
        return JudgeError(f"{self._name} {failure.message if failure else 'exited instead of returning'}")


def _read_line(channel: socket.socket) -> bytearray:
    line = bytearray()
    while not line.endswith(b"\n"):
        chunk = channel.recv(1 << 16)
        if not chunk or len(line) > _MAX_REPLY_BYTES:
            raise EOFError
        line += chunk
    return line
