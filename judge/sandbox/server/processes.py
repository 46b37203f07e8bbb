"""Finds, measures and ends the processes of one run. Those of a submission that may fork are in tracing.py."""

import os
import sys
import time

from judge.sandbox.server import usage
from judge.sandbox.server.kernel import Kernel

_MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1


class OneProcess:
    """A program that cannot fork."""

    poll_s = 0.005

    def __init__(self, kernel: Kernel, leader: int) -> None:
        self.leader = leader
        self.status: int | None = None  # the leader's, once it has ended
        self.ended_at = 0.0
        self.ended_cpu_s = self.system_s = 0.0  # of the processes that have ended
        self.peak_kib = 0  # the most that any one of them held
        self.exceeded = ""  # a limit that one of them was seen to pass
        self._kernel = kernel
        self._awaited = leader

    @property
    def is_over(self) -> bool:
        return self.status is not None

    def pids(self) -> list[int]:
        return [self.leader]

    def owns(self, target: int) -> bool:
        """Whether a signal to this process, or to this group if it is negative, would stay within the run."""
        return target in (0, -self.leader) or (target > 0 and os.getsid(target) == self.leader)

    def cpu_s(self, pids: list[int]) -> float:
        return self.ended_cpu_s + sum(map(usage.cpu_seconds, pids))

    def memory_kib(self, snapshots: list[usage.Snapshot]) -> int:
        return sum(snapshot.memory_kib for snapshot in snapshots)

    def update(self) -> None:
        """Takes note of what has happened to them, without waiting."""
        self._reap(os.WNOHANG)

    def kill_all(self) -> None:
        """Kills children until none is left. That ends every descendant, since orphans become our children."""
        while self._reap(os.WNOHANG):
            self._kill()
            self._reap(0)

    def _kill(self) -> None:
        self._kernel.kill(self.leader)

    def _reap(self, flags: int) -> bool:
        """Reaps ended children; without WNOHANG, waits for one first. Returns whether any child remains."""
        while True:
            try:
                pid, status, used = os.wait4(self._awaited, flags)
            except ChildProcessError:
                return False
            if not pid:
                return True
            flags = os.WNOHANG
            self._add_ended(pid, status, used.ru_utime + used.ru_stime, used.ru_stime, used.ru_maxrss)

    def _add_ended(self, pid: int, status: int, cpu_s: float, system_s: float, maxrss: int) -> None:
        self.ended_cpu_s += cpu_s
        self.system_s += system_s
        self.peak_kib = max(self.peak_kib, maxrss // _MAXRSS_PER_KIB)
        if pid == self.leader:
            self.status, self.ended_at = status, time.monotonic()


class Session(OneProcess):
    """A compiler or a problem's program, whose processes are found by polling. They cannot leave its session."""

    poll_s = 0.015  # finding them means listing every process

    def __init__(self, kernel: Kernel, leader: int) -> None:
        super().__init__(kernel, leader)
        self._awaited = -1

    def pids(self) -> list[int]:
        return usage.session_pids(self.leader)

    def cpu_s(self, pids: list[int]) -> float:
        return super().cpu_s(pids) + sum(map(usage.children_cpu_seconds, pids))

    def kill_all(self) -> None:
        self._kernel.kill(-self.leader)  # on macOS, orphans do not become our children
        super().kill_all()

    def _kill(self) -> None:
        if self.status is None:
            self._kernel.kill(self.leader)
        for pid in usage.children(os.getpid()):
            self._kernel.kill(pid)
