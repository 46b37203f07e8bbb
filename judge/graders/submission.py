"""Judges one submission on one test."""

import contextlib
import os

from msgspec.structs import replace

from checkers.outcome import AnswerNeeded
from judge import text
from judge.errors import JudgeError
from judge.graders.checking import check
from judge.graders.interaction import interact
from judge.graders.protocols import Judgement
from judge.graders.running import Execution, for_test, measure
from judge.graders.worker import Worker
from judge.languages.blame import machine_fault
from judge.languages.classify import BORDERLINE, Failure, failure_of
from judge.languages.compiler import CompileError
from judge.languages.layout import with_included
from judge.languages.program import wall_limit
from judge.languages.selftest import require_working
from judge.model.problem import Blob, Files, Limits, Problem, Source, Test
from judge.model.results import Evidence, TestResult, Verdict
from judge.sandbox.command import Command, RunResult
from judge.storage.cache import require_unchanged

_NEXT_PASS = "nextpass.in"
_REPLAY_S = 0.5  # enough to show where a talk that never ends got stuck


class CompiledSubmission:
    """A built submission, facing one problem. Any number of workers may use it at once."""

    def __init__(self, worker: Worker, problem: Problem, source: Source) -> None:
        """Raises CompileError, or JudgeError if no program would have compiled."""
        self._problem, rules = problem, problem.rules
        self._language = language = worker.builder.catalog.of(source)
        if rules.languages is not None and language.id not in rules.languages:
            raise CompileError(f"this problem does not take {language.name}")
        if rules.most_code and rules.is_too_long(source):
            raise CompileError(f"the source is larger than this problem's limit of {text.size(rules.most_code)}")
        source = with_included(source, language, rules.included)
        try:
            self._program = worker.build(source)
        except CompileError:
            require_working(worker, language)
            raise
        self._files = source.files if rules.beside_own_files else ()
        self._terms: dict[object, tuple[Limits, Command]] = {}

    def run_test(self, worker: Worker, test: Test) -> TestResult:
        """Never raises: whatever goes wrong that is not the submission's doing is a JE."""
        result = TestResult(test.name, Verdict.JE, sample=test.sample)
        try:
            result = self._passes(worker, test)
            for blob in test.blobs:
                require_unchanged(blob)
            if result.verdict is not Verdict.AC:
                self._program.require_intact()
            return result
        except AnswerNeeded:
            message = f"the checker needs {test.name}.ans; add it, or a reference solution"
        except (JudgeError, OSError) as error:
            message = str(error)
        return replace(result, verdict=Verdict.JE, message=message, share=0.0, points=None)

    def _passes(self, worker: Worker, test: Test) -> TestResult:
        """Limits apply to each pass, and the result shows the largest use."""
        result = TestResult(test.name, Verdict.SKIPPED, sample=test.sample)
        feedback: Files = ()
        with contextlib.ExitStack() as stack:
            for left in reversed(range(self._problem.rules.passes)):
                result, next_input, feedback = self._pass(worker, test, result, feedback, last=not left)
                if next_input is None:
                    return result
                path = stack.enter_context(worker.builder.cache.workspace()) / _NEXT_PASS
                path.write_bytes(next_input)
                test = replace(test, input=Blob(str(path), "", len(next_input)))
        raise JudgeError(f"the checker asked for more than {text.count(self._problem.rules.passes, 'run')} of a test")

    def _pass(
        self, worker: Worker, test: Test, before: TestResult, feedback: Files, last: bool
    ) -> tuple[TestResult, bytes | None, Files]:
        """The result so far, and the input and feedback files of the next pass, if there is to be one."""
        rules, (limits, command) = self._problem.rules, self._terms_for(test)
        done = measure(worker, command, rules, test, limits.time_s, feedback)
        run = done.run
        if run.exceeded == "cancelled" and not done.excused:
            return replace(before, verdict=Verdict.SKIPPED), None, ()
        result = replace(
            before,
            time_s=max(before.time_s, round(run.cpu_s, 4)),
            memory_kib=max(before.memory_kib, run.memory_kib),
            borderline=before.borderline or done.borderline,
        )
        if not done.excused and (failure := self._failure(worker, run, limits)):
            result = replace(result, verdict=failure.verdict, message=failure.message, share=0.0, points=None)
            return self._with_evidence(worker, result, test, done, feedback), None, ()
        if not last and rules.interactor and rules.interactor.name == "testlib" and _accepts(done.judgement):
            return result, done.output, ()
        judged = self._judgement(worker, test, done, feedback)
        result = replace(
            result, verdict=judged.verdict, message=judged.message, share=judged.share, points=judged.points
        )
        if result.verdict is not Verdict.AC:
            result = self._with_evidence(worker, result, test, done, feedback)
        kept = dict(judged.feedback)
        return result, kept.pop(_NEXT_PASS, None), tuple(kept.items())

    def _terms_for(self, test: Test) -> tuple[Limits, Command]:
        key = test.setup.time_s, test.setup.memory
        if key not in self._terms:
            limits = self._problem.limits
            limits = replace(limits, time_s=key[0] or limits.time_s, memory=key[1] or limits.memory)
            limits = replace(limits, time_s=limits.time_for(self._language.id))
            # It may run on past the limit, so that a narrow miss can be told from a wide one.
            command = replace(
                self._program.command(limits),
                cpu_s=limits.time_s * max(1 + BORDERLINE, limits.overrun),
                wall_s=wall_limit(limits.time_s * limits.overrun),
                patient=False,
                files=self._files,
                may_write=self._problem.rules.may_write,
            )
            self._terms[key] = limits, command
        return self._terms[key]

    def _judgement(self, worker: Worker, test: Test, done: Execution, feedback: Files) -> Judgement:
        checker, rules = self._problem.checker, self._problem.rules
        if done.output is None:
            return Judgement(0, f"did not write the file {rules.output_file}")
        checked_too = rules.interactor and rules.interactor.name == "testlib" and checker.source
        if done.judgement and not (checked_too and _accepts(done.judgement)):
            return done.judgement
        return check(worker, checker, test, done.output, self, feedback)

    def _failure(self, worker: Worker, run: RunResult, limits: Limits) -> Failure | None:
        runtime_memory = self._program.memory_for(limits) - limits.memory
        failure = failure_of(run, limits, runtime_memory, self._language.out_of_memory)
        if not failure:
            return None
        if excuse := machine_fault(run, worker.sandbox(forks=False).scratch):
            raise JudgeError(excuse)
        if failure.verdict is Verdict.RE:
            require_working(worker, self._language)
        return failure._replace(message=failure.message.replace(self._program.folder + "/", ""))

    def _with_evidence(
        self, worker: Worker, result: TestResult, test: Test, done: Execution, feedback: Files
    ) -> TestResult:
        rules = self._problem.rules
        stderr = text.tail(done.run.stderr.replace(os.fsencode(self._program.folder) + b"/", b""))
        if rules.interactor:
            command = replace(for_test(self._terms_for(test)[1], rules, test), patient=True)
            if result.verdict is Verdict.TLE:
                command = replace(command, cpu_s=_REPLAY_S, wall_s=2 * _REPLAY_S)
            transcript = interact(worker, command, rules.interactor, test, feedback, recorded=True).transcript
            evidence = Evidence(excerpt(test.input), stderr=stderr, transcript=transcript or "(nothing was said)")
        else:
            # Beside a special judge, the jury's answer is only one of many and would mislead.
            answer = excerpt(test.answer) if test.answer and not self._problem.checker.source else ""
            evidence = Evidence(excerpt(test.input), text.head(done.output or b""), answer, stderr)
        return replace(result, evidence=evidence)


def _accepts(judgement: Judgement | None) -> bool:
    return judgement is not None and judgement.share == 1 and judgement.points is None


def excerpt(blob: Blob) -> str:
    with open(blob.path, "rb") as file:
        return text.head(file.read(text.EXCERPT_BYTES + 1))
