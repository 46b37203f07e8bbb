"""The rows that run one C++ build on 200 tiny tests, against a bare loop and the peers."""

import os
import time
from functools import partial
from pathlib import Path

from benchmarks import dmoj, peers
from benchmarks.common import JUDGE, SUM, command, compiled, sum_problem
from benchmarks.rounds import Timer, race
from benchmarks.students import Submission
from benchmarks.table import Goal, Line, Setup, as_fast, as_long

CHECKER = "def check(given, output, answer):\n    return int(output.int() == sum(given.ints(2)))\n"


def bare_loop(program: Path, tests: Path) -> float:
    started, output = time.perf_counter(), tests.parent / "output"
    for given in tests.glob("*.in"):
        streams = [(0, given, os.O_RDONLY), (1, output, os.O_WRONLY | os.O_CREAT)]
        actions = [(os.POSIX_SPAWN_OPEN, fd, path, flags, 0o600) for fd, path, flags in streams]
        os.wait4(os.posix_spawn(program, [str(program)], {}, file_actions=actions), 0)
        assert output.read_bytes().startswith(given.with_suffix(".ans").read_bytes())
    return time.perf_counter() - started


def peer_timers(setup: Setup, tests: Path, program: Path, checker: bool) -> dict[str, Timer]:
    root, tools = setup.root, setup.peers
    if not tools:
        return {}
    source, inputs = program.with_suffix(".cpp"), sorted(tests.glob("*.in"))
    every_test = dmoj.Dmoj(tools, root / "dmoj", inputs, checker)
    one_test = dmoj.Dmoj(tools, root / "dmoj-one", inputs[:1], checker)
    submissions = [Submission(source, "AC")]
    return {
        "oj": command(root, *peers.oj(tools, root, tests, program, checker)),
        "BAPCtools": command(root, *peers.bapctools(tools, root, tests, source, checker)),
        # It alone compiles each time, so that is taken off, along with its start.
        dmoj.NAME: lambda: every_test.grade(submissions) - one_test.grade(submissions),
    }


def compared(setup: Setup) -> list[Line]:
    root = setup.root
    program, problem = compiled(root, "a", SUM), sum_problem(root / "sum", 200)
    tests = problem / "testdata"
    others = peer_timers(setup, tests, program, checker=False)
    timers: dict[str, Timer] = {
        "judge": command(root, JUDGE, "run", problem, "a.cpp", "-j", 1, "--sandbox", "strict"),
        "a `posix_spawn` loop": partial(bare_loop, program, tests),
        "that loop on the judge's build": lambda: bare_loop(next((root / "cache").rglob("program")), tests),
    }
    rounds = race(timers | others, setup.rounds)
    work = "`judge run`, one C++ build, 200 tiny tests"
    return [
        as_long(work, rounds, "judge", "a `posix_spawn` loop", Goal(2.2, 1.5)),
        as_long("", rounds, "judge", "that loop on the judge's build"),
        *(as_fast("", rounds, "judge", name, Goal(3.5, 6) if name == "oj" else None) for name in others),
    ]


def checked(setup: Setup) -> list[Line]:
    root = setup.root
    program, problem = compiled(root, "a", SUM), sum_problem(root / "sum", 200)
    (problem / "checker.py").write_text(CHECKER)
    others = peer_timers(setup, problem / "testdata", program, checker=True)
    ours = command(root, JUDGE, "run", problem, "a.cpp", "-j", 1, "--sandbox", "strict")
    rounds = race({"judge": ours, **others}, setup.rounds)
    return [
        Line("the same with a Python checker", rounds.times("judge"), ""),
        *(as_fast("", rounds, "judge", name, Goal(9, 15) if name == "oj" else None) for name in others),
    ]
