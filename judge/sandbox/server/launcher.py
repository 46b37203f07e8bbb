"""Sets up once the guards that this kernel supports, then starts programs under them."""

import _signal  # type: ignore[import-not-found]
import os
import resource
import struct
from _operator import call
from itertools import starmap

from judge.sandbox.server import landlock, seccomp, ulimits, usage
from judge.sandbox.server.kernel import PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, Kernel, c_string_array
from judge.sandbox.server.spare import Spare

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command
    from judge.sandbox.server.kernel import PreparedCall

_STACK_HEADROOM = 16 << 20  # so that endless recursion is measured over the memory limit before it faults
_CPU_BACKSTOP_S = 2  # RLIMIT_CPU counts whole seconds and fires early


class Launcher:
    def __init__(self, kernel: Kernel, scratch: str, contained: bool, forks: bool, keeps_spare: bool) -> None:
        self.kernel = kernel
        self.contained = contained
        self.listener: int | None = None
        self.features = {"proc"} if usage.has_proc() else set()
        self.low_ulimits: dict[str, int] = {}  # for the latest command
        self._scratch = scratch
        self._landlock: landlock.Landlock | None = None
        self._pid = os.getpid()
        self._last_command: Command | None = None
        self._exec_calls: list[PreparedCall] = []
        self._session_calls = kernel.new_session_calls()
        self._error_reader, self._error_writer = os.pipe()
        os.set_blocking(self._error_reader, False)
        _set_rlimit(resource.RLIMIT_CORE, 0)
        _set_rlimit(resource.RLIMIT_NOFILE, ulimits.OPEN_FILES)
        ulimits.lift_soft_limits()
        kernel.prctl(PR_SET_CHILD_SUBREAPER, 1)
        if contained and kernel.supported:
            self._install_guards(forks, keeps_spare)
        self.single_process = "seccomp" in self.features and not forks
        # Only the supervisor can allow a single fork, and only Landlock keeps a program out of its copy's /proc.
        self.spare = Spare(kernel, self._execute) if keeps_spare and self.listener and self._landlock else None

    def _install_guards(self, forks: bool, keeps_spare: bool) -> None:
        self.kernel.drop_capabilities()
        self.kernel.prctl(PR_SET_DUMPABLE, 0)
        if version := landlock.usable_version(self.kernel):
            self._landlock = landlock.Landlock(self.kernel, version, self._scratch, executable=forks)
            self.features.add("landlock")
        release = tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())
        can_supervise = release >= (5, 5) and "proc" in self.features
        # A process can have only one seccomp listener, and some containers already use it.
        for supervised in (True, False) if can_supervise else (False,):
            # Landlock would let a program signal its spare copy, which goes on to run someone else's code.
            signals_scoped = version >= landlock.SIGNAL_SCOPE_VERSION and not (keeps_spare and supervised)
            try:
                listener = seccomp.install(self.kernel, forks, supervised, signals_scoped)
            except OSError:
                continue
            self.features.add("seccomp")
            self.listener = listener if supervised else None
            return

    def start(self, command: "Command", fds: list[int]) -> int:
        """Starts the program and returns its pid. `fds[i]` becomes its descriptor i, and must be at least len(fds)."""
        return self.spare.start(command, fds) if self.spare else self._execute(command, fds)

    def _execute(self, command: "Command", fds: list[int]) -> int:
        kernel, ruleset = self.kernel, self._landlock
        if ruleset:
            ruleset.prepare(command.readable, command.listable, command.may_write, command.inodes)
        if command is not self._last_command:
            self._last_command, self._exec_calls = command, self._prepare_exec(command)
            self.low_ulimits = ulimits.too_low(max(command.scratch, command.output), command.memory, command.cpu_s)
        calls: list[PreparedCall] = [(kernel.libc.dup2, fd, target) for target, fd in enumerate(fds)]
        calls += [ruleset.restrict_self_call(), *self._exec_calls] if ruleset else self._exec_calls
        if pid := kernel.fork():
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

    def _prepare_exec(self, command: "Command") -> "list[PreparedCall]":
        libc = self.kernel.libc
        env = {"HOME": self._scratch, "TMPDIR": self._scratch}
        env.update((name, value.replace("{scratch}", self._scratch)) for name, value in command.env.items())
        limits = {resource.RLIMIT_CPU: _within_hard_limit(resource.RLIMIT_CPU, int(command.cpu_s) + _CPU_BACKSTOP_S)}
        if self.contained:
            largest_file = max(command.scratch, command.output) + 1
            limits[resource.RLIMIT_FSIZE] = _within_hard_limit(resource.RLIMIT_FSIZE, largest_file)
        # Many solutions raise their own stack limit, which is harmless since memory is measured.
        stack = _within_hard_limit(resource.RLIMIT_STACK, command.memory + _STACK_HEADROOM)[0]
        limits[resource.RLIMIT_STACK] = stack, resource.getrlimit(resource.RLIMIT_STACK)[1]
        variables = c_string_array(f"{name}={value}" for name, value in env.items())
        return [
            *((libc.setrlimit, kind, _rlimit_struct(*pair)) for kind, pair in limits.items()),
            (libc.signal, _signal.SIGPIPE, None),
            (libc.execve, os.fsencode(command.argv[0]), c_string_array(command.argv), variables),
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
