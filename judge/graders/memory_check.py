"""Finds leaks and bad accesses, for `memory_errors: fail`.

A test is run again on a second build, with AddressSanitizer. That one is many times as slow and as large, so time,
memory and the output are judged on the plain build alone.
"""

from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.base import Execution, Pass
from judge.graders.external import read_output_file
from judge.graders.kinds import new_grader
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.languages.program import Program
from judge.languages.sanitizers import MemoryReport, read_report
from judge.model.problem import MIB, Limits, Problem, Source
from judge.sandbox.command import NOT_RUN

_REPORT = ".judge-memory-error"  # see languages/supplied/memory_check.c
_MAX_REPORT_BYTES = 1 << 16
_TIME_FACTOR, _MEMORY_FACTOR, _OWN_MEMORY = 30, 4, 256 * MIB
_LEVELS = ("-O0", "-O2")  # the first hides nothing, but a function that is only `inline` needs the second
_EXACT_STACKS = "fast_unwind_on_malloc=0"  # slow, but it sees through the C library's functions
_UNCHECKED = "memory errors could not be looked for: with AddressSanitizer, it"


class MemoryCheck:
    def __init__(self, worker: Worker, problem: Problem, source: Source) -> None:
        """Raises CompileError if the source's own Makefile keeps the check out."""
        self._source = replace(source, debug=False)
        self._graders = {level: new_grader(problem.rules, problem.checker) for level in _LEVELS}
        self._builds: dict[str, Program | str] = {}  # or the compiler's message
        program = self._build(worker, _LEVELS[0])
        made = isinstance(program, Program) and source.make and Path(program.folder, source.made_file).read_bytes()
        if made and _REPORT.encode() not in made:
            raise CompileError("the Makefile must call the compiler by its plain name, such as gcc, g++ or $(CC)")

    def error_in(self, worker: Worker, this: Pass, limits: Limits, must_finish: bool) -> MemoryReport | None:
        """With `must_finish`, raises JudgeError if the check cannot be made, or ends early for another reason."""
        memory = limits.memory * _MEMORY_FACTOR + _OWN_MEMORY
        limits = replace(limits, time_s=limits.time_s * _TIME_FACTOR, memory=memory)
        for level in _LEVELS:
            if isinstance(program := self._build(worker, level), str):
                reason = f"does not compile:\n{program}"
                continue
            done, error = self._run(worker, program, this, limits)
            if done.run is NOT_RUN:
                reason = f"cannot be tested: {done.reported and done.reported.message}"
                continue
            if error and error.is_leak and not error.has_place:
                return self._run(worker, program, this, limits, _EXACT_STACKS)[1] or error
            if error or done.run.exceeded == "cancelled" or not (failure := failure_of(done.run, limits)):
                return error
            reason = failure.message
            break
        if must_finish:
            raise JudgeError(f"{_UNCHECKED} {reason}")
        return None

    def _run(
        self, worker: Worker, program: Program, this: Pass, limits: Limits, options: str = ""
    ) -> tuple[Execution, MemoryReport | None]:
        command = program.command(limits)
        env = command.env | {"ASAN_OPTIONS": options}
        command = replace(command, env=env, files=command.files or this.command.files)
        done = self._graders[program.source.checked_at].execute(worker, this._replace(command=command, program=program))
        report = read_output_file(f"{worker.sandbox(command.kind).scratch}/{_REPORT}", _MAX_REPORT_BYTES)
        if report is None or done.run is NOT_RUN:
            return done, None
        return done, read_report(text.decode_start(report), program.files)

    def _build(self, worker: Worker, level: str) -> Program | str:
        known = self._builds.get(level)
        if known is None or (isinstance(known, Program) and not known.is_intact):
            try:
                self._builds[level] = worker.build(replace(self._source, checked_at=level))
            except CompileError as error:
                self._builds[level] = str(error)
        return self._builds[level]
