"""Runs one unit test, so that its result depends on no other test."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.base import Execution, Grader, Pass
from judge.graders.protocols import CheckResult
from judge.graders.unit.c_tests import CTests
from judge.graders.unit.junit import Junit
from judge.graders.unit.python import Pytest
from judge.graders.worker import Worker
from judge.languages.blame import machine_fault
from judge.languages.catalog import C_FAMILY
from judge.languages.classify import BORDERLINE
from judge.model.problem import Checker, Rules, Test
from judge.model.results import Evidence, TestResult, Verdict
from judge.model.unit_tests import TestFile


def file_of(test: Test) -> TestFile:
    return msgspec.json.decode(Path(test.input.path).read_bytes(), type=TestFile)


def new_framework(rules: Rules) -> Junit | Pytest | CTests:
    assert rules.unit_tests
    if rules.languages and rules.languages[0] in C_FAMILY:
        return CTests(rules)
    return Junit(rules.unit_tests) if rules.unit_tests.libraries else Pytest(rules.file_names)


class UnitTestGrader(Grader):
    def __init__(self, rules: Rules, checker: Checker) -> None:
        super().__init__(rules, checker)
        self._framework = new_framework(rules)

    def execute(self, worker: Worker, this: Pass) -> Execution:
        assert this.program
        file, test = file_of(this.test), this.test.setup.unit_test
        run, printed, result = self._framework.run(worker, this.program, this.command, file, test)
        if result.crashed and run.succeeded:  # the runner caught the error, so the run itself shows no failure
            scratch = worker.sandbox(this.command.kind).scratch
            if fault := machine_fault(replace(run, stderr=result.message.encode()), scratch):
                raise JudgeError(fault)
        return Execution(run, printed, reported=result)

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        assert done.reported
        is_open = this.test.sample or self.rules.secret_tests == "all"  # so its author sees the whole message
        return done.reported._replace(team_message=None) if is_open else done.reported

    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        return Evidence(output=text.head(done.output or b""), is_unit_test=True)

    def annotated(self, worker: Worker, this: Pass, result: TestResult) -> TestResult:
        assert this.program
        file = file_of(this.test)
        result = replace(result, unprotected=bool(file.why_in_process), shown=file.shown or result.shown)
        is_too_slow = result.time_s * (1 + BORDERLINE) > this.command.cpu_s  # by itself, and so in any process
        if not file.isolation or is_too_slow or result.verdict in (Verdict.AC, Verdict.SKIPPED):
            return result
        try:
            together = replace(file, isolation=None)
            run, _, again = self._framework.run(worker, this.program, this.command, together, this.test.setup.unit_test)
        except JudgeError:  # such as too little memory for pytest, which is no fault of the verdict
            return result
        return replace(result, passes_in_process=run.succeeded and again.share == 1)
