"""Sets up this kernel's guards once, then starts programs under them."""

import _signal  # type: ignore[import-not-found]
import os
import resource
import struct
from _operator import call
from itertools import starmap

from judge.sandbox.server import landlock, seccomp, usage
from judge.sandbox.server.kernel import PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, Kernel, strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command
    from judge.sandbox.server.kernel import Step

_OPEN_FILES = 512
_STACK_HEADROOM = 16 << 20  # so that a runaway stack is seen to pass the memory limit before it faults
_CPU_BACKSTOP_S = 2  # RLIMIT_CPU counts whole seconds and fires early


class Launcher:
    def __init__(self, kernel: Kernel, scratch: str, contained: bool, forks: bool) -> None:
        self.kernel = kernel
        self.contained = contained
        self.listener: int | None = None
        self.features = {"proc"} if usage.is_visible() else set()
        self._scratch = scratch
        self._landlock: landlock.Landlock | None = None
        self._pid = os.getpid()
        self._planned: Command | None = None
        self._plan: list[Step] = []
        self._first_steps = kernel.leaving_steps()
        self._failures, self._report_failure = os.pipe()
        os.set_blocking(self._failures, False)
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_NOFILE, _OPEN_FILES)
        kernel.prctl(PR_SET_CHILD_SUBREAPER, 1)
        if contained and kernel.known:
            self._contain(forks)
        self.single_process = "seccomp" in self.features and not forks

    def _contain(self, forks: bool) -> None:
        self.kernel.drop_capabilities()
        self.kernel.prctl(PR_SET_DUMPABLE, 0)
        if version := landlock.usable_version(self.kernel):
            self._landlock = landlock.Landlock(self.kernel, version, self._scratch, executable=forks)
            self.features.add("landlock")
        release = tuple(int(part) for part in os.uname().release.split(".")[:2] if part.isdigit())
        can_referee = release >= (5, 5) and "proc" in self.features
        # A process may have only one listener, and some containers have taken it.
        for refereed in (True, False) if can_referee else (False,):
            try:
                listener = seccomp.install(self.kernel, forks, refereed, version >= landlock.SCOPES_SIGNALS)
            except OSError:
                continue
            self.features.add("seccomp")
            self.listener = listener if refereed else None
            return

    def start(self, command: "Command", fds: list[int]) -> int:
        """Starts the program with `fds` as its descriptors 0, 1, 2 and so on, each of which must lie above them."""
        kernel, rules = self.kernel, self._landlock
        if rules:
            rules.prepare(command.readable, command.listable, command.may_write)
        if command is not self._planned:
            self._planned, self._plan = command, self._steps(command)
        steps: list[Step] = [(kernel.libc.dup2, fd, target) for target, fd in enumerate(fds)]
        steps += [rules.entering(), *self._plan] if rules else self._plan
        if pid := kernel.fork():
            return pid
        try:
            if rules:
                rules.allow_own_process()
            # Each page that the child touches is copied, so its steps are made ahead, and run by one loop in C.
            if -1 not in starmap(call, self._first_steps) and os.getppid() == self._pid:
                _ = -1 in starmap(call, steps)
            raise kernel.error()
        except BaseException as error:
            os.write(self._report_failure, f"cannot start {command.argv[0]}: {error}".encode(errors="replace"))
        finally:
            os._exit(127)

    def _steps(self, command: "Command") -> "list[Step]":
        libc = self.kernel.libc
        env = {"HOME": self._scratch, "TMPDIR": self._scratch}
        env.update((name, value.replace("{scratch}", self._scratch)) for name, value in command.env.items())
        limits = {resource.RLIMIT_CPU: _capped(resource.RLIMIT_CPU, int(command.cpu_s) + _CPU_BACKSTOP_S)}
        if self.contained:
            largest_file = max(command.scratch, command.output) + 1
            limits[resource.RLIMIT_FSIZE] = _capped(resource.RLIMIT_FSIZE, largest_file)
        # Many solutions raise their own stack limit, which is harmless since memory is measured.
        stack = _capped(resource.RLIMIT_STACK, command.memory + _STACK_HEADROOM)[0]
        limits[resource.RLIMIT_STACK] = stack, resource.getrlimit(resource.RLIMIT_STACK)[1]
        variables = strings(f"{name}={value}" for name, value in env.items())
        return [
            *((libc.setrlimit, kind, struct.pack("qq", *pair)) for kind, pair in limits.items()),
            (libc.signal, _signal.SIGPIPE, None),
            (libc.execve, os.fsencode(command.argv[0]), strings(command.argv), variables),
        ]

    def failure(self) -> str:
        """Why the latest program never started, if it did not."""
        try:
            return os.read(self._failures, 4096).decode(errors="replace")
        except BlockingIOError:
            return ""


def _capped(kind: int, value: int) -> tuple[int, int]:
    ceiling = resource.getrlimit(kind)[1]
    value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
    return value, value


def _limit(kind: int, value: int) -> None:
    resource.setrlimit(kind, _capped(kind, value))
