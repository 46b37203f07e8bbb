"""An interactive task: the submission talks to one of the problem's programs, the interactor."""

import os

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders import checking, external
from judge.graders.base import NEXT_PASS, Execution, Grader, Pass
from judge.graders.evidence import input_excerpt
from judge.graders.interaction import interact
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.model.problem import Checker, Rules
from judge.model.results import Evidence, TestResult, Verdict

_REPLAY_S = 0.5  # enough to show where a conversation that never ends got stuck


class InteractiveGrader(Grader):
    def __init__(self, rules: Rules, checker: Checker, interactor: Checker) -> None:
        super().__init__(rules, checker)
        self._interactor = interactor

    def execute(self, worker: Worker, this: Pass) -> Execution:
        talk = interact(worker, self.command_for(this), self._interactor, this.test, this.feedback)
        run, jury = talk.submission, talk.interactor
        try:
            result = external.result_of(worker, self._interactor, jury)
        except JudgeError:
            # Kattis blames a validator that fails, whenever it does. Elsewhere the blame goes to whoever failed first.
            if self._interactor.name == "kattis" or talk.interactor_first or run.succeeded or jury.exceeded:
                raise
            result = None
        path = os.path.join(worker.sandbox("tools").scratch, external.OUTPUT)
        rejected = result is not None and result.verdict is Verdict.WA
        return Execution(
            run,
            external.read_output_file(path, this.command.output) or b"",
            result,
            rejected_first=talk.interactor_first and (rejected or run.exceeded == "cancelled"),
            interactor_was_slow=talk.interactor_behind,
        )

    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        """What a testlib interactor writes is the input of the next pass, or after the last, of the checker."""
        result, written = done.interactor_result, done.output or b""
        assert result
        if self._interactor.name != "testlib" or result.share != 1 or result.points is not None:
            return result
        if not this.is_last:
            return result._replace(feedback=((NEXT_PASS, written),))
        if self.checker.source:
            return checking.check(worker, self.checker, this.test, written, self, this.feedback)
        return result

    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        """Runs the test again to record the conversation, which would have slowed the run that counts."""
        command = self.command_for(this)
        if result.verdict is Verdict.TLE:
            command = replace(command, cpu_s=_REPLAY_S, wall_s=2 * _REPLAY_S)
        talk = interact(worker, command, self._interactor, this.test, this.feedback, recorded=True)
        return Evidence(input_excerpt(this.test.input), transcript=talk.transcript or "(nothing was said)")
