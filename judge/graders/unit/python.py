"""Runs pytest and unittest files with the judge's own pytest, in the Python that submissions use."""

import math
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.unit import messages, running
from judge.graders.unit.apart import Side, run_apart
from judge.graders.unit.messages import Listed, Report
from judge.graders.unit.running import Outcome
from judge.graders.worker import Worker
from judge.languages.cells import is_notebook
from judge.languages.classify import failure_of
from judge.languages.program import Program
from judge.languages.toolchain import package_folders
from judge.model.problem import TOOL_LIMITS, Source
from judge.model.unit_tests import Isolation, TestFile
from judge.sandbox.client import copies_source
from judge.sandbox.command import Command, RunResult, WarmStart

_HOST = Path(__file__).parent.with_name("hosts") / "python"
_PACKAGES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py")
_MIN_PIPE_S, _MAX_PIPE_S = 4, 64
_SECONDS_PER_STEP = 5e-6  # of the pipe's work; several times what one takes


def runner_source() -> Source:
    files = {f"_judge/{path.name}": path.read_bytes() for path in sorted(_HOST.glob("*.py"))}
    files |= {"_judge_start.py": files.pop("_judge/start.py"), "_judge_copies.py": copies_source()}
    return Source("the pytest runner", tuple(files.items()), "python", "_judge_start.py")


def pytest_version() -> str:
    from _pytest import __version__

    return __version__


class Pytest:
    """The submission's files go in the working folder, so that one started pytest can serve every submission."""

    def __init__(self, file_names: Sequence[str]) -> None:
        self._tested = _module_names(file_names)
        self._runner = runner_source()
        main_files = {name: _main_file(name) for name in _PACKAGES}
        self._arguments = tuple(f"{name}={path}" for name, path in main_files.items())
        self._packages = tuple(path.removesuffix("/__init__.py") for path in main_files.values())

    def list_tests(self, worker: Worker, program: Program, command: Command, file: TestFile) -> list[Listed]:
        return running.list_tests(worker, file, *self._together(worker, program, command, file, [], ""))

    def run(self, worker: Worker, program: Program, command: Command, file: TestFile, test: str) -> Outcome:
        token = running.new_token()
        if file.isolation:
            run, printed, report = self._run_apart(worker, program, command, file, test, token, file.isolation)
        else:
            side = self._together(worker, program, command, file, [test], token)
            run, printed, report = running.run_runner(worker, file, *side)
        return Outcome(run, printed, report.result(token))

    def isolate(
        self, worker: Worker, reference: Program, command: Command, file: TestFile, test: str
    ) -> Isolation | str:
        """What the test needs in order to run apart from a submission, or why it cannot."""
        token = running.new_token()
        run, _, report = self._run_apart(worker, reference, command, file, test, token, None)
        if run.refused == "fork" and command.processes:
            return "it starts another process"
        if failure := failure_of(run, TOOL_LIMITS):
            return failure.message
        if (result := report.result(token)).share < 1:
            return result.message
        steps, compared, *uses = report.fields[3:]
        pipe_s = 2 ** math.ceil(math.log2(max(int(steps) * _SECONDS_PER_STEP, _MIN_PIPE_S)))
        if pipe_s > _MAX_PIPE_S:
            return "it passes too much data to and from the submission"
        return Isolation(tuple(uses), pipe_s, rests_on_eq=compared == "1")

    def _run_apart(
        self,
        worker: Worker,
        program: Program,
        command: Command,
        file: TestFile,
        test: str,
        token: str,
        isolation: Isolation | None,
    ) -> tuple[RunResult, bytes, Report]:
        """Without `isolation`, the program is the reference solver, and the test's uses are recorded."""
        code, data, own = _files(program, file)
        pipe_s = isolation.pipe_s if isolation else _MIN_PIPE_S
        common = {"tested": self._tested, "modules": _module_names(name for name in own if name.endswith(".py"))}
        own_command = replace(self._command(worker, command, "submission"), files=tuple((own | data).items()))
        submission = Side(own_command, _request(common | {"seconds": command.cpu_s}, {}))
        settings = self._settings(file, own, [test], token, command.cpu_s + pipe_s)
        settings |= common | {"is_apart": True, "uses": isolation and isolation.uses}
        tests = Side(replace(self._command(worker, command, "runner"), files=()), _request(settings, code))
        return run_apart(worker, file, tests, submission, pipe_s)

    def _together(
        self, worker: Worker, program: Program, command: Command, file: TestFile, tests: list[str], token: str
    ) -> Side:
        code, data, own = _files(program, file)
        shared = _module_names(name for name in own if name in code and own[name] != code[name])
        settings = self._settings(file, own, tests, token, command.cpu_s) | {"shared": shared}
        command = replace(self._command(worker, command, "runner"), files=tuple((own | data).items()))
        return Side(command, _request(settings, code))

    def _settings(
        self, file: TestFile, own: dict[str, bytes], tests: list[str], token: str, seconds: float
    ) -> dict[str, object]:
        return {
            "file": file.name,
            "tests": tests,  # none, to list them
            "token": token,
            "seconds": seconds,
            "tested": self._tested,
            "notebooks": _module_names(name for name, content in own.items() if is_notebook(content)),
            "is_apart": False,
        }

    def _command(self, worker: Worker, command: Command, module: str) -> Command:
        command = worker.tool(self._runner).in_place_of(command)
        argv, readable = (*command.argv, module, *self._arguments), command.readable + self._packages
        watched = package_folders(readable)
        warm = WarmStart(argv=(*argv, "warm"), readable=readable, listable=command.listable, watched=watched)
        return replace(command, argv=argv, readable=readable, warm_start=warm)


def _files(program: Program, file: TestFile) -> tuple[dict[str, bytes], dict[str, bytes], dict[str, bytes]]:
    """The tests' code, their data, and the submission's files."""
    code = {name: content for name, content in file.files if name.endswith(".py")}
    data = {name: content for name, content in file.files if name not in code}
    names = [name for name in program.files if name not in (file.name, "conftest.py")]
    return code, data, {name: Path(program.folder, name).read_bytes() for name in names}


def _module_names(files: Iterable[str]) -> list[str]:
    return sorted({name.partition("/")[0].removesuffix(".py") for name in files})


def _request(settings: object, code: dict[str, bytes]) -> bytes:
    return messages.request([msgspec.json.encode(settings)], code)


def _main_file(package: str) -> str:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise JudgeError(f"pytest needs the package {package}, which is not installed; install judge again")
    return spec.origin
