"""Runs JUnit 4 and 5 files. Each is compiled against the submission's classes, apart from the submission itself."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.unit.messages import Launch
from judge.graders.worker import Worker
from judge.languages.compiler import CompileError
from judge.languages.program import Program
from judge.model.problem import Files, Rules, Source
from judge.model.unit_tests import TestFile
from judge.sandbox.command import Command

_RUNNERS = Path(__file__).parent.with_name("hosts") / "junit"
# A submission's class of such a name would hide JUnit's from a test that has `import org.junit.*`.
_JUNIT_NAMES = ("Test", "Assert", "Assertions")


def runner_source(framework: str, libraries: Files) -> Source:
    files = tuple((name, (_RUNNERS / name).read_bytes()) for name in (f"{framework.title()}.java", "Runner.java"))
    return Source("the JUnit runner", files + libraries, "java", is_library=True, class_path=libraries)


def needs_submission(files: Sequence[TestFile], rules: Rules) -> bool:
    """Whether the tests use a class that only a submission has. This saves compiling them with an empty one."""
    groups = (*(file.files for file in files), *rules.included.values())
    code = "\n".join(text.decode(content) for group in groups for name, content in group if name.endswith(".java"))
    used = set(re.findall(r"\b(\w+)(?:\.\w+|<\w*>)?\(", code))  # as in new Stack<>() or Stack.of()
    declared = set(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", code))
    return any(Path(name).stem in used - declared for name in rules.file_names)


class Junit:
    def __init__(self, libraries: Files) -> None:
        self._libraries = libraries
        self._compiled: dict[TestFile, dict[str, bytes] | str] = {}  # classes, or the compiler's message

    def launch(self, worker: Worker, program: Program, command: Command, file: TestFile) -> Launch:
        """Raises CompileError if the tests do not compile with this submission."""
        try:
            runner = worker.tool(runner_source(file.framework, self._libraries))
        except JudgeError as error:
            raise JudgeError(f"one of JUnit's jars may be missing or too old; see `libraries`. {error}") from None
        class_path, main = f"{runner.folder}:{runner.folder}/*", f"judge.junit.{file.framework.title()}"
        command = replace(runner, folder=class_path, entry=main).in_place_of(command)
        own = _classes(program)
        if file not in self._compiled:
            self._compiled[file] = self._compile(worker, own, file)
        if isinstance(tests := self._compiled[file], str):
            raise CompileError(tests)
        declared = re.findall(r"\bclass\s+(\w+)", text.decode(dict(file.files)[file.name]))
        load = [name for name in sorted(tests) if name.rpartition(".")[2].partition("$")[0] in declared]
        data = tuple(each for each in file.files if not each[0].endswith(".java"))
        return Launch(command, " ".join(load), own | tests, program.working_files() + data)

    def _compile(self, worker: Worker, own: dict[str, bytes], file: TestFile) -> dict[str, bytes] | str:
        classes = tuple(
            (name.replace(".", "/") + ".class", content)
            for name, content in own.items()
            if name.rpartition(".")[2] not in _JUNIT_NAMES
        )
        code = tuple(each for each in file.files if each[0].endswith(".java"))
        source = Source(file.name, code, "java", is_library=True, class_path=self._libraries + classes)
        try:
            return _classes(worker.build(source))
        except CompileError as error:
            worker.require_working(worker.builder.catalog.of(source))
            return str(error)


def _classes(program: Program) -> dict[str, bytes]:
    """By their qualified names."""
    names = [name for name in program.files if name.endswith(".class")]
    return {name.removesuffix(".class").replace("/", "."): Path(program.folder, name).read_bytes() for name in names}
