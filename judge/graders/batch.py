"""The usual task: the submission reads an input and writes an output, through standard streams or named files."""

import os

from msgspec.structs import replace

from judge.graders import checking, external
from judge.graders.base import Execution, Grader, Pass
from judge.graders.ending import chose_its_status, wrong_ending
from judge.graders.evidence import input_excerpt, output_excerpts
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.model.results import Evidence, TestResult
from judge.sandbox import streams


class BatchGrader(Grader):
    def execute(self, worker: Worker, this: Pass) -> Execution:
        command, sandbox = self.command_for(this), worker.sandbox(this.command.kind)
        with streams.file_with(b"") if self.rules.input_file else streams.copy_of(this.test.input.path) as given:
            run, printed = sandbox.capture(command, given)
        status = run.exit_code
        if this.test.setup.exit_status is not None and chose_its_status(run):
            run = replace(run, exit_code=0)
        if not self.rules.output_file:
            return Execution(run, printed, exit_status=status)
        written = external.read_output_file(f"{sandbox.scratch}/{self.rules.output_file}", command.output + 1)
        if written and len(written) > command.output and not run.exceeded:
            run = replace(run, exceeded="output")
        return Execution(run, written, exit_status=status)

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        stderr = done.run.stderr
        if this.program:  # a usage line often gives the program's own name
            stderr = stderr.replace(os.fsencode(this.program.folder), b".")
        if mistake := wrong_ending(this.test, self.checker, done.exit_status, stderr):
            return CheckResult(0, mistake)
        if done.output is None:
            return CheckResult(0, f"did not write the file {self.rules.output_file}")
        return checking.check(worker, self.checker, this.test, done.output, self, this.feedback)

    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        # With a special judge, the jury's answer is only one of many and would mislead.
        answer = None if self.checker.source else this.test.answer
        excerpts = output_excerpts(result.message, done.output or b"", answer, done.place)
        return Evidence(input_excerpt(this.test.input), *excerpts)
