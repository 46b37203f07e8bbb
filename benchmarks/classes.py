"""The rows that grade a class, against a bare loop with no sandbox and no limits."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import dmoj
from benchmarks.common import GXX, PYTHON, environment, judge
from benchmarks.rounds import race
from benchmarks.students import hand_in, mode_problem
from benchmarks.table import Goal, Line, Setup, as_fast


class Course(NamedTuple):
    work: str
    language: str
    file_name: str
    students: int
    tests: int
    build: tuple[str, ...]  # the bare loop's commands
    run: tuple[str, ...]
    goal: Goal


PYTHON_COURSE = Course(
    work="Python submissions",
    language="python",
    file_name="main.py",
    students=25,
    tests=20,
    build=(),
    run=(PYTHON, "-s", "-B", "main.py"),
    goal=Goal(3, 6),
)
JAVA_COURSE = Course(
    work="Java submissions",
    language="java",
    file_name="Main.java",
    students=8,
    tests=5,
    build=("javac", "-encoding", "UTF-8", "-proc:none", "-nowarn", "Main.java"),
    run=("java", "-cp", ".", "Main"),
    goal=Goal(1.4, 2.5),
)
CPP_COURSE = Course(
    work="C++ submissions with `bits/stdc++.h`",
    language="cpp",
    file_name="main.cpp",
    students=8,
    tests=20,
    build=(*GXX, "-pipe", "-pthread", "main.cpp", "-o", "program"),
    run=("./program",),
    goal=Goal(4.1, 6),
)


def by_judge(root: Path, problem: Path, course: Course) -> float:
    folder, submissions = hand_in(root, course.language, course.file_name, course.students)
    flags = ["--db", folder.with_suffix(".db"), "-j", 1, "--sandbox", "strict", "--json"]
    measure = judge(root, "grade", problem, folder, *flags)
    report = json.loads(measure.stdout)
    verdicts = {result["author"]: result["verdict"] for result in report["results"]}
    assert verdicts == {each.source.parent.name: each.verdict for each in submissions}, verdicts
    assert report["runs"] == {"executed": course.students * course.tests, "reused": 0}, report["runs"]
    return measure.seconds


def by_loop(root: Path, problem: Path, course: Course) -> float:
    _, submissions = hand_in(root, course.language, course.file_name, course.students)
    run = partial(subprocess.run, env=environment(root), capture_output=True, text=True, check=True)
    started = time.perf_counter()
    for source, verdict in submissions:
        if course.build:
            run(course.build, cwd=source.parent)
        passed = []
        for test in sorted(problem.glob("testdata/*.in")):
            with test.open() as given:
                output = run(course.run, cwd=source.parent, stdin=given).stdout
            passed.append(output.split() == test.with_suffix(".ans").read_text().split())
        assert verdict == ("AC" if all(passed) else "WA"), source.read_text()
    return time.perf_counter() - started


def by_dmoj(root: Path, peer: dmoj.Dmoj, course: Course) -> float:
    _, submissions = hand_in(root, course.language, course.file_name, course.students)
    return peer.grade(submissions)


def graded(course: Course, setup: Setup) -> list[Line]:
    root = setup.root
    problem = mode_problem(root / "mode", course.tests)
    ours, loop = partial(by_judge, root, problem, course), partial(by_loop, root, problem, course)
    others = {}
    if setup.peers:
        peer = dmoj.Dmoj(setup.peers, root / "dmoj", sorted(problem.glob("testdata/*.in")))
        others[dmoj.NAME] = partial(by_dmoj, root, peer, course)
    ours()  # fills the judge's cache, and for all of them the system's
    rounds = race({"a bare loop": loop, "judge": ours, **others}, setup.rounds, warm_up=False, once=others)
    work = f"{course.students} {course.work}, {course.tests} tests"
    return [
        as_fast(work, rounds, "judge", "a bare loop", course.goal),
        *(as_fast("", rounds, "judge", name) for name in others),
    ]
