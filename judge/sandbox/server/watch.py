"""Monitors one running program, stops it when it exceeds a limit, and kills whatever it leaves running."""

import os
import select
import sys
import time

from judge.sandbox.server import usage
from judge.sandbox.server.idle import IdleClock
from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.scratch import Scratch
from judge.sandbox.server.supervisor import SeccompSupervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command
    from judge.sandbox.server.warm import WarmProcess

_POLL_S = 0.005
_TREE_POLL_S = 0.015  # finding a program's children means listing every process
_POLLS_PER_SLOW_CHECK = 3
_MAX_WALL_FACTOR = 10  # however long a run waits for a core, it ends at this many times its wall-clock limit
_STDERR_TAIL_BYTES = 4096
_UTF8_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_MAXRSS_PER_KIB = 1024 if sys.platform == "darwin" else 1


class RunMonitor:
    def __init__(
        self, launcher: Launcher, warm: "WarmProcess | None", scratch: Scratch, command: "Command", fds: list[int]
    ) -> None:
        """Starts the program. `fds` are its stdin, its stdout, then its descriptors from 3 on."""
        self._launcher = launcher
        self._scratch = scratch
        self._command = command
        self._cpu_s = self._reaped_cpu_s = self._system_s = self._ended = 0.0
        self._delayed = False
        self._memory_kib = self._polls = 0
        self._status: int | None = None
        self._stderr = b""
        self._counted_stderr_bytes = 0
        self._stderr_pipe, stderr = os.pipe()
        os.set_blocking(self._stderr_pipe, False)
        # Keep the output only if it is a file: a pipe or socket held here would never close for its reader.
        self._output = os.dup(fds[1]) if command.output else None
        self._started = time.monotonic()
        try:
            own_fds = [*fds[:2], fds[1] if command.merge_stderr else stderr, *fds[2:]]
            self._pid = (warm or launcher).start(command, own_fds)
        except OSError:
            self._close()
            raise
        finally:
            os.close(stderr)
        self._supervisor = SeccompSupervisor(
            launcher.kernel, launcher.listener or -1, launcher.warm_pids, self._pid, command.tasks, command.memory
        )
        self._requests = [self._stderr_pipe, *filter(None, [launcher.listener])]
        self._idle: IdleClock | None = None  # most runs end before it is needed

    def finish(self, channel: int, child_signals: int) -> dict[str, object]:
        """Waits for the end and returns the fields of a RunResult. Any data on `channel` cancels the run."""
        try:
            exceeded = self._wait(channel, child_signals)
            ended = self._ended or time.monotonic()
        finally:
            self._kill_all()
        while self._read_stderr():
            pass
        exceeded = exceeded or self._check_file_limits(0) or self._check_file_ulimit()
        self._close()
        code = os.waitstatus_to_exitcode(self._status or 0)
        return {
            "exit_code": max(code, 0),
            "signal": max(-code, 0),
            "exceeded": exceeded,
            "cpu_s": max(self._cpu_s, self._reaped_cpu_s),
            "system_s": self._system_s,
            "wall_s": ended - self._started,
            "delayed": self._delayed,
            "low_ulimits": tuple(self._launcher.low_ulimits),
            "memory_kib": self._memory_kib,
            "stderr": self._stderr,
            "refused": self._supervisor.refused,
            "refused_bytes": self._supervisor.refused_bytes,
        }

    def _wait(self, channel: int, child_signals: int) -> str:
        events = select.poll()
        for fd in (channel, child_signals, *self._requests):
            events.register(fd, select.POLLIN)
        interval = _POLL_S if self._launcher.single_process else _TREE_POLL_S
        next_check = self._started + interval
        while True:
            for fd, _ in events.poll(max(0.0, next_check - time.monotonic()) * 1000):
                if fd == channel:
                    return "cancelled"
                if fd == child_signals:
                    os.read(fd, 4096)
                    self._reap(os.WNOHANG)
                elif fd != self._stderr_pipe:
                    self._supervisor.handle_notification()
                elif not self._read_stderr():
                    events.unregister(fd)
                    self._requests.remove(fd)  # a closed pipe is always readable
                if self._status is not None:
                    return ""
            if time.monotonic() >= next_check:
                if (exceeded := self._check_limits()) or self._status is not None:
                    return exceeded
                next_check = time.monotonic() + interval

    def _check_limits(self) -> str:
        """Measures the running program. Returns the name of a limit that it has exceeded, or ""."""
        command, launcher = self._command, self._launcher
        pids = [self._pid] if launcher.single_process else usage.session_pids(self._pid)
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
        self._polls += 1
        if self._polls % _POLLS_PER_SLOW_CHECK:
            return ""
        self._idle = self._idle or IdleClock(self._requests, command.peer, self._started)
        self._idle.sample(pids, self._cpu_s)
        return self._check_wall_clock(self._idle.seconds) or self._check_file_limits(
            sum(each.deleted_file_bytes(self._scratch.path, command.scratch) for each in snapshots)
        )

    def _check_wall_clock(self, idle_s: float) -> str:
        elapsed, limit = time.monotonic() - self._started, self._command.wall_s
        own_time = min(elapsed, self._cpu_s + idle_s)
        if own_time <= limit and elapsed <= limit * _MAX_WALL_FACTOR:
            return ""
        self._reap(os.WNOHANG)  # it may have ended in time while the server waited for a core
        if self._status is not None:
            return ""
        self._delayed = own_time <= limit
        return "wall"

    def _check_file_limits(self, deleted_file_bytes: int) -> str:
        allowed = self._command.output - self._counted_stderr_bytes
        if self._output is not None and os.fstat(self._output).st_size > allowed:
            return "output"
        if self._launcher.contained and self._scratch.size() + deleted_file_bytes > self._command.scratch:
            return "scratch"
        return ""

    def _check_file_ulimit(self) -> str:
        """Java and Go go on without a word when the shell's limit cuts a file short."""
        if (limit := self._launcher.low_ulimits.get("-f")) is None:
            return ""
        printed = 0 if self._output is None else os.fstat(self._output).st_size
        return "output" if max(printed, self._scratch.size()) >= limit else ""

    def _reap(self, flags: int) -> bool:
        """Reaps ended children; without WNOHANG, waits for one first. Returns whether any child remains."""
        while True:
            try:
                pid, status, used = os.wait4(self._pid if self._launcher.single_process else -1, flags)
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

    def _kill_all(self) -> None:
        """Kills children until none is left. That ends every descendant, since orphans become our children."""
        kill = self._launcher.kernel.kill
        if not self._launcher.single_process:
            kill(-self._pid)
        if self._status is None:
            kill(self._pid)
        while self._reap(os.WNOHANG):
            if not self._launcher.single_process:
                for pid in usage.children(os.getpid()):
                    kill(pid)
            self._reap(0)

    def _read_stderr(self) -> bool:
        try:
            data = os.read(self._stderr_pipe, 1 << 16)
        except BlockingIOError:
            return False
        self._stderr += data
        self._counted_stderr_bytes += len(data) * self._command.count_stderr
        if len(self._stderr) > _STDERR_TAIL_BYTES:
            self._stderr = self._stderr[-_STDERR_TAIL_BYTES:].lstrip(_UTF8_CONTINUATION_BYTES)
        return bool(data)

    def _close(self) -> None:
        os.close(self._stderr_pipe)
        if self._output is not None:
            os.close(self._output)
