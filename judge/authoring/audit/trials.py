"""Shows outputs to the checkers, on all workers, while there is time."""

import time
from collections.abc import Sequence

from msgspec import Struct

from checkers.outcome import AnswerNeeded
from judge.authoring.audit.probes import Probe
from judge.errors import JudgeError
from judge.graders import checking
from judge.graders.worker import Worker
from judge.model.problem import Checker, Test
from judge.workflows.session import Session


class Baseline(Struct, frozen=True):
    """An output to start from, and the share of the points that it earns."""

    test: Test
    output: bytes
    share: float = 1.0


class Ruling(Struct, frozen=True):
    share: float | None  # None if the checker failed
    message: str

    @property
    def hung(self) -> bool:
        return self.share is None and "gave no result within" in self.message


class Trial(Struct, frozen=True):
    baseline: Baseline
    probe: Probe
    ruling: Ruling
    other: Ruling | None  # of the checker that it is held against

    @property
    def output(self) -> bytes:
        return self.probe.applied_to(self.baseline.output)

    @property
    def accepted(self) -> bool:
        """Whether the change cost nothing."""
        return self.ruling.share is not None and self.ruling.share >= self.baseline.share

    @property
    def hung(self) -> bool:
        return self.ruling.hung or bool(self.other and self.other.hung)


class Bench:
    def __init__(self, session: Session, checker: Checker, against: Checker | None) -> None:
        self._session = session
        self._checker = checker
        self._against = against
        self.late = False
        self.unanswered: set[str] = set()  # tests that lack an answer which a checker reads

    def in_time(self, deadline: float) -> bool:
        if time.monotonic() < deadline:
            return True
        self.late = True
        return False

    def run(self, stage: str, plan: Sequence[tuple[Baseline, Probe]], deadline: float) -> list[Trial]:
        """Failures are slow, so each mutes the like of it later in the plan."""
        muted: list[tuple[int, str]] = []

        def is_muted(index: int) -> bool:
            probe = plan[index][1]
            return any(since < index and label in (probe.family, probe.change) for since, label in muted)

        def attempt(worker: Worker, index: int) -> Trial | None:
            if is_muted(index) or not self.in_time(deadline):
                return None
            baseline, probe = plan[index]
            output = probe.applied_to(baseline.output)
            ruling = self._ask(worker, self._checker, baseline.test, output)
            if not ruling:
                return None
            other = self._ask(worker, self._against, baseline.test, output) if self._against else None
            trial = Trial(baseline, probe, ruling, other)
            if trial.hung:
                muted.append((index, probe.family))
            elif probe.family != "near" and any(each and each.share is None for each in (ruling, other)):
                muted.append((index, probe.change))
            return trial

        trials = self._session.crew.map(stage, attempt, range(len(plan)), self._session.emit)
        # What a worker ran before it heard of the failure is dropped, so that timing changes nothing.
        return [trial for index, trial in enumerate(trials) if trial and not is_muted(index)]

    def _ask(self, worker: Worker, checker: Checker, test: Test, output: bytes) -> Ruling | None:
        try:
            return Ruling(*checking.check(worker, checker, test, output, caller=object())[:2])
        except AnswerNeeded:
            self.unanswered.add(test.name)
            return None
        except JudgeError as error:
            return Ruling(None, str(error))
