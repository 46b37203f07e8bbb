"""Tests that expect an exit status or stderr, and forks that are refused or allowed."""

import pytest

from support import SUM_PY, needs

USAGE = {"testdata/sample/1.yaml": "exit_status: 1\n", "testdata/sample/1.err": "\ufeffusage: sum A B\r\n"}
RIGHT = "import sys; sys.exit('usage: sum A B')"


def usage_problem(w, files=USAGE):
    return w.tree("usage", {"problem.yaml": "name: U", "testdata/sample/1.in": "", "solution.py": RIGHT} | files)


@pytest.mark.parametrize(
    ("verdict", "source", "reason"),
    [
        ("AC", RIGHT, ""),
        ("WA", "import sys; print('usage: sum A B', file=sys.stderr)", "status 0, but 1 is expected"),
        ("WA", "import sys; print('usage: sum A B', file=sys.stderr); sys.exit(2)", "status 2, but 1 is expected"),
        ("WA", "import sys; sys.exit('oops')", "on stderr, "),
        ("WA", "import sys; sys.exit('oops' + ' ' * 9000 + 'usage: sum A B')", "far more on stderr"),
        ("WA", "import sys; print('hello'); sys.exit('usage: sum A B')", "hello"),
        ("WA", "import sys; sys.exit('fatal error: no file\\npanic: none\\na.lox:3: runtime error: x')", "on stderr, "),
        ("RE", "import sys; sys.argv[1]", "IndexError"),
        ("RE", "import os; os.abort()", "SIGABRT"),
    ],
)
def test_the_status_and_stderr_count_and_a_crash_is_no_status(w, verdict, source, reason):
    assert reason in w.expect(verdict, "a.py", source, problem=usage_problem(w))["message"]


def test_a_handout_expects_the_same_ending_and_an_export_is_refused(w):
    problem = usage_problem(w, USAGE | {"attachments/tool.py": "tool"})
    assert "usage: sum A B (sample/1)" in w.judge("show", problem).stdout
    assert w.judge("handout", problem, "-o", "out").returncode == 0
    assert (w.root / "out/attachments/tool.py").read_text() == "tool"
    w.expect("AC", "a.py", RIGHT, problem="out")
    w.expect("WA", "b.py", "import sys; sys.exit(1)", problem="out")
    assert "exit status or stderr" in w.judge("export", problem, "-o", "kattis").stderr


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"testdata/sample/1.yaml": "exit_status: 256"}, "exit_status"),
        ({"testdata/sample/1.err": "x" * 3000}, "1.err: larger than 2 KiB"),
        (USAGE | {"problem.yaml": "output_only: true"}, "cannot expect an exit status"),
    ],
)
def test_an_ending_that_cannot_be_checked_is_refused(w, files, message):
    shown = w.judge("show", usage_problem(w, files))
    assert shown.returncode == 2 and message in shown.stderr


@needs("gcc")
def test_a_refused_fork_is_named_in_a_wrong_answer(w):
    source = "#include <unistd.h>\nint main(void) { return fork() == 0; }"
    assert "tried to start another process" in w.expect("WA", "a.c", source)["message"]
    assert "process" not in w.expect("WA", "b.py", SUM_PY + "\nprint(1)")["message"]


def test_unit_tests_may_start_processes_and_so_may_what_they_test(w):
    tests = """\
import subprocess, total
def test_pool(): assert total.of([1, 2]) == 3
def test_script(): assert subprocess.check_output(['python3', 'total.py']) == b'3\\n'
"""
    right = """\
import multiprocessing
def of(numbers):
    with multiprocessing.Pool() as pool:
        return sum(pool.map(abs, numbers))
if __name__ == '__main__':
    print(3)
"""
    settings = (
        "unit_tests: test_total.py\nfile_name: total.py\nlimits: {processes: 4, time_limit: 1}\nscoring: per-test"
    )
    problem = w.tree("total", {"problem.yaml": settings, "test_total.py": tests, "solution.py": right})
    result = w.expect("TLE", "a.py", right.replace("print(3)", "while True: pass"), problem=problem)
    assert [(test["verdict"], test.get("unprotected", False)) for test in result["tests"]] == [
        ("AC", False),
        ("TLE", True),
    ]
