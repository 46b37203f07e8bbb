"""What the benchmarks share: a made-up problem, and a timed command."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

JUDGE = str(Path(sys.executable).with_name("judge"))
Timer = Callable[[], float]


class Measure(NamedTuple):
    seconds: float
    memory_mib: float  # of its largest process
    stdout: str


def timed(root: Path, command: Sequence[object]) -> Measure:
    """Runs a command that must succeed, with its cache under `root`."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    env["JUDGE_CACHE"] = str(root / "cache")
    with (root / "stdout").open("w+") as stdout, (root / "stderr").open("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=root, env=env, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = status
    printed = (root / "stdout").read_text()
    if status:
        sys.exit(f"{command} failed:\n{printed[-2000:]}{(root / 'stderr').read_text()[-2000:]}")
    return Measure(seconds, usage.ru_maxrss / 1024, printed)


def judge(root: Path, *arguments: object) -> Measure:
    return timed(root, [JUDGE, *arguments])


def sum_problem(folder: Path, tests: int) -> Path:
    (folder / "testdata").mkdir(parents=True)
    (folder / "problem.yaml").write_text("name: Sum\n")
    for number in range(tests):
        (folder / f"testdata/{number}.in").write_text(f"{number} 7\n")
        (folder / f"testdata/{number}.ans").write_text(f"{number + 7}\n")
    return folder


def race(timers: Mapping[str, Timer], ratios: str, rounds: int, warm_up: bool = True) -> None:
    """Runs the timers in turn, round after round. Each ratio, written a/b, is taken within a round."""
    times = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + warm_up)][warm_up:]
    print(
        "  " + ", ".join(f"{name} {statistics.median(each[name] for each in times) * 1000:.1f}" for name in timers),
        "ms",
    )
    for ratio in ratios.split(", "):
        above, below = ratio.split("/")
        values = sorted(each[above] / each[below] for each in times)
        print(f"  {ratio}: {statistics.median(values):.2f} ({values[0]:.2f} to {values[-1]:.2f})", flush=True)
