"""Runs pytest and unittest files with the judge's own pytest, in the Python that submissions use."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.unit.messages import Launch
from judge.graders.worker import Worker
from judge.languages.program import Program
from judge.languages.toolchain import package_folders
from judge.model.problem import Source
from judge.model.unit_tests import TestFile
from judge.sandbox.client import copies_source
from judge.sandbox.command import Command, WarmStart

_HOSTS = Path(__file__).parent.with_name("hosts")
_PACKAGES = ("pytest", "_pytest", "pluggy", "iniconfig", "packaging", "pygments", "py")


def runner_source() -> Source:
    names = {"_judge_pytest.py": "pytest_runner.py", "_judge_start.py": "pytest_start.py"}
    files = tuple((name, (_HOSTS / own).read_bytes()) for name, own in names.items())
    return Source("the pytest runner", (*files, ("_judge_copies.py", copies_source())), "python", "_judge_start.py")


def pytest_version() -> str:
    from _pytest import __version__

    return __version__


class Pytest:
    """The submission's files go in the working folder, so that one started pytest can serve every submission."""

    def __init__(self, file_names: Sequence[str]) -> None:
        self._tested = [name.partition("/")[0].removesuffix(".py") for name in file_names]
        self._runner = runner_source()
        main_files = {name: _main_file(name) for name in _PACKAGES}
        self._arguments = tuple(f"{name}={path}" for name, path in main_files.items())
        self._packages = tuple(path.removesuffix("/__init__.py") for path in main_files.values())

    def launch(self, worker: Worker, program: Program, command: Command, file: TestFile) -> Launch:
        command = worker.tool(self._runner).in_place_of(command)
        argv, readable = command.argv + self._arguments, command.readable + self._packages
        watched = package_folders(readable)
        warm = WarmStart(argv=(*argv, "warm"), readable=readable, listable=command.listable, watched=watched)
        command = replace(command, argv=argv, readable=readable, warm_start=warm)
        code = {name: content for name, content in file.files if name.endswith(".py")}
        own = tuple((name, Path(program.folder, name).read_bytes()) for name in program.files if name not in code)
        data = tuple(each for each in file.files if each[0] not in code)
        return Launch(command, "/".join([file.name, *self._tested]), code, own + data)


def _main_file(package: str) -> str:
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise JudgeError(f"pytest needs the package {package}, which is not installed; install judge again")
    return spec.origin
