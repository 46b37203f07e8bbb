"""Runs JUnit 4 and 5 files. Each is compiled against the submission's classes, apart from the submission itself.

A JVM is slow to start, so a file's tests are first tried in one, each with the classes loaded anew. Only a clear pass
is taken from there. Any other test runs again in a JVM of its own, and that run gives its verdict.
"""

import re
import threading
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.protocols import CheckResult
from judge.graders.unit import messages, running
from judge.graders.unit.java_sources import missing_signatures, words_in
from judge.graders.unit.messages import Listed
from judge.graders.unit.running import Outcome
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.languages.program import Program
from judge.model.problem import Files, Source
from judge.model.unit_tests import TestFile, UnitTests
from judge.sandbox.command import NOT_RUN, Command, RunResult

_RUNNERS = Path(__file__).parent.with_name("hosts") / "junit"
# A submission's class of such a name would hide JUnit's from a test that has `import org.junit.*`.
_JUNIT_NAMES = ("Test", "Assert", "Assertions")
_MAX_BATCH = 200  # so that their report fits in a pipe
_CLEAR_PASS = 0.4  # the share of the time limits that a test may use in a batch


def runner_source(file: TestFile, libraries: Files, has_modules: bool = True) -> Source:
    names = ["Runner", "Framework", "Leftovers", *map(str.title, file.frameworks)]
    if has_modules:
        names.append("Sealed")
    files = tuple((f"{name}.java", (_RUNNERS / f"{name}.java").read_bytes()) for name in names)
    return Source("the JUnit runner", files + libraries, "java", is_library=True, class_path=libraries)


class Junit:
    """Serves one submission, and any number of workers."""

    def __init__(self, unit_tests: UnitTests) -> None:
        self._libraries, self._wanted = unit_tests.libraries, unit_tests.classes
        self._compiled: dict[TestFile, dict[str, bytes] | str] = {}  # classes, or the compiler's message
        self._untried: dict[TestFile, list[str]] = {}
        self._passed: dict[tuple[TestFile, str], RunResult] = {}
        self._batching = threading.Lock()

    def list_tests(self, worker: Worker, program: Program, command: Command, file: TestFile) -> list[Listed]:
        if isinstance(tests := self._test_classes(worker, program, file), str):
            raise JudgeError(f"{file.name} does not compile with the reference solver:\n{tests}")
        return running.list_tests(worker, file, *self._launch(worker, program, command, file, "list", [], ""))

    def run(self, worker: Worker, program: Program, command: Command, file: TestFile, test: str) -> Outcome:
        if isinstance(error := self._test_classes(worker, program, file), str):
            # Not a CE, whose message a student sees even if the test is secret.
            missing = missing_signatures(error, self._wanted)
            lines = [missing, f"{file.name} does not compile with this submission:", error]
            return Outcome(NOT_RUN, b"", CheckResult(0, "\n".join(filter(None, lines)), team_message=missing or None))
        with self._batching:
            # Batches always start from the first test, so that they do not depend on the order of the workers.
            while test in self._untried.setdefault(file, list(file.batch)):
                if (run := self._run_batch(worker, program, command, file)).exceeded == "cancelled":
                    return Outcome(run, b"", CheckResult(0, ""))
            if passed := self._passed.pop((file, test), None):
                return Outcome(passed, b"", CheckResult(1, ""))
        token = running.new_token()
        launch = self._launch(worker, program, command, file, "alone", [test], token)
        run, printed, report = running.run_runner(worker, file, *launch)
        return Outcome(run, printed, report.result(token))

    def _run_batch(self, worker: Worker, program: Program, command: Command, file: TestFile) -> RunResult:
        """The runner reports "begin" for each test, and for a pass, the token with the test's position and its time."""
        tests, token = self._untried[file][:_MAX_BATCH], running.new_token()
        each = replace(command, cpu_s=command.cpu_s * _CLEAR_PASS, wall_s=command.wall_s * _CLEAR_PASS)
        whole, request = self._launch(worker, program, each, file, "batch", tests, token)
        whole = replace(whole, cpu_s=each.cpu_s * len(tests), wall_s=each.wall_s * len(tests))
        run, _, report = running.run_runner(worker, file, whole, request)
        if run.exceeded == "cancelled":
            return run
        del self._untried[file][: min(max(report.fields.count("begin"), 1), len(tests))]
        if not run.exceeded and run.memory_kib << 10 <= command.memory:  # or a test that passed may be to blame
            for field in report.fields:
                if found := re.fullmatch(rf"{token} (\d+) ([\d.E-]+)", field):
                    self._passed[file, tests[int(found[1])]] = replace(
                        NOT_RUN, cpu_s=float(found[2]), memory_kib=run.memory_kib
                    )
        return run

    def _launch(
        self, worker: Worker, program: Program, command: Command, file: TestFile, mode: str, ids: list[str], token: str
    ) -> tuple[Command, bytes]:
        has_modules = Path(program.toolchain.places["bin"]).with_name("lib").joinpath("modules").exists()  # Java 9
        try:
            runner = worker.tool(runner_source(file, self._libraries, has_modules))
        except JudgeError as error:
            raise JudgeError(f"one of JUnit's jars may be missing or too old; see `libraries`. {error}") from None
        main = "judge.boot.Sealed" if has_modules else "judge.junit.Runner"
        command = replace(runner, folder=f"{runner.folder}:{runner.folder}/*", entry=main).in_place_of(command)
        tests = self._compiled[file]
        assert isinstance(tests, dict)
        declared = re.findall(r"\bclass\s+(\w+)", text.decode(dict(file.files)[file.name]))
        load = [name for name in sorted(tests) if _outer_name(name) in declared]
        settings = (mode, " ".join(map(str.title, file.frameworks)), token, str(command.cpu_s), str(command.wall_s))
        settings_and_names = (*settings, " ".join(tests), " ".join(load), "\n".join(ids))
        request = messages.request([each.encode() for each in settings_and_names], _classes(program) | tests)
        data = tuple(each for each in file.files if not each[0].endswith(".java"))
        return replace(command, files=program.working_files() + data), request

    def _test_classes(self, worker: Worker, program: Program, file: TestFile) -> dict[str, bytes] | str:
        if file not in self._compiled:
            self._compiled[file] = self._compile(worker, _classes(program), file)
        return self._compiled[file]

    def _compile(self, worker: Worker, own: dict[str, bytes], file: TestFile) -> dict[str, bytes] | str:
        code = tuple(each for each in file.files if each[0].endswith(".java"))
        # The tests mean Java's or JUnit's own class by any name that the reference solver does not have.
        hidden = (words_in(code) | set(_JUNIT_NAMES)) - set(self._wanted) if self._wanted else set(_JUNIT_NAMES)
        classes = tuple(
            (name.replace(".", "/") + ".class", content)
            for name, content in own.items()
            if _outer_name(name) not in hidden
        )
        source = Source(file.name, code, "java", is_library=True, class_path=self._libraries + classes)
        try:
            return _classes(worker.build(source))
        except CompileError as error:
            worker.require_working(worker.builder.catalog.of(source))
            return str(error)


def _outer_name(qualified: str) -> str:
    return qualified.rpartition(".")[2].partition("$")[0]


def _classes(program: Program) -> dict[str, bytes]:
    """By their qualified names."""
    names = [name for name in program.files if name.endswith(".class")]
    return {name.removesuffix(".class").replace("/", "."): Path(program.folder, name).read_bytes() for name in names}
