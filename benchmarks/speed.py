"""The table of docs/performance.md: python -m benchmarks.speed PEERS_FOLDER [ROW...]"""

import itertools
import os
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.common import JUDGE, Timer, judge, race, sum_problem, timed
from checkers.and_table import format_table
from judge.graders.checking import check
from judge.model.problem import Test
from judge.storage.blobs import import_file
from judge.workflows.options import Options, load_problem
from judge.workflows.session import Session

SUM = '#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << "\\n"; }\n'
CHECKER = "def check(given, output, answer):\n    return int(output.int() == sum(given.ints(2)))\n"
SCANF_CHECKER = """#include <cstdio>
int a[1000];
int main(int, char **argv) {
    FILE *given = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    int n, b;
    if (fscanf(given, "%d", &n) != 1) return 3;
    for (int i = 0; i < n; i++) if (fscanf(output, "%d", &a[i]) != 1 || a[i] < 0 || a[i] > 1000000000) return 1;
    for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
        if (fscanf(given, "%d", &b) != 1 || (i != j && (a[i] & a[j]) != b)) return 1;
}
"""
CONTEST = """#include <bits/stdc++.h>
using namespace std;
int main() { vector<long> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end()); cout << v[0] + v[1] + %d - %d << endl; }
"""


def command(root: Path, *words: object) -> Timer:
    return lambda: timed(root, words).seconds


def compiled(root: Path, name: str, source: str) -> Path:
    (root / f"{name}.cpp").write_text(source)
    timed(root, ["g++", "-O2", "-std=gnu++20", f"{name}.cpp", "-o", name])
    return root / name


def bare_loop(program: Path, tests: Path) -> float:
    started, output = time.perf_counter(), tests.parent / "output"
    for given in tests.glob("*.in"):
        streams = [(0, given, os.O_RDONLY), (1, output, os.O_WRONLY | os.O_CREAT)]
        actions = [(os.POSIX_SPAWN_OPEN, fd, path, flags, 0o600) for fd, path, flags in streams]
        os.wait4(os.posix_spawn(program, [str(program)], {}, file_actions=actions), 0)
        assert output.read_bytes().startswith(given.with_suffix(".ans").read_bytes())
    return time.perf_counter() - started


def tiny_tests(root: Path, tools: Path, checker: bool = False) -> None:
    program, problem = compiled(root, "a", SUM), sum_problem(root / "sum", 200)
    tests = problem / "testdata"
    if checker:
        (problem / "checker.py").write_text(CHECKER)
    timers: dict[str, Timer] = {
        "judge": command(root, JUDGE, "run", problem, "a.cpp", "-j", 1, "--sandbox", "strict"),
        "loop": partial(bare_loop, program, tests),
        "loop on our build": lambda: bare_loop(next((root / "cache").rglob("program")), tests),
        "oj": command(root, *peers.oj(tools, root, tests, program, checker)),
        "BAPCtools": command(root, *peers.bapctools(tools, root, tests, root / "a.cpp", checker)),
    }
    race(timers, "judge/loop, judge/loop on our build, oj/judge, BAPCtools/judge", rounds=3 if checker else 7)


def two_jobs(root: Path, _: Path) -> None:
    compiled(root, "a", SUM), sum_problem(root / "sum", 2000)
    race({f"j{n}": command(root, JUDGE, "run", "sum", "a.cpp", "-j", n) for n in (1, 2)}, "j1/j2", rounds=5)


def start_up(root: Path, _: Path) -> None:
    timers = {"help": command(root, JUDGE, "--help"), "python": command(root, sys.executable, "-c", "pass")}
    race(timers, "help/python", rounds=30)


def large_table(root: Path, _: Path) -> None:
    rng = random.Random(1)
    values = [rng.randrange(1 << 28, 1 << 29) for _ in range(1000)]
    (root / "in").write_text(format_table(values, 0))
    # A bit that only one element holds changes no AND, so these are all right.
    answers = [" ".join(str(v % 2**29 + 2**29 * (i == k)) for i, v in enumerate(values)) for k in range(1000)]
    answers = [answer for answer in answers if max(map(int, answer.split())) <= 10**9][:20]
    (root / "out").write_text(answers[0])
    time.sleep(2)  # the cache remembers the digest only of a file that has settled
    options = Options(cache=root / "cache")
    package = load_problem("deathstar", options)
    with Session(options, None, [package]) as session:
        test = Test("large", import_file(session.cache, str(root / "in")), None)
        worker = session.call(lambda worker: worker)  # nothing else uses it

        def checking(count: int) -> float:
            shutil.rmtree(session.cache.path("integers", ""), ignore_errors=True)
            started = time.perf_counter()
            for answer in answers[:count]:
                assert check(worker, package.checker, test, answer.encode(), object()).share == 1
            return (time.perf_counter() - started) / count

        timers: dict[str, Timer] = {
            "C++": command(root, compiled(root, "scanf", SCANF_CHECKER), "in", "out"),
            "one": partial(checking, 1),
            "each of 20": partial(checking, 20),
            "command": command(root, JUDGE, "check", "deathstar", "in", "out"),
        }
        race(timers, "one/C++, each of 20/C++, command/C++", rounds=9)


def compilations(root: Path, _: Path) -> None:
    sum_problem(root / "sum", 1)
    sources = {f"s{number}": CONTEST % (number, number) for number in range(20)}

    def plainly() -> float:
        started = time.perf_counter()
        for name, source in sources.items():
            compiled(root, name, source)
        return time.perf_counter() - started

    def cold() -> float:
        shutil.rmtree(root / "cache", ignore_errors=True)
        return judge(root, "run", "sum", *(f"{name}.cpp" for name in sources), "-j", 1).seconds

    race({"plain": plainly, "judge": cold}, "plain/judge", rounds=2, warm_up=False)


def scaling(root: Path, _: Path) -> None:
    compiled(root, "a", SUM)
    compiled(root, "b", '#include <cstdio>\nint main() { int n; scanf("%d", &n); while (n--) printf("%d\\n", n); }')
    timers = {}
    for name, count in (("200 tests", 200), ("2000 tests", 2000)):
        timers[name] = command(root, JUDGE, "run", sum_problem(root / name, count), "a.cpp", "-j", 1)
    for name, count in (("4 MB", 600_000), ("40 MB", 5_100_000)):
        problem = sum_problem(root / name, 1)
        (problem / "problem.yaml").write_text("limits: {output: 64}")
        (problem / "testdata/0.in").write_text(str(count))
        (problem / "testdata/0.ans").write_text(" ".join(map(str, reversed(range(count)))))  # spaced differently
        timers[name] = command(root, JUDGE, "run", problem, "b.cpp")
    race(timers, "2000 tests/200 tests, 40 MB/4 MB", rounds=3)
    for name in itertools.islice(timers, 2):
        # This process is large by now, and a child starts out with its parent's peak.
        peak = "from judge.cli.main import main; main(); print(open('/proc/self/status').read())"
        status = timed(root, [sys.executable, "-c", peak, "run", name, "a.cpp", "-j", 1]).stdout
        print(f"  memory with {name}: {int(status.partition('VmHWM:')[2].split()[0]) / 1024:.1f} MiB")


ROWS: dict[str, Callable[[Path, Path], None]] = {
    "tests": tiny_tests,
    "checker": partial(tiny_tests, checker=True),
    "jobs": two_jobs,
    "help": start_up,
    "table": large_table,
    "compile": compilations,
    "scaling": scaling,
}


def main(peers_folder: str, *rows: str) -> None:
    tools = peers.installed(Path(peers_folder).absolute())
    for name in rows or ROWS:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as root:
            ROWS[name](Path(root), tools)


if __name__ == "__main__":
    main(*sys.argv[1:])
