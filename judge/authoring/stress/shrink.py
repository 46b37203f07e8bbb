"""Makes a failing input small by editing the generator's random choices, so that the input stays well formed."""

import hashlib
from random import Random
from typing import NamedTuple, Self

from msgspec.structs import replace

from judge import text
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.seeds import SEEDS, SMALL
from judge.authoring.stress.trial import FailingInput, InputTester
from judge.errors import JudgeError
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.results import Verdict
from judge.session import jury
from judge.session.session import Session

_SEEDS_PER_SIZE = 40
_SHORT_BLOCK = 4

Numbers = tuple[int, ...]  # the size less one, then the choices: in each place 0 is the simplest


class _Candidate(NamedTuple):
    input: bytes
    numbers: Numbers
    seed: int

    @property
    def complexity(self) -> tuple[int, int, Numbers, int]:
        return len(self.input), len(self.numbers), self.numbers[1:], self.numbers[0]


class _OutOfTime(Exception):
    pass


def shrink(
    session: Session, tester: InputTester, submission: CompiledSubmission, failure: FailingInput, budget: Budget
) -> FailingInput:
    """The simplest failure with the same verdict that it reaches. It uses one worker, so that it is repeatable."""
    shrinker = session.call(lambda worker: _Shrinker(worker, tester, submission, failure, budget).run())
    if shrinker.fault:
        session.emit(Notice(f"passed over an input while shrinking: {shrinker.fault}"))
    return shrinker.failure


class _Shrinker:
    def __init__(
        self, worker: Worker, tester: InputTester, submission: CompiledSubmission, failure: FailingInput, budget: Budget
    ) -> None:
        self.failure = failure
        self.fault = ""  # the first failure of one of the problem's programs; shrinking goes on regardless
        self._worker = worker
        self._tester = tester
        self._submission = submission
        self._budget = budget
        self._best = _Candidate(failure.input, (failure.origin.size - 1,), failure.origin.seed)
        self._rejected_inputs: set[bytes] = set()

    def run(self) -> Self:
        try:
            recorded = self._generate(self._best.seed, self.failure.origin.size, None)
            if recorded and recorded.input == self._best.input:
                self._best = recorded
            # Editing shrinks a large input faster, and new seeds a small one.
            if self.failure.origin.size > SMALL:
                self._edit_choices()
            self._try_new_seeds()
            self._edit_choices()
        except _OutOfTime:
            pass
        return self

    def _edit_choices(self) -> None:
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
        candidate = self._replayed(numbers)
        if candidate and candidate.input == best.input:
            if not value:
                self._adopt(candidate)
            return False
        # A lower count loses the last elements, though the ones to lose may lie anywhere after it.
        if candidate and not self._adopt(candidate) and (lost := len(numbers) - len(candidate.numbers)) > 0:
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

    def _try_new_seeds(self) -> None:
        """Tries new seeds at small sizes. For a generator that is a program, this is the only way to shrink."""
        rng = Random(self.failure.origin.seed)
        size = 1
        while size <= self._best.numbers[0] + 1:
            candidates = (self._generate(int(rng.random() * SEEDS), size, None) for _ in range(_SEEDS_PER_SIZE))
            shorter = {each.input: each for each in candidates if each and len(each.input) < len(self._best.input)}
            for candidate in sorted(shorter.values(), key=lambda each: each.complexity):
                self._adopt(candidate)
            size += 1 + size // 4

    def _try(self, numbers: Numbers) -> bool:
        candidate = self._replayed(numbers)
        return candidate is not None and self._adopt(candidate)

    def _replayed(self, numbers: Numbers) -> _Candidate | None:
        return self._generate(self._best.seed, numbers[0] + 1, numbers[1:])

    def _generate(self, seed: int, size: int, replay: Numbers | None) -> _Candidate | None:
        self._budget.report()
        if self._budget.spent:
            raise _OutOfTime
        try:
            made = jury.generate_with_choices(self._worker, replace(self.failure.origin, seed=seed, size=size), replay)
        except JudgeError as error:
            if not self._tester.may_fail(self.failure.origin):
                self.fault = self.fault or str(error)
            return None
        return _Candidate(text.normalize(made[0]), (size - 1, *made[1]), seed) if made else None

    def _adopt(self, candidate: _Candidate) -> bool:
        if candidate.complexity >= self._best.complexity or not (
            candidate.input == self._best.input or self._fails(candidate)
        ):
            return False
        self._best = candidate
        return True

    def _fails(self, candidate: _Candidate) -> bool:
        digest = hashlib.sha256(candidate.input).digest()
        if digest in self._rejected_inputs:
            return False
        try:
            with self._tester.trial(self._worker, candidate.input) as trial:
                result = None if trial.validation_error() else trial.judge(self._submission)
            if result and result.verdict is Verdict.JE:
                raise JudgeError(result.message)
            if result and result.verdict is self.failure.result.verdict:
                self.failure = replace(self.failure, input=candidate.input, result=result)
                return True
        except JudgeError as error:
            self.fault = self.fault or str(error)
        self._rejected_inputs.add(digest)
        return False
