"""Runs a Python test in one sandbox and the submission in another, joined by pipes and by their working folder."""

import contextlib
import os
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.unit.messages import Report
from judge.graders.unit.running import report_pipe, require_start, with_time_to_start, without_overhead
from judge.graders.worker import Worker
from judge.model.problem import TOOL_LIMITS
from judge.model.unit_tests import TestFile
from judge.sandbox import streams
from judge.sandbox.command import Command, RunResult

_WALL_FACTOR = 20  # the tests wait for the submission, whose own wall clock must end first
_MAX_PIPE_RATIO = 2  # of the submission's time for the pipe, which it could lie about, to all the time of the tests


class Side(NamedTuple):
    command: Command
    request: bytes


def run_apart(
    worker: Worker, file: TestFile, tests: Side, submission: Side, pipe_s: float
) -> tuple[RunResult, bytes, Report]:
    """The submission's run, what both printed, and the tests' report. `pipe_s` is the most that the pipe may take."""
    own_sandbox = worker.sandbox(submission.command.kind)
    tests_sandbox = worker.sandbox_for_tests(own_sandbox)
    own = with_time_to_start(submission.command)
    own = replace(own, cpu_s=own.cpu_s + pipe_s, wall_s=submission.command.wall_s + pipe_s, peer=tests_sandbox.pid)
    jury = replace(tests.command, cpu_s=own.cpu_s, wall_s=own.wall_s * _WALL_FACTOR, memory=TOOL_LIMITS.memory)
    jury = replace(jury, processes=None)  # what a test starts runs the submission, and must count towards its limits
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(streams.empty_file())
        (own_report, read_own), (tests_report, read_tests) = (stack.enter_context(report_pipe()) for _ in range(2))
        own_input, tests_input = (stack.enter_context(streams.file_with(each.request)) for each in (submission, tests))
        calls, answers = os.pipe(), os.pipe()
        try:
            own_sandbox.start(own, [own_input.fileno(), output.fileno(), own_report, calls[0], answers[1]])
            try:
                tests_sandbox.start(jury, [tests_input.fileno(), output.fileno(), tests_report, answers[0], calls[1]])
            except JudgeError:
                own_sandbox.cancel()
                own_sandbox.wait()
                raise
        finally:
            for descriptor in (*calls, *answers):  # so that each side sees the other one end
                os.close(descriptor)
        run = None
        try:
            run = own_sandbox.wait()
        finally:
            if not (run and run.succeeded):
                tests_sandbox.cancel()
            tests_run = tests_sandbox.wait()
        said = require_start(file, run, own, read_own())
        report = require_start(file, tests_run, jury, read_tests())
        printed = streams.contents(output, own.output)
    overhead_s = said.start_s + min(_pipe_seconds(said), _MAX_PIPE_RATIO * tests_run.cpu_s)
    if said.fields[:1] == ["crashed"] and not report.fields:
        report = Report(report.start_s, said.fields[:2])
    if run.succeeded and not tests_run.succeeded:  # such as a test that reads an endless generator
        ended = without_overhead(tests_run, 0)
        run = replace(run, exceeded=ended.exceeded, signal=ended.signal, exit_code=ended.exit_code)
    run = replace(run, stderr=run.stderr + tests_run.stderr, refused=run.refused or tests_run.refused)
    return without_overhead(run, overhead_s), printed, report


def _pipe_seconds(said: Report) -> float:
    with contextlib.suppress(ValueError):
        if len(said.fields) == 2 and said.fields[0] == "piped" and float(said.fields[1]) > 0:
            return float(said.fields[1])
    return 0
