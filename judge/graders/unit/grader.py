"""Runs one unit test in a process of its own, so that its result depends on no other test."""

import os
import signal
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.base import Execution, Grader, Pass
from judge.graders.protocols import CheckResult
from judge.graders.unit import messages
from judge.graders.unit.junit import Junit
from judge.graders.unit.messages import Launch
from judge.graders.unit.python import Pytest
from judge.graders.worker import Worker
from judge.languages.blame import machine_fault
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.languages.program import Program
from judge.model.problem import TOOL_LIMITS, Checker, Limits, Rules
from judge.model.results import Evidence, TestResult
from judge.model.unit_tests import TestFile
from judge.sandbox import streams
from judge.sandbox.command import Command, RunResult

_START_S = 5  # added to the sandbox's limits for the runner's start; the runner itself stops a test that is too slow
_PIPE_BYTES = 1 << 16
_NOT_RUN = RunResult(
    exit_code=0, signal=0, exceeded="", cpu_s=0, wall_s=0, memory_kib=0, stderr=b"", refused="", refused_bytes=0
)


class UnitTestGrader(Grader):
    def __init__(self, rules: Rules, checker: Checker) -> None:
        super().__init__(rules, checker)
        assert rules.unit_tests
        libraries = rules.unit_tests.libraries
        self._framework = Junit(libraries) if libraries else Pytest(rules.file_names)

    def execute(self, worker: Worker, this: Pass) -> Execution:
        assert this.program
        file = msgspec.json.decode(Path(this.test.input.path).read_bytes(), type=TestFile)
        try:
            launch = self._framework.launch(worker, this.program, this.command, file)
        except CompileError as error:  # not a CE, whose message a student sees even if the test is secret
            reason = f"{file.name} does not compile with this submission:\n{error}"
            return Execution(_NOT_RUN, b"", reported=CheckResult(0, reason))
        token = os.urandom(16).hex()
        reader, writer = os.pipe()  # not a file, which could hold memory that is not measured
        with open(reader, "rb", buffering=0) as pipe, open(writer, "wb"):
            os.fchmod(writer, 0o200)  # or the submission could open it again, and read away the start of the report
            run, printed = _run(worker, launch, this.test.setup.unit_test, token, writer)
            os.set_blocking(reader, False)
            report = messages.read_report(pipe.read(_PIPE_BYTES) or b"")
        if run.exceeded == "cancelled":
            return Execution(run, printed)
        if not report:
            raise _did_not_start(file, run, this.command)
        result = report.result(token)
        if result.crashed and run.succeeded:  # the runner caught the error, so the run itself shows no failure
            scratch = worker.sandbox(forks=False).scratch
            if fault := machine_fault(replace(run, stderr=result.message.encode()), scratch):
                raise JudgeError(fault)
        return Execution(_without_start(run, report.start_s), printed, reported=result)

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        assert done.reported
        return done.reported

    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        return Evidence(output=text.head(done.output or b""), is_unit_test=True)

    def list_tests(self, worker: Worker, program: Program, command: Command, file: TestFile) -> dict[str, str]:
        """The name of each test in the file, by its id. Raises JudgeError if the file is broken."""
        try:
            launch = self._framework.launch(worker, program, command, file)
        except CompileError as error:
            raise JudgeError(f"{file.name} does not compile with the reference solver:\n{error}") from None
        with streams.empty_file() as written:
            run, _ = _run(worker, launch, "", "", written.fileno())
            report = messages.read_report(streams.contents(written, TOOL_LIMITS.output))
        if not report:
            raise _did_not_start(file, run, launch.command)
        if (tests := report.listed()) is None:
            reason = (failure_of(run, TOOL_LIMITS) or report.result("")).message
            raise JudgeError(f"{file.name} fails with the reference solver: {reason}")
        return tests


def _run(worker: Worker, launch: Launch, test: str, token: str, report: int) -> tuple[RunResult, bytes]:
    cpu_s, wall_s = launch.command.cpu_s, launch.command.wall_s
    command = replace(launch.command, cpu_s=cpu_s + _START_S, wall_s=wall_s + _START_S, files=launch.files)
    with streams.file_with(messages.request(test, token, cpu_s, launch.load, launch.code)) as request:
        return worker.sandbox(forks=False).capture(command, request, report)


def _without_start(run: RunResult, start_s: float) -> RunResult:
    if run.exceeded in ("cpu", "wall") and start_s > _START_S:
        raise JudgeError(f"the test runner took {start_s:.0f} s to start, so this machine is too slow to time the test")
    cpu_s = max(run.cpu_s - start_s, 0)
    exceeded = "cpu" if run.signal == signal.SIGPROF else run.exceeded
    return replace(run, cpu_s=cpu_s, system_s=min(run.system_s, cpu_s), exceeded=exceeded)


def _did_not_start(file: TestFile, run: RunResult, command: Command) -> JudgeError:
    failure = failure_of(run, Limits(time_s=command.cpu_s + _START_S, memory=command.memory))
    needs = "pytest needs a Python as new as the judge's" if file.framework == "pytest" else "see `libraries`"
    remedy = "raise the problem's limits" if run.exceeded else needs
    return JudgeError(f"the test runner did not start: it {failure.message if failure else 'ended'}; {remedy}")
