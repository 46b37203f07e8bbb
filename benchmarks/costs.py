"""The rows for single costs: starting, a large checker, compiling, and how time grows with the work."""

import itertools
import random
import shutil
import sys
import time
from functools import partial

from benchmarks.common import JUDGE, SUM, command, compiled, judge, sum_problem, timed
from benchmarks.rounds import Timer, race
from benchmarks.table import Line, Setup, as_fast, as_long
from checkers.and_table import format_table
from judge.cache.blobs import import_file
from judge.graders.checking import check
from judge.model.problem import Test
from judge.session.options import Options, load_problem
from judge.session.session import Session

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


def two_jobs(setup: Setup) -> list[Line]:
    root = setup.root
    compiled(root, "a", SUM), sum_problem(root / "sum", 2000)
    timers = {f"`-j {n}`": command(root, JUDGE, "run", "sum", "a.cpp", "-j", n) for n in (1, 2)}
    return [as_fast("2,000 tests, `-j 2`", race(timers, setup.rounds), "`-j 2`", "`-j 1`")]


def start_up(setup: Setup) -> list[Line]:
    root = setup.root
    timers = {"help": command(root, JUDGE, "--help"), "a bare Python": command(root, sys.executable, "-c", "pass")}
    return [as_long("`judge --help`", race(timers, setup.rounds), "help", "a bare Python")]


def large_table(setup: Setup) -> list[Line]:
    root = setup.root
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
            "a C++ checker": command(root, compiled(root, "scanf", SCANF_CHECKER), "in", "out"),
            "one": partial(checking, 1),
            "each of 20": partial(checking, 20),
            "command": command(root, JUDGE, "check", "deathstar", "in", "out"),
        }
        rounds = race(timers, setup.rounds)
    works = {
        "one": "one deathstar answer, n = 1000, checker loaded, input not yet parsed",
        "each of 20": "each of 20 different answers to that test",
        "command": "the whole `judge check` command, input parsed before",
    }
    return [as_long(work, rounds, name, "a C++ checker") for name, work in works.items()]


def compilations(setup: Setup) -> list[Line]:
    root = setup.root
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

    rounds = race({"plain `g++`": plainly, "judge": cold}, setup.rounds, warm_up=False)
    return [as_fast("20 sources that include `bits/stdc++.h`, empty cache", rounds, "judge", "plain `g++`")]


def scaling(setup: Setup) -> list[Line]:
    root = setup.root
    compiled(root, "a", SUM)
    compiled(root, "b", '#include <cstdio>\nint main() { int n; scanf("%d", &n); while (n--) printf("%d\\n", n); }')
    timers = {}
    for name, count in (("200 tests", 200), ("2,000 tests", 2000)):
        timers[name] = command(root, JUDGE, "run", sum_problem(root / name, count), "a.cpp", "-j", 1)
    for name, count in (("4 MB", 600_000), ("40 MB", 5_100_000)):
        problem = sum_problem(root / name, 1)
        (problem / "problem.yaml").write_text("limits: {output: 64}")
        (problem / "testdata/0.in").write_text(str(count))
        (problem / "testdata/0.ans").write_text(" ".join(map(str, reversed(range(count)))))  # spaced differently
        timers[name] = command(root, JUDGE, "run", problem, "b.cpp")
    rounds = race(timers, setup.rounds)
    peaks = []
    for name in itertools.islice(timers, 2):
        # This process is large by now, and a child starts out with its parent's peak.
        peak = "from judge.cli.main import main; main(); print(open('/proc/self/status').read())"
        status = timed(root, [sys.executable, "-c", peak, "run", name, "a.cpp", "-j", 1]).stdout
        peaks.append(f"{int(status.partition('VmHWM:')[2].split()[0]) / 1024:.0f} MiB")
    return [
        as_long(f"2,000 tests, in {peaks[1]} of memory against {peaks[0]}", rounds, "2,000 tests", "200 tests"),
        as_long("40 MB of output", rounds, "40 MB", "4 MB"),
    ]
