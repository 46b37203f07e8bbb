"""Runs a manager together with the processes of a submission, each joined to it by two named pipes."""

import contextlib
import os
import select
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.worker import Worker
from judge.languages.program import FOREVER_S, wall_limit
from judge.sandbox.client import Sandbox
from judge.sandbox.command import Command, RunResult

_POLL_S = 0.005
_AFTER_FAILURE_S = 2  # for the manager to end by itself; many never do once their input has ended


class _Process:
    """One process of the submission, and its pipes."""

    def __init__(self, sandbox: Sandbox, command: Command, folder: Path, number: int) -> None:
        self.sandbox, self.command = sandbox, command
        self.inlet, self.outlet = str(folder / f"m_to_u{number}"), str(folder / f"u{number}_to_m")
        os.mkfifo(self.inlet, 0o600)
        os.mkfifo(self.outlet, 0o600)
        self.streams: list[Future[int]] = []  # its standard input and output, while they are being opened
        self.is_running = False
        self.run: RunResult | None = None

    def start_if_ready(self) -> None:
        if self.streams and all(stream.done() for stream in self.streams):
            self.sandbox.start(self.command, [stream.result() for stream in self.streams])
            self.is_running = True
            self.close_streams()

    def release(self) -> None:
        """Opening a named pipe waits for its other end. This ends any such wait, for a side whose peer is gone."""
        for path in (self.inlet, self.outlet):
            os.close(os.open(path, os.O_RDWR | os.O_NONBLOCK))

    def close_streams(self) -> None:
        while wait(self.streams, timeout=0).not_done:
            self.release()
            wait(self.streams, timeout=_POLL_S)
        for stream in self.streams:
            if not stream.exception():
                os.close(stream.result())
        self.streams = []


def manage(
    worker: Worker, manager: Command, manager_fds: Sequence[int], command: Command, count: int, fifos: bool
) -> tuple[RunResult, list[RunResult]]:
    """How the manager ended, and how each process did. Without `fifos`, the pipes are a process's standard streams."""
    jury = worker.sandbox("tools")
    command = replace(command, output=0, peer=jury.pid, warm_start=None)
    with worker.builder.cache.workspace() as folder, ThreadPoolExecutor(2 * count) as opener:
        processes = [_Process(worker.sandbox(command.kind, number), command, folder, number) for number in range(count)]
        pipes = tuple(path for each in processes for path in (each.outlet, each.inlet))
        jury.start(replace(manager, argv=manager.argv + pipes, pipes=pipes, wall_s=FOREVER_S), manager_fds)
        conversation = _Conversation(jury, processes, wall_limit(manager.cpu_s))
        try:
            for number, each in enumerate(processes):
                own = (each.inlet, each.outlet) if fifos else ()
                args = (*own, str(number)) if count > 1 else own
                each.command = replace(command, argv=command.argv + args, pipes=own)
                paths = (os.devnull, os.devnull) if fifos else (each.inlet, each.outlet)
                each.streams = [
                    opener.submit(os.open, paths[0], os.O_RDONLY),
                    opener.submit(os.open, paths[1], os.O_WRONLY),
                ]
            return conversation.follow(), [each.run for each in processes if each.run]
        finally:
            conversation.stop()


class _Conversation:
    def __init__(self, jury: Sandbox, processes: Sequence[_Process], patience_s: float) -> None:
        """`patience_s` is how long the manager may go on while no process is running."""
        self._jury, self._processes, self._patience_s = jury, processes, patience_s
        self._ended: RunResult | None = None

    def follow(self) -> RunResult:
        """Waits until all have ended, and gives the manager's run."""
        alone_since = time.monotonic()
        while not (self._ended and all(each.run for each in self._processes)):
            for each in self._processes:
                if each.run or self._ended:
                    each.release()
                each.start_if_ready()
            running = [each for each in self._processes if each.is_running]
            self._wait_for(running)
            if running or self._ended:
                alone_since = time.monotonic()
                continue
            has_failed = any(each.run and not each.run.succeeded for each in self._processes)
            if has_failed and time.monotonic() - alone_since > _AFTER_FAILURE_S:
                self._jury.cancel()
            elif time.monotonic() - alone_since > self._patience_s:
                raise JudgeError("the manager went on, with no process of the submission to talk to")
        return self._ended

    def stop(self) -> None:
        running = [each.sandbox for each in self._processes if each.is_running]
        for sandbox in running if self._ended else [*running, self._jury]:
            sandbox.cancel()
            with contextlib.suppress(JudgeError):
                sandbox.wait()
        for each in self._processes:
            each.close_streams()

    def _wait_for(self, running: Sequence[_Process]) -> None:
        events = select.poll()
        for sandbox in [each.sandbox for each in running] + ([] if self._ended else [self._jury]):
            events.register(sandbox.fileno(), select.POLLIN)
        ready = {fd for fd, _ in events.poll(_POLL_S * 1000)}
        for each in running:
            if each.sandbox.fileno() in ready:
                each.is_running = False
                each.run = each.sandbox.wait()
        if not self._ended and self._jury.fileno() in ready:
            self._ended = self._jury.wait()
