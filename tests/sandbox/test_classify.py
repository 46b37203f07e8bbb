import signal

import pytest
from msgspec.structs import replace

from judge.languages.blame import machine_fault
from judge.languages.classify import failure_of, is_borderline
from judge.model.problem import MIB, Limits
from judge.sandbox.command import RunResult

LIMITS = Limits(time_s=1, memory=64 * MIB)
CLEAN = RunResult(
    exit_code=0, signal=0, exceeded="", cpu_s=0.1, wall_s=3, memory_kib=1024, stderr=b"",
    refused="", refused_bytes=0,
)  # fmt: skip
KILLED = {"signal": signal.SIGKILL}


@pytest.mark.parametrize(
    "changes",
    [{}, {"cpu_s": 1}, {"memory_kib": 64 << 10}, {"refused": "fork"}, {"refused_bytes": 1 << 40}, {"stderr": b"Error"}],
)
def test_a_clean_exit_within_the_limits_is_no_failure(changes):
    assert failure_of(replace(CLEAN, **changes), LIMITS) is None


@pytest.mark.parametrize(
    ("changes", "verdict", "words"),
    [
        ({"memory_kib": (64 << 10) + 1}, "MLE", "memory limit of 64 MiB"),
        ({"exceeded": "memory", "cpu_s": 2, **KILLED}, "MLE", "memory limit"),
        ({"memory_kib": 80 << 10, "signal": signal.SIGSEGV}, "MLE", "memory limit"),
        ({"refused_bytes": 1 << 40, "signal": signal.SIGABRT}, "MLE", "asked for 1 TiB at once"),
        ({"cpu_s": 1.001}, "TLE", "CPU time limit of 1 s"),
        ({"cpu_s": 1.05, "exit_code": 1}, "TLE", "CPU time"),
        ({"exceeded": "cpu", **KILLED}, "TLE", "CPU time"),
        ({"exceeded": "wall", **KILLED}, "TLE", "wall clock"),
        ({"exceeded": "output", "exit_code": 1}, "OLE", "output limit of 8 MiB"),
        ({"exceeded": "scratch"}, "OLE", "256 MiB of files"),
        ({"signal": signal.SIGXFSZ}, "OLE", "256 MiB of files"),
        ({"exceeded": "tasks", **KILLED}, "RE", "more than 128"),
        (KILLED, "RE", "SIGKILL"),
        ({"signal": signal.SIGFPE}, "RE", "SIGFPE (arithmetic error"),
        ({"signal": 40}, "RE", "signal 40"),
        ({"exit_code": 137}, "RE", "exited with status 137"),
        ({"exit_code": 1, "refused": "thread"}, "RE", "more than 128 threads"),
        ({"exit_code": 1, "refused_bytes": MIB}, "RE", "status 1"),
        ({"exit_code": 1, "stderr": b"MemoryError"}, "RE", "an allocation failed"),
        ({"exit_code": 1, "stderr": b"TypeError: no\n  at f\n\nNode.js v20"}, "RE", "status 1: TypeError: no"),
        ({"exit_code": 2, "stderr": b"panic: no\n\ngoroutine 1"}, "RE", "status 2: panic: no"),
        ({"exit_code": 1, "stderr": b"first\n\xff last\n"}, "RE", "status 1: \ufffd last"),
    ],
)
def test_failures(changes, verdict, words):
    failure = failure_of(replace(CLEAN, **changes), LIMITS)
    assert failure.verdict == verdict
    assert words in failure.message


def test_a_runtime_has_an_allowance_and_may_report_a_full_heap():
    assert failure_of(replace(CLEAN, memory_kib=80 << 10), LIMITS, 16 * MIB) is None
    assert failure_of(replace(CLEAN, memory_kib=81 << 10), LIMITS, 16 * MIB).verdict == "MLE"
    assert failure_of(replace(CLEAN, exit_code=3, stderr=b"heap full"), LIMITS, 0, "heap full").verdict == "MLE"
    assert failure_of(replace(CLEAN, stderr=b"heap full"), LIMITS, 0, "heap full") is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"cpu_s": 0.89}, False),
        ({"cpu_s": 0.91}, True),
        ({"cpu_s": 1.09}, True),
        ({"cpu_s": 1.11, "exceeded": "cpu"}, False),
        ({"cpu_s": 1, "exceeded": "memory"}, False),
        ({"exceeded": "wall"}, False),
        ({"exceeded": "wall", "delayed": True}, True),
        ({"exceeded": "cpu", "cpu_s": 1.1, "system_s": 0.9}, True),
    ],
)
def test_borderline(changes, expected):
    assert is_borderline(replace(CLEAN, **changes), 1) is expected


def test_a_program_that_never_got_a_core_is_not_blamed(tmp_path):
    assert "too busy" in machine_fault(replace(CLEAN, exceeded="wall", delayed=True), str(tmp_path))
    assert machine_fault(replace(CLEAN, exceeded="wall"), str(tmp_path)) is None
