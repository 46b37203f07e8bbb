"""From a measured run to a verdict. Pure."""

import re
import signal
from typing import NamedTuple

from judge import text
from judge.model.problem import Limits
from judge.model.results import Verdict
from judge.sandbox.command import MAX_TASKS, RunResult

BORDERLINE = 0.1  # of the time limit, on either side

_SIGNALS = {
    signal.SIGSEGV: "invalid memory access",
    signal.SIGBUS: "invalid memory access",
    signal.SIGABRT: "aborted: a failed assertion or an uncaught exception",
    signal.SIGFPE: "arithmetic error, such as division by zero",
    signal.SIGILL: "illegal instruction, often a function that ends without returning",
    signal.SIGTRAP: "a trap, often for undefined behaviour",
    signal.SIGKILL: "killed",
    signal.SIGPIPE: "wrote after the reader had gone",
    signal.SIGSYS: "a forbidden system call",
}
REFUSALS = {
    "fork": "tried to start another process, which is not allowed",
    "thread": f"tried to have more than {MAX_TASKS} threads",
}
_ALLOCATION_FAILED = rb"bad_alloc|bad_array_new_length|MemoryError|memory allocation of \d+ bytes failed"
_ERROR_LINE = (
    r"(?m)^(?:(?:Exception in thread |Unhandled exception\. |panic: |fatal error: |Stack overflow).*"
    r"|[\w.]*(?:Error|Exception)\b.*|.*panicked at .*\n.*)$"
)


class RunFailure(NamedTuple):
    verdict: Verdict
    message: str  # completes a sentence such as "main.py ..."


def failure_of(
    run: RunResult, limits: Limits, runtime_memory: int = 0, out_of_memory: str | None = None
) -> RunFailure | None:
    """None when the program ended well and within its limits, so that its output decides."""
    if run.succeeded and run.cpu_s <= limits.time_s and run.memory_kib << 10 <= limits.memory + runtime_memory:
        return None
    memory_limit = f"the memory limit of {text.size(limits.memory)}"
    too_slow = RunFailure(Verdict.TLE, f"used more than the CPU time limit of {limits.time_s:g} s")
    if limits.overrun > 1 and run.cpu_s > limits.time_s * (1 + BORDERLINE):  # it would have been stopped by then
        return too_slow
    if run.exceeded == "memory" or run.memory_kib << 10 > limits.memory + runtime_memory:
        return RunFailure(Verdict.MLE, f"used more than {memory_limit}")
    if run.exceeded == "output":
        return RunFailure(Verdict.OLE, f"printed more than the output limit of {text.size(limits.output)}")
    if run.exceeded == "scratch" or run.signal == signal.SIGXFSZ:
        return RunFailure(Verdict.OLE, f"wrote more than {text.size(limits.scratch)} of files, or too many of them")
    if run.exceeded == "cpu" or run.cpu_s > limits.time_s:
        return too_slow
    if run.exceeded == "wall":
        return RunFailure(Verdict.TLE, "was stopped by the wall clock while asleep or waiting, with CPU time to spare")
    if run.exceeded == "tasks":
        return RunFailure(Verdict.RE, f"had more than {MAX_TASKS} processes and threads")
    if run.exceeded == "processes":
        return RunFailure(Verdict.RE, f"had more than {limits.processes} processes, counting those not yet waited for")
    if run.exceeded == "hidden":
        return RunFailure(Verdict.RE, "ran a file that it cannot read, so it could not be measured")
    if run.refused_bytes > limits.memory:
        return RunFailure(Verdict.MLE, f"asked for {text.size(run.refused_bytes)} at once, far beyond {memory_limit}")
    if out_of_memory and re.search(out_of_memory.encode(), run.stderr):
        return RunFailure(Verdict.MLE, f"filled its heap, which is as large as {memory_limit}")
    return RunFailure(Verdict.RE, _crash(run))


def is_borderline(run: RunResult, time_s: float) -> bool:
    """Whether other work on the machine could have decided the verdict."""
    if run.exceeded == "wall":
        return run.delayed
    if run.exceeded == "cpu":  # what the kernel takes to hand out memory varies severalfold with the machine's state
        return run.system_s > run.cpu_s / 2
    return not run.exceeded and abs(run.cpu_s - time_s) <= BORDERLINE * time_s


def _crash(run: RunResult) -> str:
    if run.signal in signal.Signals.__members__.values():
        name = signal.Signals(run.signal)
        message = f"crashed with {name.name}" + (f" ({_SIGNALS[name]})" if name in _SIGNALS else "")
    else:
        message = f"crashed with signal {run.signal}" if run.signal else f"exited with status {run.exit_code}"
    if run.refused:
        message = f"{message} after it {REFUSALS[run.refused]}"  # the error follows, as this may not be its cause
    elif re.search(_ALLOCATION_FAILED, run.stderr):
        return f"{message} after an allocation failed: it asked for more memory at once than there is"
    stderr = run.stderr.decode(errors="replace").strip()
    error_line = (re.findall(_ERROR_LINE, stderr) or [stderr.rpartition("\n")[2]])[-1]
    return f"{message}: {' '.join(error_line.split())[:160]}" if error_line else message
