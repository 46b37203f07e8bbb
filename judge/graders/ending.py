"""Checks how a program ended, for a test that expects an exit status or some stderr."""

import re

from checkers.standard import STANDARD
from judge.graders.checking import compare_bytes
from judge.model.problem import Checker, Test
from judge.sandbox.command import RunResult

# These runtimes and the sanitizers end a crash with an ordinary status, often the very 1 that a test expects.
_CRASH_REPORT = (
    rb'(?m)^(Traceback \(most recent call last\):|Exception in thread "|Node\.js v\d|goroutine \d+ .*\]:$'
    rb"|thread '.*panicked at |\[ERROR\] FATAL UNHANDLED EXCEPTION|==\d+==ERROR: "
    rb"|.*\.(c|cc|cpp|cxx|c\+\+|h|hpp):\d+:\d+: runtime error: )"
)


def chose_its_status(run: RunResult) -> bool:
    """Whether the program itself decided to exit, as opposed to crashing or being stopped."""
    return not (run.signal or run.exceeded or re.search(_CRASH_REPORT, run.stderr))


def wrong_ending(test: Test, checker: Checker, status: int, stderr: bytes) -> str | None:
    setup = test.setup
    if setup.exit_status not in (None, status):
        return f"exited with status {status}, but {setup.exit_status} is expected"
    if setup.stderr is None:
        return None
    if len(stderr) > 3 * setup.MAX_STDERR_BYTES // 2:  # its start may be lost, since a run keeps only the end
        return "printed far more on stderr than is expected"
    compared = compare_bytes(checker if checker.name in STANDARD else Checker("tokens"), test, stderr, setup.stderr)
    return None if compared.share == 1 else f"on stderr, {compared.message}"
