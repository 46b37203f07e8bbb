"""Finds leaks and bad accesses, for `memory_errors: fail`.

A test is run again on a second build, with AddressSanitizer. That one is many times as slow and as large, so time,
memory and the output are judged on the plain build alone.
"""

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.base import Pass
from judge.graders.external import read_output_file
from judge.graders.kinds import new_grader
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.languages.program import Program
from judge.languages.sanitizers import MemoryReport, read_report
from judge.model.problem import MIB, Limits, Problem, Source
from judge.sandbox.command import RunResult

_REPORT = ".judge-memory-error"  # see languages/supplied/memory_check.c
_MAX_REPORT_BYTES = 1 << 16
_TIME_FACTOR, _MEMORY_FACTOR, _OWN_MEMORY = 30, 4, 256 * MIB
_EXACT_STACKS = {"ASAN_OPTIONS": "fast_unwind_on_malloc=0"}  # slow, but it sees through the C library's functions


class MemoryCheck:
    def __init__(self, worker: Worker, problem: Problem, source: Source) -> None:
        self._source = replace(source, checks_memory=True, debug=False)
        self._grader = new_grader(problem.rules, problem.checker)
        self._program = self._build(worker)

    def error_in(self, worker: Worker, this: Pass, limits: Limits, must_finish: bool) -> MemoryReport | None:
        """With `must_finish`, raises JudgeError if the run ends early for another reason."""
        if not self._program.is_intact:
            self._program = self._build(worker)
        memory = limits.memory * _MEMORY_FACTOR + _OWN_MEMORY
        limits = replace(limits, time_s=limits.time_s * _TIME_FACTOR, memory=memory)
        command = self._program.command(limits)
        command = replace(command, files=command.files or this.command.files)
        checked = this._replace(command=command, program=self._program)
        run, error = self._run(worker, checked)
        if error and error.is_leak and not error.has_place:
            exact = checked._replace(command=replace(command, env=command.env | _EXACT_STACKS))
            return self._run(worker, exact)[1] or error
        if error or not must_finish or run.exceeded == "cancelled" or not (failure := failure_of(run, limits)):
            return error
        raise JudgeError(f"memory errors could not be looked for: built with AddressSanitizer, it {failure.message}")

    def _run(self, worker: Worker, this: Pass) -> tuple[RunResult, MemoryReport | None]:
        run = self._grader.execute(worker, this).run
        report = read_output_file(f"{worker.sandbox(this.command.kind).scratch}/{_REPORT}", _MAX_REPORT_BYTES)
        return run, read_report(text.decode_start(report), self._program.files) if report else None

    def _build(self, worker: Worker) -> Program:
        try:
            program = worker.build(self._source)
        except CompileError as error:
            reason = "`memory_errors: fail` needs AddressSanitizer (apt install gcc), and with it the build fails"
            raise JudgeError(f"{reason}:\n{error}") from None
        if program.source.make and _REPORT.encode() not in dict(program.working_files())[program.source.make]:
            raise CompileError("the Makefile must call the compiler by its plain name, such as gcc, g++ or $(CC)")
        return program
