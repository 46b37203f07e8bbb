"""Monitors one running program, stops it when it exceeds a limit, and kills whatever it leaves running."""

import os
import select
import time

from judge.sandbox.server import usage
from judge.sandbox.server.idle import IdleClock
from judge.sandbox.server.launcher import Launcher
from judge.sandbox.server.processes import OneProcess, Session
from judge.sandbox.server.supervisor import SeccompSupervisor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.sandbox.command import Command
    from judge.sandbox.server.warm import WarmProcess

_POLLS_PER_SLOW_CHECK = 3
_MAX_WALL_FACTOR = 10  # however long a run waits for a core, it ends at this many times its wall-clock limit
_STDERR_TAIL_BYTES = 4096
_UTF8_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class RunMonitor:
    def __init__(self, launcher: Launcher, warm: "WarmProcess | None", command: "Command", fds: list[int]) -> None:
        """Starts the program. `fds` are its stdin, its stdout, then its descriptors from 3 on."""
        self._launcher = launcher
        self._scratch = launcher.scratch
        self._command = command
        self._cpu_s = 0.0
        self._delayed = False
        self._memory_kib = self._polls = 0
        self._stderr = b""
        self._counted_stderr_bytes = 0
        self._stderr_pipe, stderr = os.pipe()
        os.set_blocking(self._stderr_pipe, False)
        # Keep the output only if it is a file: a pipe or socket held here would never close for its reader.
        self._output = os.dup(fds[1]) if command.output else None
        self._started = time.monotonic()
        try:
            own_fds = [*fds[:2], fds[1] if command.merge_stderr else stderr, *fds[2:]]
            self._follow((warm or launcher).start(command, own_fds))
        except OSError:
            self._close()
            raise
        finally:
            os.close(stderr)
        self._requests = [self._stderr_pipe, *filter(None, [launcher.listener])]
        self._idle: IdleClock | None = None  # most runs end before it is needed

    def _follow(self, pid: int) -> None:
        launcher, command = self._launcher, self._command
        if not launcher.is_traced:
            self._processes = (OneProcess if launcher.single_process else Session)(launcher.kernel, pid)
            self._supervisor = SeccompSupervisor(launcher, self._processes, command.tasks, command.memory)
            return
        from judge.sandbox.server.tracing import TracedProcesses

        self._processes = traced = TracedProcesses(launcher.kernel, pid, command.processes or 1, command.tasks)
        self._supervisor = SeccompSupervisor(launcher, traced, command.tasks, command.memory)
        traced.decide = self._supervisor.decide

    def finish(self, channel: int, child_signals: int) -> dict[str, object]:
        """Waits for the end and returns the fields of a RunResult. Any data on `channel` cancels the run."""
        processes = self._processes
        try:
            exceeded = self._wait(channel, child_signals) or processes.exceeded
            ended = processes.ended_at or time.monotonic()
        finally:
            processes.kill_all()
        while self._read_stderr():
            pass
        exceeded = exceeded or self._check_file_limits(0) or self._check_file_ulimit()
        self._close()
        code = os.waitstatus_to_exitcode(processes.status or 0)
        return {
            "exit_code": max(code, 0),
            "signal": max(-code, 0),
            "exceeded": exceeded,
            "cpu_s": max(self._cpu_s, processes.ended_cpu_s),
            "system_s": processes.system_s,
            "wall_s": ended - self._started,
            "delayed": self._delayed,
            "low_ulimits": tuple(self._launcher.low_ulimits),
            "memory_kib": max(self._memory_kib, processes.peak_kib),
            "stderr": self._stderr,
            "refused": self._supervisor.refused,
            "refused_bytes": self._supervisor.refused_bytes,
        }

    def _wait(self, channel: int, child_signals: int) -> str:
        events = select.poll()
        for fd in (channel, child_signals, *self._requests):
            events.register(fd, select.POLLIN)
        processes = self._processes
        if self._launcher.is_traced:
            self._requests.append(child_signals)
        next_check = self._started + processes.poll_s
        while True:
            for fd, _ in events.poll(max(0.0, next_check - time.monotonic()) * 1000):
                if fd == channel:
                    return "cancelled"
                if fd == child_signals:
                    os.read(fd, 4096)
                    processes.update()
                elif fd != self._stderr_pipe:
                    self._supervisor.handle_notification()
                elif not self._read_stderr():
                    events.unregister(fd)
                    self._requests.remove(fd)  # a closed pipe is always readable
                if processes.is_over:
                    return ""
            if time.monotonic() >= next_check:
                if (exceeded := self._check_limits()) or processes.is_over:
                    return exceeded
                next_check = time.monotonic() + processes.poll_s

    def _check_limits(self) -> str:
        """Measures the running program. Returns the name of a limit that it has exceeded, or ""."""
        command, processes = self._command, self._processes
        pids = processes.pids()
        snapshots = [usage.Snapshot(pid) for pid in pids]
        self._cpu_s = max(self._cpu_s, processes.cpu_s(pids))
        self._memory_kib = max(self._memory_kib, processes.memory_kib(snapshots))
        if self._memory_kib << 10 > command.memory:
            return "memory"
        if self._cpu_s > command.cpu_s:
            return "cpu"
        is_polled = self._launcher.contained and not self._launcher.is_traced
        if is_polled and sum(snapshot.threads for snapshot in snapshots) > command.tasks:
            return "tasks"
        self._polls += 1
        if self._polls % _POLLS_PER_SLOW_CHECK:
            return ""
        self._idle = self._idle or IdleClock(self._requests, command.peer, self._started)
        self._idle.sample(pids, self._cpu_s)
        deleted = usage.deleted_file_bytes(snapshots, self._scratch.path, command.scratch)
        return self._check_wall_clock(self._idle.seconds) or self._check_file_limits(deleted)

    def _check_wall_clock(self, idle_s: float) -> str:
        elapsed, limit = time.monotonic() - self._started, self._command.wall_s
        own_time = min(elapsed, self._cpu_s + idle_s)
        if own_time <= limit and elapsed <= limit * _MAX_WALL_FACTOR:
            return ""
        self._processes.update()  # it may have ended in time while the server waited for a core
        if self._processes.is_over:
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
