"""What every kind of task has in common. A new kind is a subclass of `Grader`, chosen in `kinds.py`."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from checkers.errors import Place
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.languages.program import Program
from judge.model.problem import Checker, Files, Rules, Test
from judge.model.results import Evidence, TestResult
from judge.sandbox.command import Command, RunResult

NEXT_PASS = "nextpass.in"  # a feedback file of this name asks for another pass, and is its input
_PYTHON_PATH = ".judge"
_SITE_CUSTOMIZE = b"import builtins\nread_line = input\nbuiltins.input = lambda prompt='': read_line()\n"
_SILENT_INPUT = ((f"{_PYTHON_PATH}/sitecustomize.py", _SITE_CUSTOMIZE),)


class Pass(NamedTuple):
    """One run of a submission on a test. Most problems have one pass for each test."""

    command: Command
    test: Test
    feedback: Files = ()  # what the checker or the interactor left after the pass before
    is_last: bool = True
    program: Program | None = None  # what `command` runs


class Execution(NamedTuple):
    run: RunResult
    output: bytes | None  # None if it had to write a file, and did not
    interactor_result: CheckResult | None = None
    rejected_first: bool = False  # by the interactor, so how the submission then ended does not matter
    interactor_was_slow: bool = False  # it slept, and may have used up the submission's wall-clock time
    reported: CheckResult | None = None  # by a unit test
    place: Place | None = None  # of the mistake in `output`, once it is checked
    exit_status: int = 0  # where the test expects one; `run` then shows 0, since the program did not crash


class Grader(ABC):
    def __init__(self, rules: Rules, checker: Checker) -> None:
        self.rules = rules
        self.checker = checker

    @abstractmethod
    def execute(self, worker: Worker, this: Pass) -> Execution:
        """Runs the submission."""

    @abstractmethod
    def check(self, worker: Worker, this: Pass, done: Execution) -> CheckResult:
        """Decides whether a run that kept to its limits is right."""

    @abstractmethod
    def evidence(self, worker: Worker, this: Pass, done: Execution, result: TestResult) -> Evidence:
        """Excerpts that show why the test failed."""

    def annotated(self, worker: Worker, this: Pass, result: TestResult) -> TestResult:
        """The result with notes that change neither its verdict nor its points."""
        return result

    def command_for(self, this: Pass) -> Command:
        """The command with the test's arguments and files."""
        command, setup = this.command, this.test.setup
        files = setup.files
        if self.rules.input_file:
            files += ((self.rules.input_file, Path(this.test.input.path).read_bytes()),)
        if self.rules.ignore_prompts:
            files += _SILENT_INPUT
            warm = command.warm_start and replace(command.warm_start, files=command.warm_start.files + _SILENT_INPUT)
            env = command.env | {"PYTHONPATH": f"{{scratch}}/{_PYTHON_PATH}"}
            command = replace(command, env=env, warm_start=warm)
        if not (files or setup.args):
            return command  # the sandbox starts the very same command faster
        return replace(command, argv=command.argv + setup.args, files=command.files + files)
