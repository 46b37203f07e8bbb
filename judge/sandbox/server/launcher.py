"""Sets up this kernel's guards once, then starts programs under them."""

import _signal  # type: ignore[import-not-found]
import os
import resource

from judge.sandbox.server import landlock, seccomp, usage
from judge.sandbox.server.kernel import PR_SET_CHILD_SUBREAPER, PR_SET_DUMPABLE, PR_SET_PDEATHSIG, SIGKILL, Kernel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command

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
        if self._landlock:
            self._landlock.prepare(command.readable, command.listable, command.may_write)
        env = {"HOME": self._scratch, "TMPDIR": self._scratch}
        env.update((name, value.replace("{scratch}", self._scratch)) for name, value in command.env.items())
        limits = [
            (resource.RLIMIT_CPU, int(command.cpu_s) + _CPU_BACKSTOP_S),
            *([(resource.RLIMIT_FSIZE, max(command.scratch, command.output) + 1)] if self.contained else []),
        ]
        capped = [(kind, _capped(kind, value)) for kind, value in limits]
        # Many solutions raise their own stack limit, which is harmless since memory is measured.
        stack = _capped(resource.RLIMIT_STACK, command.memory + _STACK_HEADROOM)[0]
        capped.append((resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1])))
        if pid := self.kernel.fork():
            return pid
        try:
            self.kernel.lead_session()
            self.kernel.prctl(PR_SET_PDEATHSIG, SIGKILL)
            if os.getppid() == self._pid:
                for target, fd in enumerate(fds):
                    os.dup2(fd, target)
                for kind, limit in capped:
                    resource.setrlimit(kind, limit)
                _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
                if self._landlock:
                    self._landlock.enter()
                os.execve(command.argv[0], command.argv, env)
        except BaseException as error:
            os.write(self._report_failure, f"cannot start {command.argv[0]}: {error}".encode(errors="replace"))
        finally:
            os._exit(127)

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
