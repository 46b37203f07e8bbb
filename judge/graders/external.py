"""A checker or an interactor that is a program: how it is started, and how its result is read."""

import os
import stat
from collections.abc import Sequence

from msgspec.structs import replace

from judge.errors import JudgeError, ProgramHung
from judge.graders.protocols import CheckResult, interpret
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.model.problem import CHECK_TIME_S, MIB, TOOL_LIMITS, Checker, Files, Limits, Test
from judge.sandbox.command import Command, RunResult

OUTPUT = "contestant.out"
FEEDBACK = "feedback/"
_LIMITS = replace(TOOL_LIMITS, time_s=CHECK_TIME_S)
_MAX_FEEDBACK = 256 * MIB


def limits_of(checker: Checker) -> Limits:
    return checker.limits or _LIMITS


def command_for(
    worker: Worker, checker: Checker, test: Test, args: Sequence[str], files: Files, feedback: Files
) -> Command:
    """It may read the test's input and answer, at their paths in the cache."""
    assert checker.source
    program = worker.tool(checker.source)
    # A testlib interactor would take further arguments for the name of a report.
    is_testlib_interactor = checker.name == "testlib" and OUTPUT not in dict(files)
    command = program.command(limits_of(checker), *args, *(() if is_testlib_interactor else test.setup.checker_args))
    kept = tuple((FEEDBACK + name, content) for name, content in feedback)
    return replace(
        command,
        readable=(*command.readable, *(blob.path for blob in test.blobs)),
        inodes=(*command.inodes, *(os.stat(blob.path).st_ino for blob in test.blobs)),
        files=(*program.working_files(), *files, (FEEDBACK, None), *kept),
    )


def result_of(worker: Worker, checker: Checker, run: RunResult, stdout: bytes = b"") -> CheckResult:
    assert checker.source
    worker.require_intact(checker.source)
    if run.exceeded in ("cpu", "wall"):
        raise ProgramHung(checker.source.name, limits_of(checker).time_s)
    if (run.exceeded or run.signal) and (failure := failure_of(run, limits_of(checker))):
        raise JudgeError(f"{checker.source.name} {failure.message}")
    folder = os.path.join(worker.sandbox("tools").scratch, FEEDBACK.rstrip("/"))
    names = os.listdir(folder) if os.path.isdir(folder) and not os.path.islink(folder) else []
    files = {name: read_output_file(os.path.join(folder, name), _MAX_FEEDBACK) for name in names}
    return interpret(checker, run, stdout, {name: content for name, content in files.items() if content is not None})


def read_output_file(path: str, max_bytes: int) -> bytes | None:
    """A file that a program wrote. None for a link, which would be followed with the judge's own rights."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            info = os.fstat(file.fileno())
            return file.read(min(max_bytes, info.st_size)) if stat.S_ISREG(info.st_mode) else None
    except OSError:
        return None
