"""Feeds the same generated inputs to several programs, until each has failed."""

import hashlib
import queue
import threading
from collections.abc import Iterable, Sequence

from msgspec import Struct

from judge import text
from judge.authoring.stress.bench import Bench, Failure
from judge.authoring.stress.budget import Budget
from judge.errors import JudgeError
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Generation
from judge.model.results import Verdict
from judge.problems import jury
from judge.workflows.session import Session

_ENOUGH_ILLEGAL = 300  # in a row from the start, which is well past the small sizes


class _Outcome(Struct, frozen=True):
    digest: bytes
    validation_error: str | None = None
    failures: dict[CompiledSubmission, Failure] = {}


class Search:
    """Workers run ahead, but outcomes count in the order of the calls, so their number cannot change what is found."""

    def __init__(
        self, session: Session, bench: Bench, contestants: Sequence[CompiledSubmission], budget: Budget
    ) -> None:
        self.failures: dict[CompiledSubmission, Failure] = {}  # the first of each program that has one; it may be a JE
        self._session = session
        self._bench = bench
        self._contestants = contestants
        self._budget = budget
        self._legal: set[bytes] = set()
        self._illegal: list[str] = []
        self._over = threading.Event()

    @property
    def inputs_tried(self) -> int:
        return len(self._legal)

    def run(self, calls: Iterable[Generation]) -> None:
        """Raises JudgeError if one of the problem's programs fails, or if no input was legal."""
        numbered, taking = enumerate(calls), threading.Lock()
        done: queue.SimpleQueue[tuple[int, _Outcome | BaseException | None]] = queue.SimpleQueue()

        def work(worker: Worker) -> None:
            while not self._over.is_set():
                with taking:
                    index, call = next(numbered, (-1, None))
                if call is None or (index and self._budget.spent):
                    break
                try:
                    with worker.gate.working():
                        done.put((index, self._attempt(worker, call)))
                except Exception as error:
                    done.put((index, error))
                    break
            done.put((-1, None))

        crew = self._session.crew
        early: dict[int, _Outcome | BaseException] = {}
        counted, busy = 0, len(crew.workers)
        with crew.working(work, lambda error: done.put((counted, error)), self._over.set):
            while busy and not self._settled():
                index, outcome = done.get()
                self._budget.report()
                if outcome is None:
                    busy -= 1
                else:
                    early[index] = outcome
                while counted in early and not self._settled():
                    self._count(early.pop(counted))
                    counted += 1
        self._report_illegal(counted)

    def _attempt(self, worker: Worker, call: Generation) -> _Outcome:
        try:
            data = text.clean(jury.generate(worker, call))
        except JudgeError as error:
            raise JudgeError(f"{error}, with seed {call.seed} and size {call.size}") from None
        digest = hashlib.sha256(data).digest()
        if digest in self._legal:
            return _Outcome(digest)
        failures = {}
        with self._bench.trial(worker, data) as trial:
            if validation_error := trial.validation_error():
                return _Outcome(digest, f"with seed {call.seed} and size {call.size}: {validation_error}")
            for position, contestant in enumerate(self._contestants):
                if position and self._budget.spent:
                    break
                if contestant not in self.failures and (result := trial.judge(contestant)).verdict is not Verdict.AC:
                    failures[contestant] = Failure(data, result, call)
        return _Outcome(digest, failures=failures)

    def _count(self, outcome: _Outcome | BaseException) -> None:
        if isinstance(outcome, BaseException):
            raise outcome
        if outcome.validation_error:
            self._illegal.append(outcome.validation_error)
            return
        self._legal.add(outcome.digest)
        for contestant, failure in outcome.failures.items():
            self.failures.setdefault(contestant, failure)

    def _settled(self) -> bool:
        hopeless = not self._legal and len(self._illegal) >= _ENOUGH_ILLEGAL
        return hopeless or len(self.failures) == len(self._contestants)

    def _report_illegal(self, made: int) -> None:
        if not self._illegal:
            return
        first = f"the first was made {self._illegal[0]}"
        if not self._legal:
            raise JudgeError(f"the generator made only illegal inputs, {made:,} of them; {first}")
        self._session.emit(Notice(f"skipped {len(self._illegal):,} illegal inputs of {made:,} generated; {first}"))
