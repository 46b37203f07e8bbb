"""Two one-core workers against local -j 2, and the most that a client can take: python -m benchmarks.cluster"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import psutil

from benchmarks.common import judge, sum_problem
from benchmarks.rounds import race, spread
from judge import Cluster, Grading, Judged, Options, grade, load_problem

SUBMISSIONS, TESTS = 200, 10
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextlib.contextmanager
def process(root: Path, name: str, *command: object) -> Iterator[int]:
    env = os.environ | {"JUDGE_CACHE": str(root / name), "TMPDIR": str(root)}
    with (
        (root / f"{name}.log").open("w") as log,
        subprocess.Popen(list(map(str, command)), env=env, stderr=log) as child,
    ):
        try:
            yield child.pid
        finally:
            child.terminate()


def write_class(root: Path, count: int, salt: object) -> None:
    """New sources every time, so that nothing is reused and every one is built."""
    (root / "class").mkdir(exist_ok=True)
    for number in range(count):
        (root / f"class/s{number}.py").write_text(f"print(sum(map(int, input().split())))  # {number} {salt}\n")


def grading(root: Path, *flags: object) -> float:
    write_class(root, SUBMISSIONS, time.time())
    return judge(root, "grade", "sum", "class", "--sandbox", "strict", *flags).seconds


def cost_of_a_result(root: Path, address: str, scheduler: int) -> None:
    """Two cores cannot saturate the client, so its ceiling is taken from the CPU time that it spends on each result."""
    write_class(root, SUBMISSIONS, time.time())
    marks: list[tuple[float, float]] = []

    def mark(event: object) -> None:
        if isinstance(event, Judged):
            marks.append((time.process_time(), sum(psutil.Process(scheduler).cpu_times()[:2])))

    options = Options(cache=root / "cache")
    settings = Grading(db=root / "cost.db", cluster=Cluster(address))
    grade(load_problem(root / "sum", options), root / "class", settings, options, mark)
    for name, first, last in zip(("client and database", "scheduler"), marks[0], marks[-1], strict=True):
        each = (last - first) / (len(marks) - 1)
        print(f"  {name}: {each * 1000:.1f} ms of CPU a result of {TESTS} tests, so {1 / each:.0f} a second")


def main() -> None:
    dask = (sys.executable, "-m", "dask")
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        root = Path(name)
        sum_problem(root / "sum", TESTS)
        contact = root / "scheduler.json"
        flags = (*LOOPBACK, "--scheduler-file", contact)
        scheduler = stack.enter_context(process(root, "scheduler", *dask, "scheduler", "--port", 0, *flags))
        for core in sorted(os.sched_getaffinity(0))[:2]:
            worker = ("taskset", "--cpu-list", core, *dask, "worker", "--nthreads", 1, "--no-nanny", *flags)
            stack.enter_context(process(root, f"worker{core}", *worker))
        time.sleep(8)
        address = json.loads(contact.read_text())["address"]
        timers = {"local": partial(grading, root, "-j", 2), "cluster": partial(grading, root, "--cluster", address)}
        rounds = race(timers, rounds=3, warm_up=False)
        ratio = spread(rounds.ratios("cluster", "local"))
        print(f"  cluster/local: {rounds.times('cluster', 'local')}, {ratio}", flush=True)
        cost_of_a_result(root, address, scheduler)


if __name__ == "__main__":
    main()
