"""Runs the checkers on changed outputs, on all workers, until the deadline."""

import time
from collections.abc import Sequence

from msgspec import Struct

from checkers.outcome import AnswerNeeded
from judge.authoring.audit.probes import Probe
from judge.errors import JudgeError, ProgramHung
from judge.graders import checking
from judge.graders.worker import Worker
from judge.model.problem import Checker, Test
from judge.session.session import Session


class Baseline(Struct, frozen=True):
    """An output to start from, and the share of the points that it earns."""

    test: Test
    output: bytes
    share: float = 1.0
    points: float | None = None


class Response(Struct, frozen=True):
    share: float | None  # None if the checker failed
    message: str
    points: float | None = None  # if the checker gives them in place of a share
    hung: bool = False


class ProbeResult(Struct, frozen=True):
    baseline: Baseline
    probe: Probe
    response: Response
    other: Response | None  # of the checker of `--against`

    @property
    def output(self) -> bytes:
        return self.probe.applied_to(self.baseline.output)

    @property
    def accepted(self) -> bool:
        """Whether the change cost nothing."""
        response, before = self.response, self.baseline
        lost_points = response.points is not None and before.points is not None and response.points < before.points
        return response.share is not None and response.share >= before.share and not lost_points

    @property
    def hung(self) -> bool:
        return self.response.hung or bool(self.other and self.other.hung)


class Prober:
    def __init__(self, session: Session, checker: Checker, against: Checker | None) -> None:
        self._session = session
        self._checker = checker
        self._against = against
        self.timed_out = False
        self.unanswered: set[str] = set()  # tests that lack an answer which a checker reads

    def in_time(self, deadline: float) -> bool:
        if time.monotonic() < deadline:
            return True
        self.timed_out = True
        return False

    def run(self, stage: str, plan: Sequence[tuple[Baseline, Probe]], deadline: float) -> list[ProbeResult]:
        """After a crash or a hang, skips similar probes, since failures are slow."""
        skipped: list[tuple[int, str]] = []

        def is_skipped(index: int) -> bool:
            probe = plan[index][1]
            return any(since < index and label in (probe.family, probe.change) for since, label in skipped)

        def attempt(worker: Worker, index: int) -> ProbeResult | None:
            if is_skipped(index) or not self.in_time(deadline):
                return None
            baseline, probe = plan[index]
            output = probe.applied_to(baseline.output)
            response = self._ask(worker, self._checker, baseline.test, output)
            if not response:
                return None
            other = self._ask(worker, self._against, baseline.test, output) if self._against else None
            result = ProbeResult(baseline, probe, response, other)
            if result.hung:
                skipped.append((index, probe.family))
            elif probe.family != "near" and any(each and each.share is None for each in (response, other)):
                skipped.append((index, probe.change))
            return result

        results = self._session.map(stage, attempt, range(len(plan)))
        # Similar probes that were already running are dropped too, so that timing changes nothing.
        return [result for index, result in enumerate(results) if result and not is_skipped(index)]

    def _ask(self, worker: Worker, checker: Checker, test: Test, output: bytes) -> Response | None:
        try:
            checked = checking.check(worker, checker, test, output, caller=object())
            return Response(checked.share, checked.message, checked.points)
        except AnswerNeeded:
            self.unanswered.add(test.name)
            return None
        except JudgeError as error:
            return Response(None, str(error), hung=isinstance(error, ProgramHung))
