"""Grades a class on 20 pytest tests, against plain pytest: python -m benchmarks.unit_tests [STUDENTS [ROUNDS]]

The goal is at most twice the time. Both sides run one student at a time, and the judge starts with an empty cache.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.common import judge

_ROUNDS = 3
_SOLUTION = "def scale(items, factor):\n    return [item * factor for item in items]\n"
_TEST = "\n\ndef test_by_{0}():\n    assert scale([1, 2], {0}) == [{0}, 2 * {0}]\n"
_TESTS = "from scale import scale\n" + "".join(map(_TEST.format, range(20)))


def write_class(root: Path, students: int) -> None:
    """Every student's file is different, and every third fails four tests."""
    (root / "scale").mkdir()
    (root / "scale/problem.yaml").write_text("unit_tests: test_scale.py\nfile_name: scale.py\nscoring: per-test\n")
    (root / "scale/solution.py").write_text(_SOLUTION)
    (root / "scale/test_scale.py").write_text(_TESTS)
    for number in range(students):
        source = _SOLUTION.replace("* factor", "* min(factor, 15)") if number % 3 == 0 else _SOLUTION
        for top in ("class", "plain"):
            (root / f"{top}/s{number}").mkdir(parents=True)
            (root / f"{top}/s{number}/scale.py").write_text(f"{source}# {number}\n")
        (root / f"plain/s{number}/test_scale.py").write_text(_TESTS)


def plain_pytest(root: Path) -> None:
    for folder in (root / "plain").iterdir():
        env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # the plugins that happen to be installed would slow it
        done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, env=env, capture_output=True)
        if b"16 passed" not in done.stdout and b"20 passed" not in done.stdout:
            sys.exit(f"pytest failed:\n{done.stdout.decode()}{done.stderr.decode()}")


def seconds(action: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of CPU time."""
    started, cpu_before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    action()
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before


def main(students: int = 30, rounds: int = _ROUNDS) -> None:
    times = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as name:
            write_class(root := Path(name), students)
            grade = partial(judge, root, "grade", "scale", "class", "-j", 1, "--python", sys.executable)
            times.append((seconds(partial(plain_pytest, root)), seconds(grade)))
    for index, kind in enumerate(("clock", "CPU")):
        plain, graded = (statistics.median(each[side][index] for each in times) for side in (0, 1))
        print(f"{kind:5}  pytest {plain:5.2f} s  judge {graded:5.2f} s  judge/pytest {graded / plain:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
