"""Judges one submission on one test, and keeps faults of the machine out of the verdict."""

import contextlib
import os
import shlex

from msgspec.structs import replace

from checkers.outcome import AnswerNeeded
from judge import text
from judge.cache import blobs
from judge.errors import JudgeError, UsageError
from judge.graders import external
from judge.graders.base import NEXT_PASS, Execution, Pass
from judge.graders.building import build_submission
from judge.graders.kinds import new_grader
from judge.graders.memory_check import MemoryCheck
from judge.graders.sources import for_problem, suspect_data, working_files
from judge.graders.worker import Worker
from judge.languages.blame import ENDING_SIGNALS, machine_fault, missing_module, ulimit_fault
from judge.languages.catalog import C_FAMILY
from judge.languages.classify import BORDERLINE, REFUSALS, RunFailure, failure_of, is_borderline
from judge.languages.compiler import CompileError
from judge.languages.program import Program, wall_limit
from judge.languages.sanitizers import crash_report, without_memory_map
from judge.model.problem import Files, Limits, Problem, Setup, Source, Test
from judge.model.results import Streams, TestResult, Verdict
from judge.sandbox import machine
from judge.sandbox.command import Command, RunResult


class CompiledSubmission:
    """A submission that is built for one problem. Any number of workers may use it at once."""

    def __init__(self, worker: Worker, problem: Problem, source: Source) -> None:
        """Raises CompileError, or JudgeError if no program in that language compiles here."""
        self._problem, rules = problem, problem.rules
        self._language = language = worker.builder.catalog.of(source)
        if rules.languages is not None and language.id not in rules.languages:
            raise CompileError(f"this problem does not take {language.name}; it takes {', '.join(rules.languages)}")
        if rules.max_code and rules.is_too_long(source):
            raise CompileError(f"the source is larger than this problem's limit of {text.size(rules.max_code)}")
        self._handed_in = source
        self._source = for_problem(source, problem, worker.builder)
        self._program = build_submission(worker, self._source, language, rules)
        self._source = self._program.source
        checks_memory = rules.checks_memory and language.id in C_FAMILY
        self._memory_check = MemoryCheck(worker, problem, self._source) if checks_memory else None
        self._grader = new_grader(rules, problem.checker)
        self._commands: dict[object, tuple[Limits, Command]] = {}

    def run_test(self, worker: Worker, test: Test) -> TestResult:
        """Whatever goes wrong that is not the submission's fault gives JE."""
        try:
            result = self._run_if_intact(worker, test)
            if not result:
                self._program = worker.build(self._source)
                result = self._run_if_intact(worker, test)
            if not result:
                return TestResult(test.name, Verdict.JE, blobs.DAMAGED, sample=test.sample)
            return self._naming_harmful_data(worker, test, result)
        except AnswerNeeded:
            message = f"the checker needs {test.name}.ans; add it, or a reference solution"
        except (JudgeError, CompileError, OSError) as error:
            message = str(error)
        return TestResult(test.name, Verdict.JE, message, sample=test.sample)

    def command(self) -> Command:
        """How it is run on a test that has no limits of its own."""
        return self._limits_and_command(self._program, Setup())[1]

    def run_unchecked(self, worker: Worker, test: Test) -> tuple[TestResult, bytes, bytes]:
        """One run with no checker, where AC means that it kept to its limits. Also gives its output and stderr."""
        limits, command = self._limits_and_command(self._program, test.setup)
        done = self._grader.execute(worker, Pass(command, test))
        verdict, message = self._failure(worker, done.run, limits) or (Verdict.AC, "")
        result = TestResult(test.name, verdict, message, round(done.run.cpu_s, 4), done.run.memory_kib, sample=True)
        return result, done.output or b"", self._stderr(done.run)

    def _naming_harmful_data(self, worker: Worker, test: Test, result: TestResult) -> TestResult:
        """Says so if the test passes without the data files that were handed in, such as the log of a trial run."""
        if result.verdict not in (Verdict.WA, Verdict.RE, Verdict.PA):
            return result
        source = self._handed_in
        if not (names := suspect_data(source, self._language, self._problem.rules, test)):
            return result
        without = replace(source, files=tuple(file for file in source.files if file[0] not in names))
        with contextlib.suppress(CompileError, JudgeError, UsageError):
            if CompiledSubmission(worker, self._problem, without).run_test(worker, test).verdict is Verdict.AC:
                note = f"it passes without {text.first_few(names)}, which came with the submission"
                return replace(result, message=f"{result.message}\n{note}".lstrip())
        return result

    def _run_if_intact(self, worker: Worker, test: Test) -> TestResult | None:
        """None if the program's or the test's files in the cache were damaged by the time that it ended."""
        program, inodes = self._program, [blobs.restore(worker.builder.cache, blob) for blob in test.blobs]

        def is_intact() -> bool:
            return program.is_intact and inodes == [blobs.inode_if_intact(blob) for blob in test.blobs]

        try:
            result = self._run_passes(worker, program, test)
        except (JudgeError, OSError):
            if is_intact():
                raise
            return None
        return result if is_intact() else None

    def _run_passes(self, worker: Worker, program: Program, test: Test) -> TestResult:
        """Limits apply to each pass, and the result shows the largest use."""
        limits, command = self._limits_and_command(program, test.setup)
        passes = self._problem.rules.passes
        result = TestResult(test.name, Verdict.SKIPPED, sample=test.sample, shown=self._problem.rules.secret_tests)
        feedback: Files = ()
        with contextlib.ExitStack() as stack:
            for number in range(1, passes + 1):
                this = Pass(command, test, feedback, number == passes, program)
                result, files = self._run_pass(worker, this, limits, result)
                if NEXT_PASS not in files:
                    return self._grader.annotated(worker, this, result)
                path = stack.enter_context(worker.builder.cache.workspace()) / NEXT_PASS
                test = replace(test, input=blobs.write_temporary(path, files.pop(NEXT_PASS)))
                feedback = tuple(files.items())
        raise JudgeError(f"the checker asked for more than {text.count(passes, 'run')} of a test")

    def _run_pass(
        self, worker: Worker, this: Pass, limits: Limits, before: TestResult
    ) -> tuple[TestResult, dict[str, bytes]]:
        """The result so far, and the checker's feedback files."""
        done, borderline = self._measure_without_garbage(worker, this, limits)
        if done.run.exceeded == "cancelled" and not done.rejected_first:
            return replace(before, verdict=Verdict.SKIPPED), {}
        result = replace(
            before,
            time_s=max(before.time_s, round(done.run.cpu_s, 4)),
            memory_kib=max(before.memory_kib, done.run.memory_kib),
            borderline=before.borderline or borderline,
        )
        if self._problem.rules.kept_streams:
            run, stderr = done.run, self._stderr(done.run)
            output = (done.output or b"")[: limits.output]
            result = replace(result, streams=Streams(output, stderr, run.exit_code, run.signal, round(run.wall_s, 4)))
        feedback: Files = ()
        if not done.rejected_first and (failure := self._failure(worker, done.run, limits)):
            result = _failed(result, failure)
        else:
            checked = self._grader.check(worker, this, done)
            result = replace(
                result,
                verdict=checked.verdict,
                message=checked.message,
                share=float(checked.share),  # as it is read back, so that a reused result is stored alike
                points=checked.points,
                scored=checked.scored,
                team_message=checked.team_message,
            )
            feedback, done = checked.feedback, done._replace(place=checked.place)
        if failure := self._memory_error(worker, this, limits, result.verdict):
            result, feedback = _failed(result, failure), ()
        if result.verdict is not Verdict.AC:
            if fault := ulimit_fault(done.run):
                raise JudgeError(fault)
            if (refusal := REFUSALS.get(done.run.refused)) and refusal not in result.message:
                result = replace(result, message=f"{result.message}; the program {refusal}")
            excerpt = text.tail(without_memory_map(self._stderr(done.run)))
            evidence = self._grader.evidence(worker, this, done, result)
            result = replace(result, evidence=replace(evidence, stderr=excerpt, args=shlex.join(this.test.setup.args)))
        return result, dict(feedback)

    def _memory_error(self, worker: Worker, this: Pass, limits: Limits, verdict: Verdict) -> RunFailure | None:
        """A bad access explains a wrong answer or a crash. A leak does not, so it counts only if all else is right."""
        is_right = verdict in (Verdict.AC, Verdict.PA)
        if not (self._memory_check and (is_right or verdict in (Verdict.WA, Verdict.RE))):
            return None
        error = self._memory_check.error_in(worker, this, limits, must_finish=is_right)
        return RunFailure(Verdict.RE, error.message) if error and (is_right or not error.is_leak) else None

    def _stderr(self, run: RunResult) -> bytes:
        """With the program's files named as its author knows them, and not by their place in the cache."""
        return run.stderr.replace(os.fsencode(self._program.folder) + b"/", b"")

    def _measure_without_garbage(self, worker: Worker, this: Pass, limits: Limits) -> tuple[Execution, bool]:
        """Garbage may fill the heap, and a deep stack then passes the memory limit. So smaller heaps are tried too."""
        first, borderline = self._measure(worker, this, limits.time_s)
        if first.run.memory_kib << 10 > this.command.memory and not first.rejected_first:
            for command in self._program.with_smaller_heaps(this.command, limits):
                again, again_borderline = self._measure(worker, this._replace(command=command), limits.time_s)
                if not self._failure(worker, again.run, limits):
                    return again, again_borderline
                if again.run.memory_kib << 10 <= command.memory:  # it failed in another way
                    break
        return first, borderline

    def _measure(self, worker: Worker, this: Pass, time_s: float) -> tuple[Execution, bool]:
        """Runs it again, alone, if other work may have decided the verdict. Also says whether it was borderline."""
        first = self._grader.execute(worker, this)
        killed = first.run.signal in ENDING_SIGNALS and not first.run.exceeded
        if first.rejected_first or not (killed or first.interactor_was_slow or is_borderline(first.run, time_s)):
            return first, False
        interactor = self._problem.rules.interactor if first.interactor_was_slow else None
        wall_s = this.command.wall_s + (external.limits_of(interactor).time_s if interactor else 0)
        again = this._replace(command=replace(this.command, wall_s=wall_s))
        with worker.run_lock.alone():
            kills = machine.out_of_memory_kills()
            second = self._grader.execute(worker, again)
        if second.run.signal in ENDING_SIGNALS and not second.run.exceeded and machine.out_of_memory_kills() > kills:
            raise JudgeError("the machine ran out of memory before the program reached its limit; free some memory")
        # Other work can only add time, so the faster of two finished runs is the truer.
        slower = second.run.exceeded == "wall" or second.run.cpu_s > first.run.cpu_s
        return first if slower and not killed and not first.run.exceeded else second, not killed

    def _limits_and_command(self, program: Program, setup: Setup) -> tuple[Limits, Command]:
        key = program.inode, setup.time_s, setup.memory
        if key not in self._commands:
            limits, rules = self._problem.limits, self._problem.rules
            limits = replace(limits, time_s=setup.time_s or limits.time_s, memory=setup.memory or limits.memory)
            limits = replace(limits, time_s=limits.time_for(self._language.id))
            # It may run on past the limit, so that a narrow miss can be told from a wide one.
            command = program.command(limits)
            command = replace(
                command,
                cpu_s=limits.time_s * max(1 + BORDERLINE, limits.overrun),
                wall_s=wall_limit(limits.time_s * limits.overrun),
                files=command.files or working_files(self._source, self._language, rules),
                may_write=rules.may_write,
                count_stderr=rules.stderr_is_output,
                merge_stderr=rules.kept_streams == "merged",
            )
            self._commands[key] = limits, command
        return self._commands[key]

    def _failure(self, worker: Worker, run: RunResult, limits: Limits) -> RunFailure | None:
        runtime_memory = self._program.memory_for(limits) - limits.memory
        failure = failure_of(run, limits, runtime_memory, self._language.out_of_memory)
        if not failure:
            return None
        if fault := machine_fault(run, worker.sandbox("single").scratch):  # every sandbox's is on the same disk
            raise JudgeError(fault)
        if failure.verdict is Verdict.RE:
            worker.require_working(self._language)
        message = failure.message.replace(self._program.folder + "/", "")
        if self._source.debug and failure.verdict is Verdict.RE:
            message = crash_report(run.stderr.decode(errors="replace"), self._program.files) or message
        if self._language.id == "python" and missing_module(message):
            message += "; if that is a package, name a Python that has it with --python"
        return failure._replace(message=message)


def _failed(result: TestResult, failure: RunFailure) -> TestResult:
    result = replace(result, verdict=failure.verdict, message=failure.message, team_message=None)
    return replace(result, share=0.0, points=None, scored=False)
