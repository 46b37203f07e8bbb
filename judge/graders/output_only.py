"""An output-only task: the submission is a file for each test, and nothing is run."""

from pathlib import Path

from judge import text
from judge.errors import JudgeError
from judge.graders.base import Execution, Pass
from judge.graders.batch import BatchGrader
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.languages.outputs import files_for
from judge.model.problem import OUTPUTS
from judge.sandbox.command import RunResult

_NO_RUN = RunResult(
    exit_code=0, signal=0, exceeded="", cpu_s=0, wall_s=0, memory_kib=0, stderr=b"", refused="", refused_bytes=0
)


class OutputOnlyGrader(BatchGrader):
    def execute(self, worker: Worker, this: Pass) -> Execution:
        if not this.program or this.program.toolchain.language.id != OUTPUTS:
            raise JudgeError("this problem takes output files, so it runs no program")
        found = files_for(this.test.setup, this.program.files)
        output = Path(this.program.folder, found[0]).read_bytes() if len(found) == 1 else None
        return Execution(_NO_RUN, output and text.normalize(output))

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        if done.output is not None:
            return super().check(worker, this, done)
        assert this.program
        if found := files_for(this.test.setup, this.program.files):
            return CheckResult(0, f"both {found[0]} and {found[1]} are for this test; submit one")
        if this.test.sample:
            return CheckResult(1, "a sample needs no output")
        return CheckResult(0, f"the file {this.test.setup.output_names[0]} was not submitted")
