import pytest

from judge.graders import hosting
from support import SETTINGS, SUM_CHECKER, SUM_PY, numbered_tests


def checker(body):
    return f"import os, sys\ndef check(given, output, answer):\n    output.token()\n    {body}\n"


def test_a_rejection_gives_its_reason(w):
    problem = w.problem(files={"checker.py": SUM_CHECKER})
    sources = [w.write(f"{n}.py", code) for n, code in enumerate([SUM_PY, "print(7)", "print('x')", "print(3, 3)"])]
    right, wrong, word, extra = w.json("run", problem, *sources)["results"]
    assert [each["verdict"] for each in (right, wrong, word, extra)] == ["AC", "WA", "WA", "WA"]
    assert wrong["message"] == "7 is not 1 + 2"
    assert "expected an integer, got x" in word["message"]
    assert "expected the end of the output" in extra["message"]


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (checker("1 / 0"), "ZeroDivisionError: division by zero (checker.py, line 4)"),
        (checker("given.ints(3)"), "got the end of the input"),
        (checker("return 1.5"), "returned 1.5"),
        (checker("sys.exit(0)"), "called exit(0)"),
        (checker("os._exit(0)"), "exited instead of returning"),
        (checker("os.abort()"), "SIGABRT"),
        (checker("import signal; signal.raise_signal(signal.SIGPROF)"), "no result within 10 s"),  # as its timer does
        ("def check(:\n", "SyntaxError"),
        ("import absent\n", "No module named 'absent'"),
        ("x = 1\n", "defines no function `check`"),
    ],
)
def test_a_broken_checker_is_a_judge_error(w, source, reason):
    result = w.expect("JE", "a.py", SUM_PY, "-j", 1, problem=w.problem(files={"checker.py": source}))
    assert reason in result["message"]


def test_a_checker_that_never_returns_is_stopped(w, monkeypatch):
    monkeypatch.setattr(hosting, "CHECK_TIME_S", 0.5)
    result = w.expect("JE", "a.py", SUM_PY, problem=w.problem(files={"checker.py": checker("while True: pass")}))
    assert "no result within 0.5 s" in result["message"]


def test_quoting_a_huge_number_is_no_crash(w):
    w.expect("WA", "a.py", "print('9' * 5000)", problem=w.problem(files={"checker.py": SUM_CHECKER}))


def test_it_starts_afresh_after_failing(w):
    source = "import os\ndef check(given, output, answer):\n    if output.int() == 7: os._exit(1)\n"
    report = w.json(
        "run", w.problem(files={"checker.py": source}), w.write("a.py", "print(7)"), w.write("b.py", SUM_PY), "-j", 1
    )
    assert [result["verdict"] for result in report["results"]] == ["JE", "AC"]


@pytest.mark.parametrize(
    "remember",
    ["assert token not in seen; seen.add(token)", "assert not os.path.exists(token); open(token, 'w').close()"],
)
def test_nothing_reaches_the_next_submission(w, remember):
    source = f"import os\nseen = set()\ndef check(given, output, answer):\n    token = output.token()\n    {remember}\n"
    sources = [w.write("a.py", SUM_PY), w.write("b.py", SUM_PY + "print()")]
    w.json("run", w.problem(files={"checker.py": source}), *sources, "-j", 1, status=0)


def test_one_process_checks_all_of_a_submission(w):
    source = (
        "calls = []\ndef check(given, output, answer):\n    calls.append(output.int())\n    return len(calls) / 4\n"
    )
    problem = w.problem(numbered_tests(4), SETTINGS + "scoring: per-test\n", {"checker.py": source})
    assert w.expect("PA", "a.py", SUM_PY, "-j", 1, problem=problem)["score"] == 62.5


def test_it_may_print_and_use_the_files_beside_it(w):
    source = "import rules.sums\nfrom helper import OFFSET\n" + checker(
        "print('noise'); assert rules.sums.OK and OFFSET == int(open('offset.txt').read())"
    )
    files = {"checker.py": source, "helper.py": "OFFSET = 1", "rules/sums.py": "OK = True", "offset.txt": "1"}
    problem = w.problem(files=files)
    w.expect("AC", "a.py", SUM_PY, problem=problem)
    w.write("sum/helper.py", "OFFSET = 2")
    w.expect("JE", "a.py", SUM_PY, problem=problem)


def test_check_needs_an_answer_only_if_the_checker_reads_it(w):
    files = w.write("in", "1 2"), w.write("out", "3")
    assert w.json("check", w.problem(files={"checker.py": SUM_CHECKER}), *files, status=0)["verdict"] == "AC"
    assert "ANSWER" in w.refused("check", w.problem(files={"checker.py": checker("answer.int()")}), *files)
    plain = w.problem(name="plain")
    assert "ANSWER" in w.refused("check", plain, *files)
    assert w.judge("check", plain, *files, w.write("ans", "4")).stdout.startswith("WA  line 1, token 1: expected 4")
    assert "absent" in w.refused("check", plain, "absent", "out", "ans")
