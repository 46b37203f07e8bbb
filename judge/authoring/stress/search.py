"""Feeds the same generated inputs to several programs, until each has failed."""

import contextlib
import hashlib
from collections.abc import Iterable, Sequence

from msgspec import Struct

from judge import text
from judge.authoring.stress.budget import Budget
from judge.authoring.stress.trial import FailingInput, InputTester
from judge.errors import JudgeError
from judge.formats.generator_commands import described
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Generation
from judge.model.results import Verdict
from judge.session import jury
from judge.session.session import Session

_CALLS_PER_WORKER = 4
_MAX_ILLEGAL = 300  # the search gives up if this many are illegal and none is legal


class NoLegalInput(JudgeError):
    pass


class _Outcome(Struct, frozen=True):
    digest: bytes
    validation_error: str | None = None
    failures: dict[CompiledSubmission, FailingInput] = {}


class Search:
    """Outcomes count in the order of the generator calls, so `-j` cannot change what is found."""

    def __init__(
        self, session: Session, tester: InputTester, submissions: Sequence[CompiledSubmission], budget: Budget
    ) -> None:
        self.failures: dict[CompiledSubmission, FailingInput] = {}  # each program's first, which may be a JE
        self._session = session
        self._tester = tester
        self._submissions = submissions
        self._budget = budget
        self._legal: set[bytes] = set()
        self._illegal: list[str] = []

    @property
    def inputs_tried(self) -> int:
        return len(self._legal)

    def run(self, calls: Iterable[Generation]) -> None:
        """Raises JudgeError if one of the problem's programs fails, or if no input was legal."""
        ahead, counted = _CALLS_PER_WORKER * self._session.engine.pool.capacity, 0
        with contextlib.closing(self._session.imap(self._try_input, enumerate(calls), ahead)) as outcomes:
            while not self._settled() and (outcome := next(outcomes, None)):
                self._budget.report()
                self._count(outcome)
                counted += 1
        self._session.release_hosts()  # which also waits for the calls that are still running
        self._report_illegal(counted)

    def _try_input(self, worker: Worker, numbered: tuple[int, Generation]) -> _Outcome | None:
        """None if the time has run out, though the first call is always made."""
        index, call = numbered
        if index and self._budget.spent:
            return None
        try:
            data = text.normalize(jury.generate(worker, call))
        except JudgeError as error:
            if self._tester.may_fail(call):
                return _Outcome(b"", f"{described(call)}: {error}")
            raise JudgeError(f"{error}, {described(call)}") from None
        if not data and not self._tester.package.native:
            return _Outcome(b"", f"{described(call)}: it printed nothing")
        digest = hashlib.sha256(data).digest()
        if digest in self._legal:
            return _Outcome(digest)
        failures = {}
        with self._tester.trial(worker, data) as trial:
            if validation_error := trial.validation_error():
                return _Outcome(digest, f"{described(call)}: {validation_error}")
            for position, submission in enumerate(self._submissions):
                if position and self._budget.spent:
                    break
                if submission not in self.failures and (result := trial.judge(submission)).verdict is not Verdict.AC:
                    failures[submission] = FailingInput(data, result, call)
        return _Outcome(digest, failures=failures)

    def _count(self, outcome: _Outcome) -> None:
        if outcome.validation_error:
            self._illegal.append(outcome.validation_error)
            return
        self._legal.add(outcome.digest)
        for submission, failure in outcome.failures.items():
            self.failures.setdefault(submission, failure)

    def _settled(self) -> bool:
        only_illegal = not self._legal and len(self._illegal) >= _MAX_ILLEGAL
        return only_illegal or len(self.failures) == len(self._submissions)

    def _report_illegal(self, made: int) -> None:
        if not self._illegal:
            return
        first = f"the first was made {self._illegal[0]}"
        if not self._legal:
            raise NoLegalInput(f"the generator made only illegal inputs, {made:,} of them; {first}")
        self._session.emit(Notice(f"skipped {len(self._illegal):,} illegal inputs of {made:,} generated; {first}"))
