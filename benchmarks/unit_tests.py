"""Grades a class on 20 unit tests, against the plain tool in each student's folder.

    python -m benchmarks.unit_tests [pytest|junit|googletest [STUDENTS [ROUNDS]]]

The goal is at most 1.6 times the time of pytest, for 30 students; 3 times that of javac and JUnit 5, for 10; and no
more than that of g++ and GoogleTest, for 10. Both sides run one student at a time, and the judge starts with an empty
cache.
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
from typing import NamedTuple

from benchmarks.common import judge
from judge.session.junit_jars import SYSTEM_FOLDER, system_jars

_ROUNDS = 3
_TEST_COUNT = 20


class Exercise(NamedTuple):
    file: str
    solution: str  # `* factor` is changed in a wrong submission
    test_file: str
    tests: str
    comment: str
    students: int
    run_plainly: Callable[[Path], bytes]  # gives what the tool printed
    passed: str  # what it prints of the number of tests that passed
    header: str = ""  # scale.h, which the teacher provides


def plain_pytest(folder: Path) -> bytes:
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}  # the plugins that happen to be installed would slow it
    return subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, env=env, capture_output=True).stdout


def plain_junit(folder: Path) -> bytes:
    console = (SYSTEM_FOLDER / f"{name}.jar" for name in _CONSOLE_JARS)
    jars = ":".join(map(str, [".", *system_jars("junit5"), *console]))
    subprocess.run(["javac", "-nowarn", "-cp", jars, "Scale.java", "ScaleTest.java"], cwd=folder, check=True)
    command = ["java", "-ea", "-cp", jars, "org.junit.platform.console.ConsoleLauncher", "-c", "ScaleTest"]
    return subprocess.run(command, cwd=folder, capture_output=True).stdout


def plain_googletest(folder: Path) -> bytes:
    subprocess.run(
        ["g++", "scale.cpp", "scale_test.cpp", "-lgtest_main", "-lgtest", "-pthread"], cwd=folder, check=True
    )
    return subprocess.run(["./a.out"], cwd=folder, capture_output=True).stdout


_CONSOLE_JARS = ("junit-platform-console", "junit-platform-reporting", "picocli")
_PYTHON_TEST = "\n\ndef test_by_{0}():\n    assert scale([1, 2], {0}) == [{0}, 2 * {0}]\n"
_JAVA_TEST = "  @Test void by{0}() {{ Assertions.assertEquals(2 * {0}, Scale.scale(2, {0})); }}\n"
_CPP_TEST = "TEST(Scale, By{0}) {{ EXPECT_EQ(scale(2, {0}), 2 * {0}); }}\n"
EXERCISES = {
    "pytest": Exercise(
        "scale.py",
        "def scale(items, factor):\n    return [item * factor for item in items]\n",
        "test_scale.py",
        "from scale import scale\n" + "".join(map(_PYTHON_TEST.format, range(_TEST_COUNT))),
        "#",
        30,
        plain_pytest,
        "{} passed",
    ),
    "junit": Exercise(
        "Scale.java",
        "public class Scale { static int scale(int item, int factor) { return item * factor; } }\n",
        "ScaleTest.java",
        "import org.junit.jupiter.api.*;\nclass ScaleTest {\n"
        + "".join(map(_JAVA_TEST.format, range(_TEST_COUNT)))
        + "}\n",
        "//",
        10,
        plain_junit,
        "{} tests successful",
    ),
    "googletest": Exercise(
        "scale.cpp",
        '#include "scale.h"\nint scale(int item, int factor) { return item * factor; }\n',
        "scale_test.cpp",
        '#include <gtest/gtest.h>\n#include "scale.h"\n' + "".join(map(_CPP_TEST.format, range(_TEST_COUNT))),
        "//",
        10,
        plain_googletest,
        "PASSED  ] {} tests",
        "int scale(int item, int factor);\n",
    ),
}


def write_class(root: Path, exercise: Exercise, students: int) -> None:
    """Every student's program is different, and every third fails four tests."""
    (root / "scale").mkdir()
    settings = f"unit_tests: {exercise.test_file}\nfile_name: {exercise.file}\nscoring: per-test\n"
    (root / "scale/problem.yaml").write_text(settings)
    (root / "scale/solution").with_suffix(Path(exercise.file).suffix).write_text(exercise.solution)
    (root / "scale" / exercise.test_file).write_text(exercise.tests)
    if exercise.header:
        (root / "scale/include/cpp").mkdir(parents=True)
        (root / "scale/include/cpp/scale.h").write_text(exercise.header)
    for number in range(students):
        source = exercise.solution.replace("* factor", "* (factor % 16)") if number % 3 == 0 else exercise.solution
        for top in ("class", "plain"):
            (root / f"{top}/s{number}").mkdir(parents=True)
            (root / f"{top}/s{number}" / exercise.file).write_text(f"{exercise.comment}\n" * number + source)
        (root / f"plain/s{number}" / exercise.test_file).write_text(exercise.tests)
        if exercise.header:
            (root / f"plain/s{number}/scale.h").write_text(exercise.header)


def run_plainly(root: Path, exercise: Exercise) -> None:
    for folder in (root / "plain").iterdir():
        printed = exercise.run_plainly(folder).decode()
        if not any(exercise.passed.format(count) in printed for count in (16, 20)):
            sys.exit(f"the plain run failed:\n{printed}")


def seconds(action: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of CPU time."""
    started, cpu_before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    action()
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu_before


def main(tool: str, students: int = 0, rounds: int = _ROUNDS) -> None:
    times, exercise = [], EXERCISES[tool]
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as name:
            write_class(root := Path(name), exercise, students or exercise.students)
            grade = partial(judge, root, "grade", "scale", "class", "-j", 1, "--python", sys.executable)
            times.append((seconds(partial(run_plainly, root, exercise)), seconds(grade)))
    for index, kind in enumerate(("clock", "CPU")):
        plain, graded = (statistics.median(each[side][index] for each in times) for side in (0, 1))
        print(f"{kind:5}  {tool} {plain:5.2f} s  judge {graded:5.2f} s  judge/{tool} {graded / plain:.2f}")


if __name__ == "__main__":
    for each in sys.argv[1:2] or EXERCISES:
        main(each, *map(int, sys.argv[2:]))
