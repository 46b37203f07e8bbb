"""Judges a mix of programs 1,000 times while every core is busy, and counts what changed or was left behind."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from judge.sandbox.machine import usable_cores
from judge.sandbox.server.kernel import PR_SET_CHILD_SUBREAPER, Kernel
from judge.sandbox.server.usage import own_children
from judge.workflows.options import Options, load_problem
from judge.workflows.run import run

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
SPIN = "import os, signal, sys\nsignal.alarm(900)\nwhile os.getppid() == int(sys.argv[1]): sum(range(10**6))"


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    command = [sys.executable, "-S", "-c", SPIN, str(os.getpid())]
    with contextlib.ExitStack() as stack:
        for _ in range(usable_cores()):  # each in its own session, since the kernel may share a core out by session
            stack.callback(stack.enter_context(subprocess.Popen(command, start_new_session=True)).kill)
        yield


def judge_the_mix(root: Path) -> Counter[tuple[str, str]]:
    """How often each expected verdict met each given one."""
    files = {f"sum/{name}": content for name, content in PROBLEM.items()}
    for name, content in (files | {f"{verdict}.c": PROGRAM.format(code) for verdict, code in MIX.items()}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content)
    options = Options(cache=root / "cache", sandbox="strict")
    problem, expected = load_problem(root / "sum", options), list(MIX) * COPIES
    outcomes: Counter[tuple[str, str]] = Counter()
    for _ in range(ROUNDS):
        report = run(problem, [root / f"{verdict}.c" for verdict in expected], options)
        outcomes.update(zip(expected, (result.verdict for result in report.results), strict=True))
    return outcomes


def main() -> int:
    Kernel().prctl(PR_SET_CHILD_SUBREAPER, 1)  # so that a process left behind becomes a child of this one
    with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as temporary:
        os.environ["TMPDIR"] = temporary
        descriptors, started = len(os.listdir("/proc/self/fd")), time.monotonic()
        with busy_cores():
            outcomes = judge_the_mix(Path(root))
        changed = {pair: count for pair, count in outcomes.items() if pair[0] != pair[1]}
        faults = {
            "changed verdicts": sum(changed.values()),
            "processes left": len(own_children()),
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
