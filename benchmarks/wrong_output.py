"""The row that compares the CPU time of rejecting 60 MB of output with that of accepting it."""

import json
from functools import partial
from pathlib import Path

from benchmarks.common import JUDGE, sum_problem, timed
from benchmarks.rounds import race
from benchmarks.table import Goal, Line, Setup, as_long

DIGITS = "".join(f"{digit}\n" for digit in range(10))
REPEATS = 3_000_000
# It prints cheaply, so that the program's own time does not hide the judge's.
PRINTER = r"""#include <cstdio>
int main() {
    int repeats;
    if (scanf("%d", &repeats) != 1) return 1;
    while (--repeats) fputs_unlocked("0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n", stdout);
    puts("0\n1\n2\n3\n4\n5\n6\n7\n8\nLAST");
}
"""


def cpu_time(root: Path, source: str, verdict: str) -> float:
    flags = ["-j", 1, "--sandbox", "strict", "--json"]
    measure = timed(root, [JUDGE, "run", "digits", source, *flags], exit_status=int(verdict != "AC"))
    report = json.loads(measure.stdout)
    assert [result["verdict"] for result in report["results"]] == [verdict], report
    assert report["runs"] == {"executed": 1, "reused": 0}, report["runs"]
    return measure.cpu_seconds


def last_token(setup: Setup) -> list[Line]:
    root = setup.root
    problem = sum_problem(root / "digits", 1)
    (problem / "problem.yaml").write_text("limits: {output: 64}")
    (problem / "testdata/0.in").write_text(f"{REPEATS}\n")
    (problem / "testdata/0.ans").write_text(DIGITS * REPEATS)
    (root / "right.cpp").write_text(PRINTER.replace("LAST", "9"))
    (root / "wrong.cpp").write_text(PRINTER.replace("LAST", "0"))
    timers = {
        "wrong": partial(cpu_time, root, "wrong.cpp", "WA"),
        "the accepted output": partial(cpu_time, root, "right.cpp", "AC"),
    }
    work = "60 MB of one-digit tokens, the last one wrong; CPU time"
    return [as_long(work, race(timers, setup.rounds), "wrong", "the accepted output", Goal(2))]
