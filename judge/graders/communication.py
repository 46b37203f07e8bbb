"""A communication task, as in CMS: a manager talks to one or more processes of the submission, through named pipes."""

import signal
from pathlib import Path

from msgspec.structs import replace

from judge.graders import external
from judge.graders.base import Execution, Grader, Pass
from judge.graders.evidence import input_excerpt
from judge.graders.managing import manage
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.model.problem import Checker, Rules
from judge.model.results import Evidence, TestResult
from judge.sandbox import streams
from judge.sandbox.command import RunResult

_INPUT = "input.txt"


class CommunicationGrader(Grader):
    """The manager's options are `processes`, and `fifos` if the submission is told its pipes' paths."""

    def __init__(self, rules: Rules, checker: Checker, manager: Checker) -> None:
        super().__init__(rules, checker)
        self._manager = manager

    def execute(self, worker: Worker, this: Pass) -> Execution:
        """As in CMS, a manager that fails is a judge error, and a failed process counts before its outcome."""
        given, options = this.test.input.path, self._manager.options
        jury = external.command_for(worker, self._manager, this.test, (), ((_INPUT, Path(given).read_bytes()),), ())
        with streams.copy_of(given) as stdin, streams.empty_file() as stdout:
            command, fds = self.command_for(this), [stdin.fileno(), stdout.fileno()]
            ended, runs = manage(worker, jury, fds, command, options["processes"], options["fifos"])
            printed = streams.contents(stdout, jury.output)
        if ended.signal == signal.SIGPIPE:
            result = CheckResult(0, "stopped reading before the manager had finished")
        elif ended.exceeded == "cancelled":  # it still waited for a process that had failed
            result = None
        else:
            result = external.result_of(worker, self._manager, ended, printed)
        return Execution(_together(runs), b"", result)

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        assert done.interactor_result
        return done.interactor_result

    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        return Evidence(input_excerpt(this.test.input), transcript="(what is said to a manager is not recorded)")


def _together(runs: list[RunResult]) -> RunResult:
    """The time limit is for all of the processes, and the memory limit for each. The first failure stands for all."""
    shown = next((run for run in runs if not run.succeeded), runs[0])
    return replace(shown, cpu_s=sum(run.cpu_s for run in runs), memory_kib=max(run.memory_kib for run in runs))
