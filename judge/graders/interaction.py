"""Runs a submission against an interactor."""

import contextlib
import os
import select
import time
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders import external
from judge.graders.worker import Worker
from judge.languages.program import FOREVER_S, wall_limit
from judge.model.problem import Checker, Files, Test
from judge.sandbox.command import Command, RunResult

_SUBMISSION, _INTERACTOR = 0, 1
_ACCEPTING_EXITS = {"kattis": (42,), "testlib": (0, 7)}
_TRANSCRIPT_LINES = 12
_PROMPT_S = 0.15  # an interactor that was waiting ends this soon after its input does
_ENDING_S = 2  # from closing its output to being reported dead, on a busy machine


class Interaction(NamedTuple):
    submission: RunResult
    interactor: RunResult
    interactor_first: bool  # it ended before the submission did
    interactor_behind: bool  # it still had work to do when the submission's wall clock ran out
    transcript: str


def interact(
    worker: Worker, command: Command, interactor: Checker, test: Test, feedback: Files, recorded: bool = False
) -> Interaction:
    """The two are joined by pipes. Only if `recorded` does the judge relay between them, since that is slower.

    The interactor sees the end of its input only once the judge has seen the submission end. If it ends before that,
    its verdict cannot be a result of how the submission ended, so it counts as first.
    """
    answer = test.answer.path if test.answer else os.devnull
    args = (answer, external.FEEDBACK) if interactor.name == "kattis" else (external.OUTPUT, answer)
    jury = external.command_for(worker, interactor, test, (test.input.path, *args), (), feedback)
    sandboxes = worker.sandbox(command.kind), worker.sandbox("tools")
    command = replace(command, peer=sandboxes[_INTERACTOR].pid)
    runs: dict[int, RunResult] = {}
    started: list[int] = []
    with contextlib.closing(_Pipes(recorded)) as pipes:
        try:
            for side, each in ((_INTERACTOR, replace(jury, wall_s=FOREVER_S)), (_SUBMISSION, command)):
                sandboxes[side].start(replace(each, output=0), pipes.ends(side))
                started.append(side)
            pipes.release_output(_INTERACTOR)
            deadline, jury_first, behind = None, True, False
            while started:
                if not (ready := pipes.wait([sandboxes[side].fileno() for side in started], deadline)):
                    name = interactor.source and interactor.source.name
                    raise JudgeError(f"{name} went on after the submission ended")
                side = next(side for side in started if sandboxes[side].fileno() in ready)
                started.remove(side)
                runs[side] = sandboxes[side].wait()
                pipes.discard_input(side)
                if side == _SUBMISSION and started:
                    may_be_ending = not runs[side].succeeded and pipes.interactor_closed_output()
                    grace = time.monotonic() + _ENDING_S
                    jury_first = may_be_ending and bool(pipes.wait([sandboxes[_INTERACTOR].fileno()], grace))
                    pipes.release_output(_SUBMISSION)
                    if runs[side].exceeded == "wall":
                        prompt = time.monotonic() + _PROMPT_S
                        behind = pipes.has_unread() or not pipes.wait([sandboxes[_INTERACTOR].fileno()], prompt)
                    deadline = time.monotonic() + wall_limit(jury.cpu_s)
                elif started and runs[side].exit_code not in _ACCEPTING_EXITS[interactor.name]:
                    sandboxes[_SUBMISSION].cancel()
        finally:
            for side in started:
                sandboxes[side].cancel()
                with contextlib.suppress(JudgeError):
                    sandboxes[side].wait()
    return Interaction(runs[_SUBMISSION], runs[_INTERACTOR], jury_first, behind, pipes.transcript())


class _Pipes:
    """A pipe into each side. When recording, each side writes to a pipe of its own, which the judge relays."""

    def __init__(self, recorded: bool) -> None:
        self._into = [os.pipe(), os.pipe()]
        self._out_of = [os.pipe(), os.pipe()] if recorded else self._into[::-1]
        self._open = {fd for pipe in (*self._into, *self._out_of) for fd in pipe}
        self._relayed = {self._out_of[side][0]: side for side in (_SUBMISSION, _INTERACTOR) if recorded}
        self._unsent = [b"", b""]  # by the side that it is for
        self._ended: set[int] = set()
        self._log: list[tuple[int, bytes]] = []
        for _, inlet in self._into if recorded else ():
            os.set_blocking(inlet, False)

    def ends(self, side: int) -> list[int]:
        return [self._into[side][0], self._out_of[side][1]]

    def release_output(self, side: int) -> None:
        """From now on, the other side reads the end of its input as soon as this one closes its output."""
        self._close(self._out_of[side][1])

    def discard_input(self, side: int) -> None:
        """For a side that has ended, so that the other neither blocks nor dies of writing to it."""
        self._ended.add(side)

    def interactor_closed_output(self) -> bool:
        """This is the earliest sign that it is exiting."""
        return bool(self._state(_SUBMISSION) & select.POLLHUP)

    def has_unread(self) -> bool:
        """Whether the submission has written something that the interactor has yet to read."""
        return bool(self._state(_INTERACTOR) & select.POLLIN)

    def wait(self, channels: list[int], deadline: float | None) -> list[int]:
        """Those of `channels` that are ready; none if the deadline passed."""
        while deadline is None or time.monotonic() < deadline:
            drains = [self._into[side][0] for side in self._ended]
            taps = [fd for fd, side in self._relayed.items() if not self._unsent[1 - side]]
            inlets = {self._into[side][1]: side for side in (_SUBMISSION, _INTERACTOR) if self._unsent[side]}
            events = select.poll()
            for fd in (*channels, *self._open.intersection(drains + taps), *inlets):
                events.register(fd, select.POLLOUT if fd in inlets else select.POLLIN)
            ready = [fd for fd, _ in events.poll(deadline and max(deadline - time.monotonic(), 0) * 1000)]
            for fd in ready:
                if fd in inlets:
                    side = inlets[fd]
                    self._unsent[side] = self._unsent[side][os.write(fd, self._unsent[side]) :]
                elif fd not in channels:
                    self._read_from(fd)
            if finished := [fd for fd in ready if fd in channels]:
                return finished
        return []

    def transcript(self) -> str:
        lines = [
            f"{'><'[side]} {text.head(line)}"
            for side, data in self._log
            for line in data.splitlines()[-_TRANSCRIPT_LINES - 1 :]
        ]
        return "\n".join((["..."] if len(lines) > _TRANSCRIPT_LINES else []) + lines[-_TRANSCRIPT_LINES:])

    def close(self) -> None:
        for fd in list(self._open):
            self._close(fd)

    def _state(self, side: int) -> int:
        events = select.poll()
        events.register(self._into[side][0], select.POLLIN)
        return sum(state for _, state in events.poll(0))

    def _read_from(self, fd: int) -> None:
        data, side = os.read(fd, 1 << 16), self._relayed.get(fd)
        if not data:
            self._close(fd)
            if side is not None:
                self._close(self._into[1 - side][1])
        elif side is not None:
            self._unsent[1 - side] = data
            if self._log and self._log[-1][0] == side:
                data = self._log.pop()[1][-text.EXCERPT_BYTES :] + data
            self._log = [*self._log[-_TRANSCRIPT_LINES:], (side, data)]

    def _close(self, fd: int) -> None:
        if fd in self._open:
            self._open.remove(fd)
            os.close(fd)
