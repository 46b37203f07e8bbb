"""Runs one of our own modules in a process of its own, with limited CPU time and memory.

It is for the libraries that read users' files, which one such file could crash, or keep busy for hours.
"""

import contextlib
import runpy
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Outcome(NamedTuple):
    output: bytes
    error: str  # the end of its standard error if it failed, and otherwise empty
    exceeded: bool  # it failed at a limit


def run_module(name: str, given: bytes, *, cpu_s: int, memory: int, folder: Path | None = None) -> Outcome:
    """Runs it as `python -m` does, with `given` on its standard input. `memory` is in bytes."""
    command = [sys.executable, "-P", "-m", __name__, name, str(cpu_s), str(memory)]
    done = subprocess.run(command, input=given, cwd=folder, capture_output=True, check=False)
    if not done.returncode:
        return Outcome(done.stdout, "", exceeded=False)
    # A library that is written in Rust aborts when it is refused memory.
    exceeded = done.returncode in (-signal.SIGKILL, -signal.SIGABRT) or b"MemoryError" in done.stderr
    return Outcome(b"", done.stderr.decode(errors="replace").strip()[-500:] or f"status {done.returncode}", exceeded)


def _main(name: str, cpu_s: str, memory: str) -> None:
    import resource

    limits = {resource.RLIMIT_CPU: int(cpu_s), resource.RLIMIT_DATA: int(memory), resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # it is lower already
            resource.setrlimit(kind, (limit, limit))
    runpy.run_module(name, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _main(*sys.argv[1:])
