"""Makes a failing input small by editing what its generator chose, so that it stays the generator's work."""

import hashlib
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.authoring.stress.bench import Bench, Failure
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.draws import SEEDS, SMALL
from judge.errors import JudgeError
from judge.graders.submission import CompiledSubmission
from judge.model.events import Notice
from judge.model.results import Verdict
from judge.problems import jury
from judge.workflows.session import Session

_REDRAWS_A_SIZE = 40
_SHORT_BLOCK = 4

Numbers = tuple[int, ...]  # the size less one, then the choices: in each place 0 is the simplest


class _Draft(NamedTuple):
    input: bytes
    numbers: Numbers
    seed: int

    @property
    def complexity(self) -> tuple[int, int, Numbers, int]:
        return len(self.input), len(self.numbers), self.numbers[1:], self.numbers[0]


class _OutOfTime(Exception):
    pass


def shrink(session: Session, bench: Bench, contestant: CompiledSubmission, failure: Failure, budget: Budget) -> Failure:
    """The simplest failure with the same verdict that it reaches. It uses one worker, so that it is repeatable."""
    shrinker = _Shrinker(session, bench, contestant, failure, budget)
    with session.crew.workers[0].gate.working():
        shrinker.run()
    if shrinker.fault:
        session.emit(Notice(f"passed over an input while shrinking: {shrinker.fault}"))
    return shrinker.failure


class _Shrinker:
    def __init__(
        self, session: Session, bench: Bench, contestant: CompiledSubmission, failure: Failure, budget: Budget
    ) -> None:
        self.failure = failure
        self.fault = ""  # the first of the problem's own; it is no reason to lose the failure in hand
        self._worker = session.crew.workers[0]
        self._bench = bench
        self._contestant = contestant
        self._budget = budget
        self._best = _Draft(failure.input, (failure.origin.size - 1,), failure.origin.seed)
        self._useless: set[bytes] = set()

    def run(self) -> None:
        try:
            recorded = self._draft(self._best.seed, self.failure.origin.size, None)
            if recorded and recorded.input == self._best.input:
                self._best = recorded
            # Editing is the quicker way down from a large input, and redrawing from a small one.
            if self.failure.origin.size > SMALL:
                self._descend()
            self._redraw()
            self._descend()
        except _OutOfTime:
            pass

    def _descend(self) -> None:
        before = None
        while self._best is not before:
            before = self._best
            self._halve_together()
            place = 0
            while place < len(self._best.numbers):
                self._lower(place)
                place += 1
            self._drop_blocks()

    def _lower(self, place: int) -> None:
        """Tries the simplest values, then bisects."""
        for value in range(3):
            if value < self._value(place):
                self._set(place, value)
        step = self._value(place)
        while (step := step // 2) and step < self._value(place) and self._set(place, self._value(place) - step):
            pass

    def _value(self, place: int) -> int:
        return self._best.numbers[place] if place < len(self._best.numbers) else 0

    def _set(self, place: int, value: int) -> bool:
        """False if that makes no difference to the input, so that a smaller step would make none either."""
        best = self._best
        numbers = (*best.numbers[:place], value, *best.numbers[place + 1 :])
        draft = self._replayed(numbers)
        if draft and draft.input == best.input:
            if not value:
                self._adopt(draft)
            return False
        # A lower count loses the last elements, though the ones to lose may lie anywhere after it.
        if draft and not self._adopt(draft) and (lost := len(numbers) - len(draft.numbers)) > 0:
            for start in range(place + 1, len(numbers) - lost, 1 if lost <= _SHORT_BLOCK else lost // 2):
                if self._try(numbers[:start] + numbers[start + lost :]):
                    break
        return True

    def _drop_blocks(self) -> None:
        for length in range(_SHORT_BLOCK, 0, -1):
            start = 1
            while start + length <= len(numbers := self._best.numbers):
                start += not self._try(numbers[:start] + numbers[start + length :])

    def _halve_together(self) -> None:
        """Values that must stay equal, or keep their order or their bits, cannot be lowered one at a time."""
        for width in sorted({choice.bit_length() for choice in self._best.numbers[1:]} - {0}):
            while True:
                size, *choices = self._best.numbers
                if not self._try((size, *(choice >> (choice.bit_length() >= width) for choice in choices))):
                    break

    def _redraw(self) -> None:
        """Fresh inputs, which take long strides, and are all that a generator that is a program can offer."""
        rng = Random(self.failure.origin.seed)
        size = 1
        while size <= self._best.numbers[0] + 1:
            drafts = (self._draft(int(rng.random() * SEEDS), size, None) for _ in range(_REDRAWS_A_SIZE))
            shorter = {each.input: each for each in drafts if each and len(each.input) < len(self._best.input)}
            for draft in sorted(shorter.values(), key=lambda each: each.complexity):
                self._adopt(draft)
            size += 1 + size // 4

    def _try(self, numbers: Numbers) -> bool:
        draft = self._replayed(numbers)
        return draft is not None and self._adopt(draft)

    def _replayed(self, numbers: Numbers) -> _Draft | None:
        return self._draft(self._best.seed, numbers[0] + 1, numbers[1:])

    def _draft(self, seed: int, size: int, replay: Numbers | None) -> _Draft | None:
        self._budget.report()
        if self._budget.spent:
            raise _OutOfTime
        try:
            made = jury.trace(self._worker, replace(self.failure.origin, seed=seed, size=size), replay)
        except JudgeError as error:
            self.fault = self.fault or str(error)
            return None
        return _Draft(text.clean(made[0]), (size - 1, *made[1]), seed) if made else None

    def _adopt(self, draft: _Draft) -> bool:
        if draft.complexity >= self._best.complexity or not (draft.input == self._best.input or self._fails(draft)):
            return False
        self._best = draft
        return True

    def _fails(self, draft: _Draft) -> bool:
        digest = hashlib.sha256(draft.input).digest()
        if digest in self._useless:
            return False
        try:
            with self._bench.trial(self._worker, draft.input) as trial:
                result = None if trial.validation_error() else trial.judge(self._contestant)
            if result and result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if result and result.verdict is self.failure.result.verdict:
                self.failure = replace(self.failure, input=draft.input, result=result)
                return True
        except JudgeError as error:
            self.fault = self.fault or str(error)
        self._useless.add(digest)
        return False
