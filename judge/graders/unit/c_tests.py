"""Runs GoogleTest, Catch2, doctest and Unity files. A test is one run of a program that is linked from three objects.

The framework with its driver (graders/hosts/c) is the same for every submission. So are the tests, unless they include
a header that the student wrote. The cache therefore compiles these once for a class.
"""

import os
import re
import threading
from pathlib import Path

from msgspec.structs import replace

from judge.cache.cache import digest
from judge.errors import JudgeError
from judge.graders.protocols import CheckResult
from judge.graders.unit import running
from judge.graders.unit.messages import Listed, Report
from judge.graders.unit.running import Outcome
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.languages.c_frameworks import FRAMEWORKS, Framework, language_of, own_entry, system_copy
from judge.languages.c_test_files import include_flags, included_by, is_code
from judge.languages.catalog import extension
from judge.languages.compiler import CompileError
from judge.languages.layout import included_for
from judge.languages.program import Program
from judge.model.problem import HEADERS, Files, Rules, Source
from judge.model.unit_tests import TestFile
from judge.sandbox import streams
from judge.sandbox.command import NOT_RUN, Command

_DRIVERS = Path(__file__).parent.with_name("hosts") / "c"
_FRAMEWORK_COMPILE_S, _TESTS_COMPILE_S = 300, 90
_LINK_ERRORS = {
    r"undefined reference to [`']([^']+)'|undefined symbol: (.+)": "the submission does not define {}",
    r"multiple definition of [`']([^']+)'|duplicate symbol: (.+)": "the tests define {} too; make yours static",
}
_MAX_NAMES = 3


class _Unbuilt(Exception):
    """The tests cannot be built with this submission. Only `for_students` is free of the tests' text."""

    def __init__(self, message: str, for_students: str) -> None:
        super().__init__(message)
        self.for_students = for_students


def runner_digest(file: TestFile, builder: Builder) -> str:
    """Raises JudgeError if the file's framework is not there."""
    return digest(_driver(file, builder, {})[0])


class CTests:
    """Serves one build of one submission, and any number of workers."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._built: dict[str, Program | _Unbuilt] = {}
        self._building = threading.Lock()

    def list_tests(self, worker: Worker, program: Program, command: Command, file: TestFile) -> list[Listed]:
        if isinstance(built := self._test_program(worker, program, file), _Unbuilt):
            raise JudgeError(f"{file.name} does not build with the reference solver:\n{built}")
        return running.list_tests(worker, file, _command(built, command, file, ""), b"")

    def run(self, worker: Worker, program: Program, command: Command, file: TestFile, test: str) -> Outcome:
        if isinstance(built := self._test_program(worker, program, file), _Unbuilt):
            # Not a CE, whose message a student sees even if the test is secret.
            message = f"{built.for_students}\n{file.name} does not build with this submission:\n{built}"
            return Outcome(NOT_RUN, b"", CheckResult(0, message, team_message=built.for_students))
        token = running.new_token()
        with running.report_pipe() as (descriptor, read), streams.file_with(f"{token}\0{test}".encode()) as stdin:
            run, printed = worker.sandbox(command.kind).capture(_command(built, command, file, test), stdin, descriptor)
            result = (read() or Report(0, [])).result(token)
        if not built.is_intact:
            return self.run(worker, program, command, file, test)
        return Outcome(run, printed, result._replace(message=" ".join(result.message.replace("(./", "(").split())))

    def _test_program(self, worker: Worker, program: Program, file: TestFile) -> Program | _Unbuilt:
        with self._building:
            known = self._built.get(file.name)
            if known is None or (isinstance(known, Program) and not known.is_intact):
                try:
                    self._built[file.name] = self._link(worker, program, file)
                except _Unbuilt as unbuilt:
                    self._built[file.name] = unbuilt
            return self._built[file.name]

    def _link(self, worker: Worker, program: Program, file: TestFile) -> Program:
        own, language = program.source, program.toolchain.language
        driver, found_by, libraries = _driver(file, worker.builder, self._rules.compile_flags)
        expected = [*self._rules.file_names, *dict(included_for(language, self._rules.included))]
        included = included_by(_test_code(file), own.files, expected)
        tests = self._compile_tests(worker, own, file, included, (*found_by, *include_flags(expected)))
        if compiled_with_tests := {name for name, _ in included if extension(name) not in HEADERS}:
            rest = tuple(each for each in own.files if each[0] not in compiled_with_tests)
            program = (
                worker.build(replace(own, files=rest))
                if any(extension(name) in language.extensions for name, _ in rest)
                else tests
            )
        framework = worker.tool(driver)
        # The framework comes before the submission, so that the linker takes none of its functions from there.
        linked = [_object(tests), _object(framework), *libraries]
        linked += [_object(program)] if program is not tests and "program" in program.files else []
        languages = {each.toolchain.language.id for each in (tests, framework, program)}
        flags = tuple(flag for each in sorted(languages) for flag in self._rules.compile_flags.get(each, ()))
        whole = Source(file.name, (), max(languages), flags=flags, linked=tuple(linked))
        try:
            return worker.build(replace(whole, debug=own.debug, checked_at=own.checked_at))
        except CompileError as error:
            worker.require_working(language)
            message = re.sub(r"\S*/files/program: ", "", str(error))
            raise _Unbuilt(message, _why_linking_fails(message, own.files)) from None

    def _compile_tests(
        self, worker: Worker, own: Source, file: TestFile, included: Files, folders: tuple[str, ...]
    ) -> Program:
        language = language_of(file.name)
        tests = Source(
            file.name,
            tuple(each for each in file.files if not _is_framework_code(each[0], file)) + included,
            language,
            is_library=True,
            debug=own.debug,
            checked_at=own.checked_at,
            flags=_quick_flags(self._rules.compile_flags, language) + folders,
            compile_s=_TESTS_COMPILE_S,
        )
        try:
            return worker.build(tests)
        except CompileError as error:
            worker.require_working(worker.builder.catalog.named(language))
            raise _Unbuilt(str(error), _why_headers_fail(worker, own, included)) from None


def _why_headers_fail(worker: Worker, own: Source, included: Files) -> str:
    """The compiler's message about the tests could be made to quote them. This one is made with no test present."""
    code = b"".join(b'#include "%b"\n' % os.fsencode(name) for name, _ in included if extension(name) in HEADERS)
    name = "your-headers" + worker.builder.catalog.of(own).extensions[0]
    try:
        worker.build(replace(own, files=((name, code), *(each for each in own.files if extension(each[0]) in HEADERS))))
    except CompileError as error:
        return str(error)
    return "the tests do not compile with this submission; check its names and types"


def _why_linking_fails(message: str, own: Files) -> str:
    """Only names that the submission's own files hold, since a header can make the tests ask for any other."""
    words = set(re.findall(r"\w+", b" ".join(content for _, content in own).decode(errors="replace")))
    for pattern, sentence in _LINK_ERRORS.items():
        symbols = ("".join(found) for found in re.findall(pattern, message))
        names = (re.sub(r"\[abi:\w+\]", "", symbol).partition("(")[0] for symbol in symbols)
        if known := list(dict.fromkeys(name for name in names if words.issuperset(re.findall(r"\w+", name)))):
            return sentence.format(", ".join(known[:_MAX_NAMES]))
    return "the tests cannot be linked with this submission; check its names and types"


def _driver(
    file: TestFile, builder: Builder, flags: dict[str, tuple[str, ...]]
) -> tuple[Source, tuple[str, ...], tuple[str, ...]]:
    """The framework with its driver, the flags by which its headers are found, and the libraries that it needs."""
    framework = _framework(file)
    language = framework.language
    libraries: tuple[str, ...] = ()
    files = {name: content for name, content in file.files if re.fullmatch(framework.own_files, name)}
    if entry := own_entry(framework, files):
        folders = include_flags(files)
    else:
        path, libraries = system_copy(framework, builder.toolchain(builder.catalog.named(language)))
        entry, folders = str(path), ("-idirafter", str(path.parent), "-idirafter", str(path.parent.parent))
        files = {"version": digest(path.read_bytes(), path.stat().st_mtime_ns).encode()}  # for the build's key
    files["judge/report.h"] = (_DRIVERS / "report.h").read_bytes()
    code = (_DRIVERS / framework.driver).read_bytes().replace(b"JUDGE_HEADER", b'"%b"' % os.fsencode(entry))
    files[f"judge/driver{extension(framework.driver)}"] = code
    source = Source(
        framework.name,
        tuple(sorted(files.items())),
        language,
        is_library=True,
        flags=(*_quick_flags(flags, language), "-DCATCH_AMALGAMATED_CUSTOM_MAIN", *folders),
        compile_s=_FRAMEWORK_COMPILE_S,
    )
    return source, folders, libraries


def _command(built: Program, command: Command, file: TestFile, test: str) -> Command:
    choice, command = _framework(file).choose(test), built.in_place_of(command)
    env = command.env | dict(choice.env)
    data = tuple(each for each in file.files if not is_code(each[0]))
    return replace(command, argv=command.argv + choice.args, env=env, files=command.files + data)


def _framework(file: TestFile) -> Framework:
    return next(each for key, each in FRAMEWORKS.items() if key == file.framework)


def _test_code(file: TestFile) -> Files:
    return tuple(
        each for each in file.files if is_code(each[0]) and not re.fullmatch(_framework(file).own_files, each[0])
    )


def _is_framework_code(name: str, file: TestFile) -> bool:
    return extension(name) not in HEADERS and re.fullmatch(_framework(file).own_files, name) is not None


def _quick_flags(flags: dict[str, tuple[str, ...]], language: str) -> tuple[str, ...]:
    """Optimising tests takes longer than running them, and a built-in strlen would take the place of a student's."""
    return *flags.get(language, ()), "-O0", "-fno-builtin", "-w"


def _object(program: Program) -> str:
    return f"{program.folder}/program"
