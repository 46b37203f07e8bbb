"""Runs one submission on one test, and says what came of it."""

import os
import signal
from typing import NamedTuple

from msgspec.structs import replace

from checkers.outcome import AnswerNeeded
from judge import text
from judge.errors import JudgeError
from judge.grading.blame import machine_fault
from judge.grading.builder import CompileError
from judge.grading.checking import check, verdict_of
from judge.grading.classify import BORDERLINE, Failure, failure_of, is_borderline
from judge.grading.program import Program, wall_limit
from judge.grading.selftest import require_working
from judge.grading.worker import Worker
from judge.model.problem import Blob, Problem, Source, Test
from judge.model.results import Evidence, TestResult, Verdict
from judge.sandbox import streams
from judge.sandbox.command import Command, RunResult


class Execution(NamedTuple):
    run: RunResult
    output: bytes
    borderline: bool = False


class Contestant:
    """A built submission, facing one problem. Any number of workers may use it at once."""

    def __init__(self, worker: Worker, problem: Problem, source: Source) -> None:
        """Raises CompileError, or JudgeError if no program would have compiled."""
        try:
            self._program: Program = worker.build(source)
        except CompileError:
            require_working(worker, worker.builder.catalog.of(source))
            raise
        self._problem = problem
        self._language = self._program.toolchain.language
        self._limits = replace(problem.limits, time_s=problem.limits.time_for(self._language.id))
        # It may run on past the limit, so that a narrow miss can be told from a wide one.
        stop_at = self._limits.time_s * max(1 + BORDERLINE, self._limits.overrun)
        wall_s = wall_limit(self._limits.time_s * self._limits.overrun)
        self._command = replace(self._program.command(self._limits), cpu_s=stop_at, wall_s=wall_s, patient=False)

    def take(self, worker: Worker, test: Test) -> TestResult:
        """Never raises: whatever goes wrong that is not the submission's doing is a JE."""
        result = TestResult(test.name, Verdict.JE, sample=test.sample)
        try:
            run, output, borderline = self._measure(worker, test)
            if run.exceeded == "cancelled":
                return replace(result, verdict=Verdict.SKIPPED)
            result = replace(result, time_s=round(run.cpu_s, 4), memory_kib=run.memory_kib, borderline=borderline)
            if failure := self._failure(worker, run):
                result = replace(result, verdict=failure.verdict, message=failure.message)
            else:
                outcome = check(worker, self._problem.checker, test, output, caller=self)
                result = replace(result, verdict=verdict_of(outcome), message=outcome.message, share=outcome.share)
            if result.verdict is Verdict.AC:
                return result
            return replace(result, evidence=self._evidence(test, run, output))
        except AnswerNeeded:
            return replace(result, message=f"the checker needs {test.name}.ans; add it, or a reference solution")
        except (JudgeError, OSError) as error:
            return replace(result, message=str(error))

    def _measure(self, worker: Worker, test: Test) -> Execution:
        first = self._execute(worker, test, self._command)
        # The kernel kills like this when the whole machine runs out of memory.
        killed = first.run.signal == signal.SIGKILL and not first.run.exceeded
        if not killed and not is_borderline(first.run, self._limits.time_s):
            return first
        with worker.gate.alone():
            second = self._execute(worker, test, replace(self._command, patient=True))
        # Other work can only add time, so the faster of two finished runs is the truer.
        slower = second.run.exceeded == "wall" or second.run.cpu_s > first.run.cpu_s
        keep_first = slower and not killed and not first.run.exceeded
        return (first if keep_first else second)._replace(borderline=not killed)

    def _execute(self, worker: Worker, test: Test, command: Command) -> Execution:
        with streams.copy_of(test.input.path) as given:
            return Execution(*worker.capture(command, [given.fileno()], forks=False))

    def _failure(self, worker: Worker, run: RunResult) -> Failure | None:
        runtime_memory = self._command.memory - self._limits.memory
        failure = failure_of(run, self._limits, runtime_memory, self._language.out_of_memory)
        if not failure:
            return None
        if excuse := machine_fault(run, worker.sandbox(forks=False).scratch):
            raise JudgeError(excuse)
        if failure.verdict is Verdict.RE:
            if not os.path.exists(self._program.folder):
                raise JudgeError("the cache was deleted during the run; run the command again")
            require_working(worker, self._language)
        return failure._replace(message=failure.message.replace(self._program.folder + "/", ""))

    def _evidence(self, test: Test, run: RunResult, output: bytes) -> Evidence:
        # Beside a special judge, the jury's answer is only one of many and would mislead.
        answer = test.answer if self._problem.checker.source is None else None
        stderr = run.stderr.replace(os.fsencode(self._program.folder) + b"/", b"")
        return Evidence(excerpt(test.input), text.head(output), excerpt(answer) if answer else "", text.tail(stderr))


def excerpt(blob: Blob) -> str:
    with open(blob.path, "rb") as file:
        return text.head(file.read(text.EXCERPT_BYTES + 1))
