"""Runs a test runner in the sandbox, reads its report, and takes the runner's own time out of the measurement."""

import contextlib
import os
import signal
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.protocols import CheckResult
from judge.graders.unit.messages import Listed, Report, read_report
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.model.problem import TOOL_LIMITS, Limits
from judge.model.unit_tests import TestFile
from judge.sandbox import streams
from judge.sandbox.command import Command, RunResult

START_S = 5  # added to the sandbox's limits for the runner's start; the runner itself stops a test that is too slow
_PIPE_BYTES = 1 << 16


class Outcome(NamedTuple):
    run: RunResult
    printed: bytes
    result: CheckResult


def new_token() -> str:
    return os.urandom(16).hex()


@contextlib.contextmanager
def report_pipe() -> Iterator[tuple[int, Callable[[], Report | None]]]:
    """The runner's descriptor, and a function that reads its report. A file could hold memory that is not measured."""
    reader, writer = os.pipe()
    with open(reader, "rb", buffering=0) as pipe, open(writer, "wb"):
        os.fchmod(writer, 0o200)  # or the submission could open it again, and read away the start of the report
        os.set_blocking(reader, False)
        yield writer, lambda: read_report(pipe.read(_PIPE_BYTES) or b"")


def with_time_to_start(command: Command) -> Command:
    return replace(command, cpu_s=command.cpu_s + START_S, wall_s=command.wall_s + START_S)


def run_runner(worker: Worker, file: TestFile, command: Command, request: bytes) -> tuple[RunResult, bytes, Report]:
    """The run, what it printed, and its report. The submission is in the runner's process."""
    command = with_time_to_start(command)
    with report_pipe() as (descriptor, read), streams.file_with(request) as stdin:
        run, printed = worker.sandbox(command.kind).capture(command, stdin, descriptor)
        report = require_start(file, run, command, read())
    return without_overhead(run, report.start_s), printed, report


def list_tests(worker: Worker, file: TestFile, command: Command, request: bytes) -> list[Listed]:
    """Raises JudgeError if the file is broken."""
    command = with_time_to_start(command)
    with streams.empty_file() as written, streams.file_with(request) as stdin:
        run, _ = worker.sandbox(command.kind).capture(command, stdin, written.fileno())
        report = require_start(file, run, command, read_report(streams.contents(written, TOOL_LIMITS.output)))
    if (tests := report.listed()) is None:
        reason = (failure_of(run, TOOL_LIMITS) or report.result("")).message
        raise JudgeError(f"{file.name} fails with the reference solver: {reason}")
    return tests


def require_start(file: TestFile, run: RunResult, command: Command, report: Report | None) -> Report:
    """Raises JudgeError unless the runner started in good time, or the run was cancelled."""
    if run.exceeded == "cancelled":
        return Report(0, [])
    if report and run.exceeded in ("cpu", "wall") and report.start_s > START_S:
        reason = "so this machine is too slow to time the test"
        raise JudgeError(f"the test runner took {report.start_s:.0f} s to start, {reason}")
    if report:
        return report
    failure = failure_of(run, Limits(time_s=command.cpu_s, memory=command.memory))
    needs = "pytest needs a Python as new as the judge's" if file.framework == "pytest" else "see `judge doctor`"
    remedy = "raise the problem's limits" if run.exceeded else "see `libraries`" if "junit" in file.framework else needs
    raise JudgeError(f"the test runner did not start: it {failure.message if failure else 'ended'}; {remedy}")


def without_overhead(run: RunResult, seconds: float) -> RunResult:
    cpu_s = max(run.cpu_s - seconds, 0)
    exceeded = "cpu" if run.signal == signal.SIGPROF else run.exceeded
    return replace(run, cpu_s=cpu_s, system_s=min(run.system_s, cpu_s), exceeded=exceeded)
