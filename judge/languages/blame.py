"""Tells when a failed run is the machine's fault and not the program's."""

import os
import re
import signal

from judge.model.problem import MIB
from judge.sandbox.command import RunResult

# What the kernel sends when the machine runs out of memory, and what a shutdown or a batch system sends.
ENDING_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
_NEARLY_FULL = 16 * MIB
_OUT_OF_MEMORY = rb"(?i)memory|alloc|mmap|failed to map|could not reserve|thread\b.*\b(creat|start|spawn)|new thread"
# For each `ulimit` flag: the signals and the messages with which a program that meets that limit ends.
_ULIMIT_SIGNS: dict[str, tuple[tuple[int, ...], bytes]] = {
    "-f": ((signal.SIGXFSZ,), rb"(?i)file too large|file size limit"),
    "-v": ((signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGTRAP), _OUT_OF_MEMORY),
    "-d": ((signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGTRAP), _OUT_OF_MEMORY),
    "-s": ((signal.SIGSEGV,), rb"overflowed its stack"),
    "-t": ((signal.SIGXCPU, signal.SIGKILL), rb"CPU time limit exceeded"),
    "-u": ((), rb"(?i)temporarily unavailable|new (os )?thread|native thread"),
    "-n": ((), rb"(?i)too many open files"),
}


def machine_fault(run: RunResult, scratch: str) -> str | None:
    """For a run that crashed or was stopped."""
    if run.delayed:
        return "the machine is too busy to measure anything; try again when it is quieter"
    if not run.exceeded:
        disk = os.statvfs(scratch)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < _NEARLY_FULL:
            return f"the disk that holds {os.path.dirname(scratch)} is full; free some space, or set TMPDIR"
    return ulimit_fault(run)


def ulimit_fault(run: RunResult) -> str | None:
    """For any run that was not accepted. A failure that no limit explains, such as a KeyError, is the program's."""
    for flag in run.low_ulimits:
        signals, message = _ULIMIT_SIGNS[flag]
        if run.exceeded:
            explained = flag == "-f" and run.exceeded in ("output", "scratch")
        else:
            explained = run.signal in signals or re.search(message, run.stderr) is not None
        if explained:
            return f"the shell's `ulimit {flag}` may have stopped the program; judge from a shell without that limit"
    return None


def missing_module(message: str) -> str | None:
    """The Python package that a crash's message says is not installed."""
    found = re.search(r"ModuleNotFoundError: No module named '(\w+)'", message)
    return found[1] if found else None
