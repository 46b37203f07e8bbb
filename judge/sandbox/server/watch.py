"""Watches one program to its end, stops it at a limit, and leaves nothing of it running."""

import os
import select
import sys
import time

from judge.sandbox.server import usage
from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.scratch import Scratch
from judge.sandbox.server.supervisor import SeccompSupervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command

_POLL_S = 0.005
_TREE_POLL_S = 0.015  # finding a program's children means listing every process
_POLLS_PER_SCRATCH_SCAN = 3
_MOST_PATIENCE = 10  # times the wall-clock limit
_FREEZE_S = 0.2  # a look that comes this late means that the machine was suspended, the program with it
_STDERR_KEPT = 4096
_MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1


class Watch:
    def __init__(self, launcher: Launcher, scratch: Scratch, command: "Command", fds: list[int]) -> None:
        """Starts the program on `fds`: its input, its output, then any that it gets from descriptor 3 on."""
        self._launcher = launcher
        self._scratch = scratch
        self._command = command
        self._cpu_s = self._reaped_cpu_s = self._starved_s = self._frozen_s = self._ended = 0.0
        self._system_s = 0.0
        self._memory_kib = self._polls = 0
        self._status: int | None = None
        self._stderr = b""
        self._stderr_pipe, stderr = os.pipe()
        os.set_blocking(self._stderr_pipe, False)
        # Holding on to a pipe or a socket would keep its other end from seeing it close.
        self._output = os.dup(fds[1]) if command.output else None
        self._started = time.monotonic()
        try:
            self._pid = launcher.start(command, [*fds[:2], fds[1] if command.merge_stderr else stderr, *fds[2:]])
        except OSError:
            self._close()
            raise
        finally:
            os.close(stderr)
        self._referee = SeccompSupervisor(
            launcher.kernel, launcher.listener or -1, self._pid, command.tasks, command.memory
        )

    def finish(self, channel: int, child_signals: int) -> dict[str, object]:
        """The fields of a RunResult. Anything to read on `channel` cancels the run."""
        try:
            exceeded = self._wait(channel, child_signals)
            ended = self._ended or time.monotonic()
        finally:
            self._end_all()
        while self._read_stderr():
            pass
        exceeded = exceeded or self._overfull(0)
        self._close()
        code = os.waitstatus_to_exitcode(self._status or 0)
        return {
            "exit_code": max(code, 0),
            "signal": max(-code, 0),
            "exceeded": exceeded,
            "cpu_s": max(self._cpu_s, self._reaped_cpu_s),
            "system_s": self._system_s,
            "wall_s": ended - self._started,
            "starved_s": self._starved_s,
            "memory_kib": self._memory_kib,
            "stderr": self._stderr,
            "refused": self._referee.refused,
            "refused_bytes": self._referee.refused_bytes,
        }

    def _wait(self, channel: int, child_signals: int) -> str:
        events = select.poll()
        for fd in (channel, child_signals, self._stderr_pipe, self._launcher.listener):
            if fd is not None:
                events.register(fd, select.POLLIN)
        interval = _POLL_S if self._launcher.single_process else _TREE_POLL_S
        next_look = self._started + interval
        while True:
            for fd, _ in events.poll(max(0.0, next_look - time.monotonic()) * 1000):
                if fd == channel:
                    return "cancelled"
                if fd == child_signals:
                    os.read(fd, 4096)
                    self._reap(os.WNOHANG)
                elif fd != self._stderr_pipe:
                    self._referee.answer()
                elif not self._read_stderr():
                    events.unregister(fd)
                if self._status is not None:
                    return ""
            if (lateness := time.monotonic() - next_look) >= 0:
                self._frozen_s += lateness * (lateness > _FREEZE_S)
                if exceeded := self._look():
                    return exceeded
                next_look = time.monotonic() + interval

    def _look(self) -> str:
        """Measures the running program, and names the limit that it has passed."""
        command, launcher = self._command, self._launcher
        pids = [self._pid] if launcher.single_process else usage.members(self._pid)
        snapshots = [usage.Snapshot(pid) for pid in pids]
        running_cpu_s = sum(usage.cpu_seconds(pid, not launcher.single_process) for pid in pids)
        self._cpu_s = max(self._cpu_s, self._reaped_cpu_s + running_cpu_s)
        self._memory_kib = max(self._memory_kib, sum(snapshot.memory_kib for snapshot in snapshots))
        if self._memory_kib << 10 > command.memory:
            return "memory"
        if self._cpu_s > command.cpu_s:
            return "cpu"
        if launcher.contained and sum(snapshot.threads for snapshot in snapshots) > command.tasks:
            return "tasks"
        elapsed = time.monotonic() - self._started
        if elapsed > command.wall_s:
            self._starved_s = max(self._starved_s, usage.starved_seconds(pids), self._frozen_s)
            excused = min(self._starved_s, command.wall_s * (_MOST_PATIENCE - 1)) if command.patient else 0
            if elapsed - excused > command.wall_s:
                self._reap(os.WNOHANG)  # it may have ended in time while this process was kept waiting
                return "wall" if self._status is None else ""
        self._polls += 1
        if self._polls % _POLLS_PER_SCRATCH_SCAN:
            return ""
        return self._overfull(sum(each.nameless_bytes(self._scratch.path, command.scratch) for each in snapshots))

    def _overfull(self, nameless_bytes: int) -> str:
        if self._output is not None and os.fstat(self._output).st_size > self._command.output:
            return "output"
        if self._launcher.contained and self._scratch.size() + nameless_bytes > self._command.scratch:
            return "scratch"
        return ""

    def _reap(self, flags: int) -> bool:
        """Collects the children that have ended, or waits for one. Says whether any may remain."""
        while True:
            try:
                pid, status, used = os.wait4(-1, flags)
            except ChildProcessError:
                return False
            if not pid:
                return True
            flags = os.WNOHANG
            self._system_s += used.ru_stime
            self._reaped_cpu_s += used.ru_utime + used.ru_stime
            self._memory_kib = max(self._memory_kib, used.ru_maxrss // _MAXRSS_PER_KIB)
            if pid == self._pid:
                self._status, self._ended = status, time.monotonic()

    def _end_all(self) -> None:
        """The server adopts every orphan, so killing its children until none is left ends them all."""
        kill = self._launcher.kernel.kill
        if not self._launcher.single_process:
            kill(-self._pid)
        if self._status is None:
            kill(self._pid)
        while self._reap(os.WNOHANG):
            if not self._launcher.single_process:
                for pid in usage.own_children():
                    kill(pid)
            self._reap(0)

    def _read_stderr(self) -> bool:
        try:
            data = os.read(self._stderr_pipe, 1 << 16)
        except BlockingIOError:
            return False
        self._stderr = (self._stderr + data)[-_STDERR_KEPT:]
        return bool(data)

    def _close(self) -> None:
        os.close(self._stderr_pipe)
        if self._output is not None:
            os.close(self._output)
