"""Tells when a failed run is the machine's fault and not the program's."""

import os
import signal

from judge.model.problem import MIB
from judge.sandbox.command import RunResult

# What the kernel sends when the machine runs out of memory, and what a shutdown or a batch system sends.
ENDING_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
_NEARLY_FULL = 16 * MIB


def machine_fault(run: RunResult, scratch: str) -> str | None:
    if run.exceeded == "wall" and run.cpu_wait_s > 0.9 * run.wall_s:
        return "the machine is too busy to measure anything; try again when it is quieter"
    if not run.exceeded:
        disk = os.statvfs(scratch)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < _NEARLY_FULL:
            return f"the disk that holds {os.path.dirname(scratch)} is full; free some space, or set TMPDIR"
    return None
