"""Judges programs on a busy machine, and counts the verdicts that changed and what was left behind.

A mix of verdicts is judged 1,000 times with every core busy. Then right programs that wait a lot are judged with 17
other processes on each core.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from judge.embedding.run import run
from judge.sandbox.machine import usable_cores
from judge.sandbox.server.kernel import PR_SET_CHILD_SUBREAPER, Kernel
from judge.sandbox.server.usage import children
from judge.session.options import Options, load_problem

ROUNDS, COPIES = 20, 10
PROBLEM = {
    "problem.yaml": "limits: {time_limit: 0.1, memory: 32}\n",
    "testdata/1.in": "1 2\n",
    "testdata/1.ans": "3\n",
}
PROGRAM = """\
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
volatile char block[48 << 20];
int main(void) {{ int a, b; if (scanf("%d %d", &a, &b) != 2) return 1; {} printf("%d\\n", a + b); }}
"""
MIX = {
    "AC": "while (clock() < CLOCKS_PER_SEC * 0.06);",
    "WA": "a++;",
    "TLE": "while (clock() < CLOCKS_PER_SEC * 0.14);",
    "MLE": "for (size_t i = 0; i < sizeof block; i += 4096) block[i] = 1;",
    "RE": "abort();",
}
CROWD, CROWDED_ROUNDS = 17, 3
THREADS_IN_TURN = """\
#include <pthread.h>
#include <time.h>
void *burn(void *unused) { for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;); return unused; }
void wait_a_lot(void) {
    for (int i = 0; i < 12; i++) { pthread_t t; pthread_create(&t, 0, burn, 0); pthread_join(t, 0); }
}
"""
MUCH_ON_STDERR = """\
#include <unistd.h>
void wait_a_lot(void) { static char line[4200]; for (int i = 0; i < 10000; i++) write(2, line, sizeof line); }
"""
ECHO = """\
#include <stdio.h>
int main(void) { for (int n; scanf("%d", &n) == 1 && n >= 0; fflush(stdout)) printf("%d\\n", n); }
"""
INTERACTOR = """\
#include <stdio.h>
int main(void) {
    for (int round = 0, reply; round < 60000; round++)
        if (printf("%d\\n", round), fflush(stdout), scanf("%d", &reply) != 1 || reply != round) return 1;
    puts("-1");
}
"""
SPIN = "import os, signal, sys\nsignal.alarm(900)\nwhile os.getppid() == int(sys.argv[1]): sum(range(10**6))"


@contextlib.contextmanager
def busy_cores(processes_each: int) -> Iterator[None]:
    command = [sys.executable, "-S", "-c", SPIN, str(os.getpid())]
    with contextlib.ExitStack() as stack:
        # Each is in its own session, since the kernel may share a core out by session.
        for _ in range(usable_cores() * processes_each):
            stack.callback(stack.enter_context(subprocess.Popen(command, start_new_session=True)).kill)
        yield


def write(root: Path, files: dict[str, str]) -> None:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)


def judge_the_mix(root: Path) -> Counter[tuple[str, str]]:
    """How often each expected verdict met each given one."""
    write(root / "sum", PROBLEM)
    write(root, {f"{verdict}.c": PROGRAM.format(code) for verdict, code in MIX.items()})
    options = Options(cache=root / "cache", sandbox="strict")
    problem, expected = load_problem(root / "sum", options), list(MIX) * COPIES
    outcomes: Counter[tuple[str, str]] = Counter()
    with busy_cores(1):
        for _ in range(ROUNDS):
            report = run(problem, [root / f"{verdict}.c" for verdict in expected], options)
            outcomes.update(zip(expected, (result.verdict for result in report.results), strict=True))
    return outcomes


def judge_in_a_crowd(root: Path) -> Counter[tuple[str, str]]:
    main = PROGRAM.format("wait_a_lot();")
    write(root, {"threads.c": THREADS_IN_TURN + main, "stderr.c": MUCH_ON_STDERR + main, "echo.c": ECHO})
    write(root / "sum", PROBLEM)
    write(root / "echo", PROBLEM | {"interactor.c": INTERACTOR})
    options = Options(cache=root / "cache", sandbox="strict", time_limit=1)
    outcomes: Counter[tuple[str, str]] = Counter()
    with busy_cores(CROWD):
        for problem, source in [("sum", "threads.c"), ("sum", "stderr.c"), ("echo", "echo.c")] * CROWDED_ROUNDS:
            (result,) = run(load_problem(root / problem, options), root / source, options).results
            outcomes["AC", result.verdict] += 1
    return outcomes


def main() -> int:
    Kernel().prctl(PR_SET_CHILD_SUBREAPER, 1)  # so that a process left behind becomes a child of this one
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as temporary:
        os.environ["TMPDIR"] = temporary
        descriptors, started = len(os.listdir("/proc/self/fd")), time.monotonic()
        outcomes = judge_the_mix(Path(root)) + judge_in_a_crowd(Path(root))
        changed = {pair: count for pair, count in outcomes.items() if pair[0] != pair[1]}
        faults = {
            "changed verdicts": sum(changed.values()),
            "processes left": len(children(os.getpid())),
            "descriptors left": len(os.listdir("/proc/self/fd")) - descriptors,
            "temporary files left": len([*os.listdir(temporary), *Path(root).glob("cache/*/staging/*")]),
        }
    print(f"{outcomes.total()} judgings in {time.monotonic() - started:.0f} s on {usable_cores()} busy cores")
    for name, count in faults.items():
        print(f"{name}: {count}")
    for (expected, given), count in changed.items():
        print(f"{expected} became {given}: {count}")
    return int(any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
