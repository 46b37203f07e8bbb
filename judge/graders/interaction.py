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
from judge.languages.program import CHECK_TIME_S, FOREVER_S, wall_limit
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
    interactor_first: bool  # to end
    interactor_behind: bool  # when the submission ended, it was not just waiting to hear from it
    transcript: str


def interact(
    worker: Worker, command: Command, interactor: Checker, test: Test, feedback: Files, recorded: bool = False
) -> Interaction:
    """The two talk directly, since passing their words on would slow them, unless the talk is `recorded`.

    The interactor sees the end of its input only once the judge has seen the submission end. If it ends before that,
    its verdict owes nothing to how the submission ended, and so it was first.
    """
    answer = test.answer.path if test.answer else os.devnull
    args = (answer, external.FEEDBACK) if interactor.name == "kattis" else (external.OUTPUT, answer)
    jury = external.command_for(worker, interactor, test, (test.input.path, *args), (), feedback)
    sandboxes = worker.sandbox(forks=False), worker.sandbox(forks=True)
    runs: dict[int, RunResult] = {}
    started: list[int] = []
    with contextlib.closing(_Wiring(recorded)) as wiring:
        try:
            for side, each in ((_INTERACTOR, replace(jury, wall_s=FOREVER_S)), (_SUBMISSION, command)):
                sandboxes[side].start(replace(each, output=0), wiring.ends(side))
                started.append(side)
            wiring.let_go(_INTERACTOR)
            deadline, unprompted, behind = None, True, False
            while started:
                if not (ready := wiring.wait([sandboxes[side].fileno() for side in started], deadline)):
                    name = interactor.source and interactor.source.name
                    raise JudgeError(f"{name} went on after the submission ended")
                side = next(side for side in started if sandboxes[side].fileno() in ready)
                started.remove(side)
                runs[side] = sandboxes[side].wait()
                wiring.discard_input(side)
                if side == _SUBMISSION and started:
                    may_be_ending = not runs[side].succeeded and wiring.interactor_is_silent()
                    grace = time.monotonic() + _ENDING_S
                    unprompted = may_be_ending and bool(wiring.wait([sandboxes[_INTERACTOR].fileno()], grace))
                    wiring.let_go(_SUBMISSION)
                    if runs[side].exceeded == "wall":
                        prompt = time.monotonic() + _PROMPT_S
                        behind = wiring.has_unread() or not wiring.wait([sandboxes[_INTERACTOR].fileno()], prompt)
                    deadline = time.monotonic() + wall_limit(CHECK_TIME_S)
                elif started and runs[side].exit_code not in _ACCEPTING_EXITS[interactor.name]:
                    sandboxes[_SUBMISSION].cancel()
        finally:
            for side in started:
                sandboxes[side].cancel()
                with contextlib.suppress(JudgeError):
                    sandboxes[side].wait()
    return Interaction(runs[_SUBMISSION], runs[_INTERACTOR], unprompted, behind, wiring.transcript())


class _Wiring:
    """A pipe into each side. When recording, each side speaks into a pipe of its own, which the judge passes on."""

    def __init__(self, recorded: bool) -> None:
        self._into = [os.pipe(), os.pipe()]
        self._out_of = [os.pipe(), os.pipe()] if recorded else self._into[::-1]
        self._open = {fd for pipe in (*self._into, *self._out_of) for fd in pipe}
        self._relayed = {self._out_of[side][0]: side for side in (_SUBMISSION, _INTERACTOR) if recorded}
        self._unsent = [b"", b""]  # by the side that it is for
        self._ended: set[int] = set()
        self._said: list[tuple[int, bytes]] = []
        for _, inlet in self._into if recorded else ():
            os.set_blocking(inlet, False)

    def ends(self, side: int) -> list[int]:
        return [self._into[side][0], self._out_of[side][1]]

    def let_go(self, side: int) -> None:
        """From now on, the other side reads the end of its input as soon as this one closes its output."""
        self._close(self._out_of[side][1])

    def discard_input(self, side: int) -> None:
        """For a side that has ended, so that the other neither blocks nor dies of writing to it."""
        self._ended.add(side)

    def interactor_is_silent(self) -> bool:
        """Whether it has closed its output, which is the first that anyone sees of its ending."""
        return bool(self._state(_SUBMISSION) & select.POLLHUP)

    def has_unread(self) -> bool:
        """Whether the submission has said something that the interactor has yet to read."""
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
                    self._take(fd)
            if finished := [fd for fd in ready if fd in channels]:
                return finished
        return []

    def transcript(self) -> str:
        lines = [
            f"{'><'[side]} {text.head(line)}"
            for side, words in self._said
            for line in words.splitlines()[-_TRANSCRIPT_LINES - 1 :]
        ]
        return "\n".join(["..."] * (len(lines) > _TRANSCRIPT_LINES) + lines[-_TRANSCRIPT_LINES:])

    def close(self) -> None:
        for fd in list(self._open):
            self._close(fd)

    def _state(self, side: int) -> int:
        events = select.poll()
        events.register(self._into[side][0], select.POLLIN)
        return sum(state for _, state in events.poll(0))

    def _take(self, fd: int) -> None:
        words, side = os.read(fd, 1 << 16), self._relayed.get(fd)
        if not words:
            self._close(fd)
            if side is not None:
                self._close(self._into[1 - side][1])
        elif side is not None:
            self._unsent[1 - side] = words
            if self._said and self._said[-1][0] == side:
                words = self._said.pop()[1][-text.EXCERPT_BYTES :] + words
            self._said = [*self._said[-_TRANSCRIPT_LINES:], (side, words)]

    def _close(self, fd: int) -> None:
        if fd in self._open:
            self._open.remove(fd)
            os.close(fd)
