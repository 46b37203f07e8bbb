"""What the benchmarks share: a made-up problem, and a timed command."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.rounds import Timer

JUDGE = str(Path(sys.executable).with_name("judge"))
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))  # the one that the judge runs programs on
GXX = ("g++", "-O2", "-std=gnu++20")
SUM = '#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n'


class Measure(NamedTuple):
    seconds: float
    cpu_seconds: float  # with every process that it waited for
    memory_mib: float  # of its largest process
    stdout: str


def environment(root: Path) -> dict[str, str]:
    """Ours, without the options for runtimes that the judge would not pass on."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "JAVA_TOOL", "_JAVA"))}
    return env | {"JUDGE_CACHE": str(root / "cache")}


def timed(root: Path, command: Sequence[object], exit_status: int = 0) -> Measure:
    """Runs a command that must end with `exit_status`, with its cache under `root`."""
    env = environment(root)
    with (root / "stdout").open("w+") as stdout, (root / "stderr").open("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=root, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = status
    printed = (root / "stdout").read_text()
    if os.waitstatus_to_exitcode(status) != exit_status:
        sys.exit(f"{command} failed:\n{printed[-2000:]}{(root / 'stderr').read_text()[-2000:]}")
    return Measure(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed)


def judge(root: Path, *arguments: object) -> Measure:
    return timed(root, [JUDGE, *arguments])


def command(root: Path, *words: object) -> Timer:
    return lambda: timed(root, words).seconds


def compiled(root: Path, name: str, source: str) -> Path:
    (root / f"{name}.cpp").write_text(source)
    timed(root, [*GXX, f"{name}.cpp", "-o", name])
    return root / name


def sum_problem(folder: Path, tests: int) -> Path:
    (folder / "testdata").mkdir(parents=True)
    (folder / "problem.yaml").write_text("name: Sum\n")
    for number in range(tests):
        (folder / f"testdata/{number}.in").write_text(f"{number} 7\n")
        (folder / f"testdata/{number}.ans").write_text(f"{number + 7}\n")
    return folder
