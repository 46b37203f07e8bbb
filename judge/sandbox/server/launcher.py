"""Sets up once the guards that this kernel supports, then starts programs under them."""

import _signal  # type: ignore[import-not-found]
import os
import resource
import struct
from _operator import call
from itertools import starmap

from judge.sandbox.server import landlock, seccomp, ulimits, usage
from judge.sandbox.server.kernel import (
    PR_SET_CHILD_SUBREAPER,
    PR_SET_DUMPABLE,
    PR_SET_PDEATHSIG,
    SIGKILL,
    Kernel,
    c_string_array,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command, Kind
    from judge.sandbox.server.kernel import PreparedCall
    from judge.sandbox.server.scratch import Scratch

_STACK_HEADROOM = 16 << 20  # so that endless recursion is measured over the memory limit before it faults
_CPU_BACKSTOP_S = 2  # RLIMIT_CPU counts whole seconds and fires early
_WARM_FILE_BYTES = 1 << 20  # more than any file that a warm process starts from


class Launcher:
    def __init__(self, kernel: Kernel, scratch: "Scratch", contained: bool, kind: "Kind") -> None:
        self.kernel = kernel
        self.contained = contained
        self.listener: int | None = None
        self.features = {"proc"} if usage.has_proc() else set()
        self.low_ulimits: dict[str, int] = {}  # for the latest command
        self.warm_pids: set[int] = set()  # each leads a session whose processes may fork; see warm.py
        self.scratch = scratch
        self._landlock: landlock.Landlock | None = None
        self._pid = os.getpid()
        self._last_command: Command | None = None
        self._rlimits: list[tuple[int, bytes]] = []
        self._exec_calls: list[PreparedCall] = []
        self._session_calls = kernel.new_session_calls()
        self._error_reader, self._error_writer = os.pipe()
        os.set_blocking(self._error_reader, False)
        _set_rlimit(resource.RLIMIT_CORE, 0)
        _set_rlimit(resource.RLIMIT_NOFILE, ulimits.OPEN_FILES)
        ulimits.lift_soft_limits()
        kernel.prctl(PR_SET_CHILD_SUBREAPER, 1)
        # Without the guards or /proc, a submission's processes are found as a compiler's are.
        can_trace = contained and kernel.supported and "proc" in self.features
        self.is_traced = kind == "traced" and can_trace
        if contained and kernel.supported:
            self._install_guards("tools" if kind == "traced" and not can_trace else kind)
        self.single_process = "seccomp" in self.features and kind == "single"
        # Only the supervisor can tell who asks for a fork, and only Landlock keeps a copy away from its original.
        has_guards = self.single_process and self.listener and self._landlock
        self.can_start_warm = bool(has_guards) and "-f" not in ulimits.too_low(_WARM_FILE_BYTES, 0, 0)

    def _install_guards(self, kind: "Kind") -> None:
        self.kernel.drop_capabilities()
        self.kernel.prctl(PR_SET_DUMPABLE, 0)
        if version := landlock.usable_version(self.kernel):
            self._landlock = landlock.Landlock(self.kernel, version, self.scratch.path, executable=kind != "single")
            self.features.add("landlock")
        release = tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())
        can_supervise = release >= (5, 5) and "proc" in self.features and kind != "traced"
        # A process can have only one seccomp listener, and some containers already use it.
        for supervised in (True, False) if can_supervise else (False,):
            try:
                listener = seccomp.install(self.kernel, kind, supervised, version >= landlock.SIGNAL_SCOPE_VERSION)
            except OSError:
                continue
            self.features.add("seccomp")
            self.listener = listener if supervised else None
            return

    def start(self, command: "Command", fds: list[int]) -> int:
        """Starts the program and returns its pid. `fds[i]` becomes its descriptor i, and must be at least len(fds)."""
        kernel, ruleset = self.kernel, self._landlock
        self._prepare(command, command.readable)
        self._exec_calls = self._exec_calls or self._prepare_exec(command)
        calls: list[PreparedCall] = [(kernel.libc.dup2, fd, target) for target, fd in enumerate(fds)]
        calls += [ruleset.restrict_self_call(), *self._exec_calls] if ruleset else self._exec_calls
        if self.is_traced:  # it waits for its tracer; see tracing.py
            calls[:0] = (
                kernel.prepare_call("prctl", PR_SET_DUMPABLE, 1),
                kernel.prepare_call("kill", 0, _signal.SIGSTOP),
            )
        # posix_spawn is faster, but leaves no place to apply Landlock, and inflates the memory that is reported.
        if pid := kernel.fork(suspend=not self.is_traced):
            return pid
        try:
            if ruleset:
                ruleset.allow_proc_self()
            # Every page that the child touches is copied, so its calls are prepared ahead and run by a loop in C.
            if -1 not in starmap(call, self._session_calls) and os.getppid() == self._pid:
                _ = -1 in starmap(call, calls)
            raise kernel.error()
        except BaseException as error:
            os.write(self._error_writer, f"cannot start {command.argv[0]}: {error}".encode(errors="replace"))
        finally:
            os._exit(127)

    def calls_for_copy(self, command: "Command") -> "tuple[list[PreparedCall], int]":
        """The system calls with which a warm process's copy does what a child does in `start`, and its ruleset."""
        assert self._landlock
        self._prepare(command, tuple(path for path in command.readable if not landlock.is_in_proc_self(path)))
        number = self.kernel.syscalls.number
        calls: list[PreparedCall] = [(number["setsid"],), (number["prctl"], PR_SET_PDEATHSIG, SIGKILL)]
        return calls + [(number["setrlimit"], *limit) for limit in self._rlimits], self._landlock.ruleset

    def _prepare(self, command: "Command", readable: tuple[str, ...]) -> None:
        if self._landlock:
            self._landlock.prepare(readable, command.listable, command.may_write, command.inodes, command.pipes)
        if command is not self._last_command:
            self._last_command, self._exec_calls, self._rlimits = command, [], self._rlimits_of(command)
            self.low_ulimits = ulimits.too_low(max(command.scratch, command.output), command.memory, command.cpu_s)

    def _rlimits_of(self, command: "Command") -> list[tuple[int, bytes]]:
        limits = {resource.RLIMIT_CPU: _within_hard_limit(resource.RLIMIT_CPU, int(command.cpu_s) + _CPU_BACKSTOP_S)}
        if self.contained:
            largest_file = max(command.scratch, command.output) + 1
            limits[resource.RLIMIT_FSIZE] = _within_hard_limit(resource.RLIMIT_FSIZE, largest_file)
        # Many solutions raise their own stack limit, which is harmless since memory is measured.
        stack = _within_hard_limit(resource.RLIMIT_STACK, command.memory + _STACK_HEADROOM)[0]
        limits[resource.RLIMIT_STACK] = stack, resource.getrlimit(resource.RLIMIT_STACK)[1]
        return [(kind, _rlimit_struct(*pair)) for kind, pair in limits.items()]

    def _prepare_exec(self, command: "Command") -> "list[PreparedCall]":
        libc, scratch = self.kernel.libc, self.scratch.path
        env = {"HOME": scratch, "TMPDIR": scratch}
        env.update((name, value.replace("{scratch}", scratch)) for name, value in command.env.items())
        variables = c_string_array(f"{name}={value}" for name, value in env.items())
        argv = command.name or command.argv[0], *command.argv[1:]
        return [
            *((libc.setrlimit, *limit) for limit in self._rlimits),
            (libc.signal, _signal.SIGPIPE, None),
            (libc.execve, os.fsencode(command.argv[0]), c_string_array(argv), variables),
        ]

    def start_error(self) -> str:
        """Why the latest program could not be started. Empty if it started."""
        try:
            return os.read(self._error_reader, 4096).decode(errors="replace")
        except BlockingIOError:
            return ""


def _within_hard_limit(kind: int, value: int) -> tuple[int, int]:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    return value, value


def _set_rlimit(kind: int, value: int) -> None:
    resource.setrlimit(kind, _within_hard_limit(kind, value))


def _rlimit_struct(soft: int, hard: int) -> bytes:
    """RLIM_INFINITY is -1 before Python 3.15, and unsigned since."""
    return struct.pack("QQ", soft % 2**64, hard % 2**64)
