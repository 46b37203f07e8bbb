import pytest

from support import SETTINGS, SUM_PY, needs, numbered_tests, sum_c, verdicts

PER_TEST = SETTINGS + "scoring: per-test\n"


def test_each_verdict_has_its_reason(w):
    cases = {
        "right.py": (SUM_PY, "AC", ""),
        "spaced.py": (r"print('\r\n', sum(map(int, input().split())), end=' \t\r\n\r\n')", "AC", ""),
        "chatty.py": ("import sys; sys.stderr.write('x' * 5_000_000)\n" + SUM_PY, "AC", ""),
        "wrong.py": ("print(7)", "WA", "expected 3, got 7"),
        "silent.py": ("pass", "WA", "got the end of the output"),
        "extra.py": (SUM_PY + "print(0)", "WA", "expected the end of the output"),
        "binary.py": (r"import os; os.write(1, b'\xff\xfe3')", "WA", "expected 3"),
        "exits.py": (SUM_PY + "raise SystemExit(4)", "RE", "status 4"),
        "raises.py": ("1 / 0", "RE", "ZeroDivisionError"),
        "floods.py": ("for _ in range(200): print('9' * 100_000)", "OLE", "8 MiB"),
        "typo.py": ("def f(:\n", "CE", "SyntaxError"),
    }
    sources = [w.write(name, source) for name, (source, _, _) in cases.items()]
    report = w.json("run", w.problem(), *sources, status=1)
    assert [result["submission"] for result in report["results"]] == list(cases)
    for result in report["results"]:
        _, verdict, reason = cases[result["submission"]]
        assert (result["verdict"], result["score"]) == (verdict, 100 if verdict == "AC" else 0), result
        assert reason in result["message"]


def test_the_message_says_which_clock_stopped_it(w):
    assert "CPU time limit" in w.expect("TLE", "a.py", "while True: pass", "--time-limit", "300ms")["message"]
    assert "wall clock" in w.expect("TLE", "a.py", "import time; time.sleep(60)", "--time-limit", 0.5)["message"]


@pytest.mark.parametrize("jobs", [1, 4])
def test_the_first_failure_in_test_order_decides(w, jobs):
    problem = w.problem(numbered_tests(11))
    source = (
        "import time\nn = int(input().split()[0])\nif n == 2: time.sleep(0.3); print(0)\nelse: print(1 // (n == 1))"
    )
    assert verdicts(w.expect("WA", "a.py", source, "-j", jobs, problem=problem)) == ["AC", "WA", *["SKIPPED"] * 9]
    everything = w.expect("WA", "a.py", source, "-j", jobs, "--all-tests", problem=problem)
    assert verdicts(everything) == ["AC", "WA", *["RE"] * 9]


def test_a_judge_error_on_a_test_that_does_not_count_changes_nothing(w):
    checker = "def check(given, output, answer):\n    output.token()\n    return 0 if given.int() == 1 else 1 / 0\n"
    problem = w.problem(files={"checker.py": checker})
    assert verdicts(w.expect("WA", "a.py", SUM_PY, "--all-tests", problem=problem)) == ["WA", "JE"]
    w.write("sum/problem.yaml", PER_TEST)
    assert w.expect("JE", "a.py", SUM_PY, problem=problem)["score"] is None


def test_samples_come_first_and_carry_no_points(w):
    tests = {"a/10": ("10 0", "10"), "a/2": ("2 0", "2"), "a/3": ("3 0", "3"), "sample/9": ("9 0", "9")}
    problem = w.problem(tests, PER_TEST)
    result = w.expect("WA", "a.py", "print(2)", problem=problem)
    assert [test["name"] for test in result["tests"]] == ["sample/9", "a/2", "a/3", "a/10"]
    assert result["score"] == pytest.approx(100 / 3)
    assert w.expect("AC", "a.py", SUM_PY, problem=problem)["score"] == 100


@pytest.mark.parametrize(("settings", "score"), [(SETTINGS, 0), (PER_TEST, 25)])
def test_a_share_counts_only_when_scoring_is_per_test(w, settings, score):
    checker = "def check(given, output, answer):\n    output.token()\n    return 0.25\n"
    problem = w.problem(settings=settings, files={"checker.py": checker})
    assert w.expect("PA", "a.py", SUM_PY, problem=problem)["score"] == score


@needs("gcc")
def test_a_build_is_kept_by_content_and_mended_if_damaged(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    w.expect("AC", "a.c", sum_c())
    (program,) = (w.root / "cache").rglob("program")
    built = program.stat().st_mtime_ns
    assert w.json("run", "sum", w.write("other name.c", sum_c()))["runs"] == {"executed": 2, "reused": 0}
    assert [path.stat().st_mtime_ns for path in (w.root / "cache").rglob("program")] == [built]
    program.chmod(0o755)
    program.write_bytes(program.read_bytes()[:5000])
    w.expect("AC", "a.c", sum_c())
    w.expect("WA", "a.c", sum_c("a++;"))


@needs("gcc")
def test_a_file_that_another_includes_is_not_compiled_twice(w):
    w.tree("mine", {"add.c": "long add(long a, long b) { return a + b; }", "one.c": "long one = 1;"})
    w.write("mine/main.c", sum_c("a *= one;", '#include "add.c"\n/*\n#include "one.c"\n*/ extern long one;'))
    w.json("run", w.problem(), "mine", status=0)
