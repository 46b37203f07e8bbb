"""Runs a source on the samples or on its author's own input, with no penalty. Only each account's last is kept."""

import itertools
from concurrent.futures import Future
from typing import Any

from msgspec.structs import replace

from judge import text
from judge.cache import blobs
from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import Refused
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.live.dispatcher import Task
from judge.live.intake import MAX_INPUT_BYTES
from judge.live.judging import LiveJudge, judge_error
from judge.live.problems import ServedProblem
from judge.model.contest import Account
from judge.model.job import Job
from judge.model.live import Printed, Trial, Update
from judge.model.problem import Setup, Source, Test
from judge.model.results import Result, Verdict

_MAX_SHOWN_BYTES = 1 << 14
_MAX_SHOWN_SAMPLES = 5


class Trials:
    def __init__(self, judge: LiveJudge) -> None:
        self._judge = judge
        self._ids = itertools.count(1)
        self.latest: dict[str, Trial] = {}  # by username

    def start(self, account: Account, served: ServedProblem, source: Source, given: bytes | None) -> Trial:
        if served.problem.rules.output_only:
            raise Refused("invalid", "this problem is output-only, so there is no program to try")
        if served.problem.rules.unit_tests and (given is not None or not served.on_samples.tests):
            raise Refused("invalid", "this problem has unit tests, so it can be tried only on samples, if it has any")
        if given is None and not served.on_samples.tests:
            raise Refused("invalid", "this problem has no samples; give an input of your own")
        if given is not None and served.problem.rules.interactor:
            raise Refused("invalid", "this problem is interactive, so it can be tried only on the samples")
        if given and len(given) > MAX_INPUT_BYTES:
            raise Refused("too large", f"an input may be at most {text.size(MAX_INPUT_BYTES)}")
        shown = None if given is None else shown_start(given)
        trial = Trial(id=next(self._ids), problem=served.listed.number, language=source.language or "", input=shown)
        with self._judge.state.lock:
            if (last := self.latest.get(account.username)) and not last.result:
                raise Refused("too many", "your last trial has not finished; wait for it")
            self.latest[account.username] = trial
        self.queue(_Trying(self, account, trial, served, source, given))
        return trial

    def queue(self, task: Task) -> None:
        self._judge.dispatcher.add(task)

    def end(self, account: Account, trial: Trial) -> None:
        self.latest[account.username] = trial
        self._judge.state.notify(Update("trial", people=(account.person,) if account.person else ()))


class _Trying(Task):
    """A trial on the samples takes two turns: one for the verdicts, and one for the output of those that passed."""

    is_retried = False

    def __init__(
        self, trials: Trials, account: Account, trial: Trial, served: ServedProblem, source: Source, given: bytes | None
    ) -> None:
        self.owner = str(account.person) if account.person else f"jury {account.username}"
        self._trials, self._account, self._trial = trials, account, trial
        self._served, self._source, self._given = served, source, given

    def start(self, engine: Engine, priority: int) -> Future[Any]:
        if self._trial.result:
            return engine.call(self._run_on_passed, priority)
        if self._given is None:
            return engine.submit(Job(self._served.on_samples, self._source, all_tests=True), priority)
        return engine.call(self._run_on_input, priority)

    def finish(self, outcome: Outcome | Trial) -> None:
        if isinstance(outcome, Trial):
            self._trials.end(self._account, outcome)
            return
        judged = replace(self._trial, result=outcome.result)
        if _passed_samples(self._served, judged):
            self._trials.queue(_Trying(self._trials, self._account, judged, self._served, self._source, None))
        else:
            self._trials.end(self._account, judged)

    def fail(self, error: Exception) -> None:
        self.finish(replace(self._trial, result=self._trial.result or judge_error(self._trial.language, error)))

    def _run_on_passed(self, worker: Worker) -> Trial:
        """A judging keeps only the output of tests that fail, so those that passed are run once more."""
        submission, passed = CompiledSubmission(worker, self._served.problem, self._source), []
        for test in _passed_samples(self._served, self._trial):
            blobs.restore(worker.builder.cache, test.input)
            _, output, stderr = submission.run_unchecked(worker, test)
            passed.append(Printed(test.name, shown_start(output), shown_start(stderr)))
        return replace(self._trial, passed=tuple(passed))

    def _run_on_input(self, worker: Worker) -> Trial:
        """It gets the first sample's arguments and files. No checker runs, since the input may not be legal."""
        problem, given = self._served.problem, text.normalize(self._given or b"")
        setup = next((test.setup for test in problem.tests if test.sample), Setup())
        result = Result(
            problem=problem.name,
            submission=self._source.name,
            language=self._source.language,
            verdict=Verdict.CE,
            score=None,
            max_score=problem.scoring.points,
        )
        try:
            submission = CompiledSubmission(worker, problem, self._source)
        except CompileError as error:
            return replace(self._trial, result=replace(result, message=str(error), failed_test=None))
        with worker.builder.cache.workspace() as folder:
            blob = blobs.write_temporary(folder / "input", given + (b"\n" if given[-1:] not in b"\n" else b""))
            ran, output, stderr = submission.run_unchecked(worker, Test("own input", blob, None, True, setup))
        failed_test = None if ran.verdict is Verdict.AC else 0
        result = replace(result, verdict=ran.verdict, message=ran.message, tests=(ran,), failed_test=failed_test)
        return replace(self._trial, result=result, output=shown_start(output), stderr=shown_start(stderr))


def _passed_samples(served: ServedProblem, trial: Trial) -> list[Test]:
    """The first few, if a run on one is a plain input and output."""
    rules = served.problem.rules
    if not trial.result or rules.interactor or rules.unit_tests or rules.passes > 1:
        return []
    passed = {test.name for test in trial.result.tests if test.verdict is Verdict.AC}
    return [test for test in served.on_samples.tests if test.name in passed][:_MAX_SHOWN_SAMPLES]


def shown_start(data: bytes) -> str:
    """As much of a program's input or output as a page shows."""
    return text.decode_start(data[:_MAX_SHOWN_BYTES]) + ("\n..." if len(data) > _MAX_SHOWN_BYTES else "")
