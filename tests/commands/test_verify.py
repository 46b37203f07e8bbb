import json
import shutil

import pytest

from support import REPO, SUM_PY, needs

VALIDATOR = "def validate(given):\n    given.row(2, 0, 20)\n"
SCRIPT_VALIDATOR = "import sys\nif max(map(int, input().split())) > 20: sys.exit('22 is too large')\n"


def test_the_bundled_problems_verify(w):
    report = w.json("verify", status=0)
    assert report["findings"] == []
    assert {result["problem"] for result in report["results"]} == {"and-array", "deathstar", "restoring-table"}
    assert {result["verdict"] for result in report["results"]} == {"AC", "WA", "TLE", "RE"}
    if shutil.which("g++"):
        assert len(report["results"]) == len(list(REPO.glob("problems/*/submissions/*/*.[cp]*"))) + 3


def test_each_submission_is_held_to_its_folder(w):
    files = {"solution.py": SUM_PY, "submissions/accepted/a.py": "print(3)", "submissions/wrong_answer/b.py": SUM_PY}
    problem = w.problem(files=files | {"submissions/run_time_error/c.py": "1 / 0"})
    findings = w.json("verify", problem, "-j", 3, status=1)["findings"]
    assert [finding["message"] for finding in findings] == [
        "accepted/a.py: expected AC, got WA on 2: line 1, token 1: expected 42, got 3",
        "wrong_answer/b.py: expected WA, got AC",
    ]
    shown = w.judge("verify", "sum").stdout
    assert "judge run sum sum/submissions/accepted/a.py --test 2" in shown
    assert "Failed: 2 findings" in shown


@pytest.mark.parametrize("validator", [VALIDATOR, SCRIPT_VALIDATOR])
def test_an_illegal_input_is_a_finding(w, validator):
    (finding,) = w.json("verify", w.problem(files={"validator.py": validator}), status=1)["findings"]
    assert (finding["kind"], finding["input"]) == ("invalid-input", "20 22")
    assert finding["message"].startswith("2: ")
    assert "22" in finding["message"]


def test_a_broken_checker_is_a_judge_error(w):
    w.json("verify", w.problem(files={"solution.py": SUM_PY, "checker.py": "def check(*_): 1 / 0"}), status=3)


def test_a_mistyped_folder_is_refused(w):
    assert "did you mean 'accepted'?" in w.refused("verify", w.problem(files={"submissions/acepted/a.py": SUM_PY}))


@needs("g++")
def test_a_language_that_is_not_installed_is_skipped_with_a_note(w):
    problem = w.problem(files={"submissions/accepted/a.cpp": "", "submissions/accepted/b.py": SUM_PY})
    w.env["PATH"] = str(w.temporary)
    done = w.judge("verify", problem, "--json")
    assert done.returncode == 0
    assert [result["submission"] for result in json.loads(done.stdout)["results"]] == ["accepted/b.py"]
    assert "skipped accepted/a.cpp: C++ needs g++" in done.stderr


@pytest.mark.parametrize(
    ("checker", "tests", "warning"),
    [
        ("tokens", {"1": ("grün".encode("cp1252"), "ja")}, "not UTF-8: the input of 1;"),
        ("tokens", {"1": ("grün".encode("utf-16"), "ja".encode("utf-16-le"))}, "not UTF-8: the answer of 1;"),
        ("tokens", {"1": ("1\r2\r", "3\r\n")}, "carriage return alone in the input of 1;"),
        ("floats", {"1": ("1", "Case 1: 1000000007"), "2": ("2", "-3")}, "float tolerance"),
        ("floats", {"1": ("1", "1000000007"), "2": ("2", "0.5")}, None),
        ("floats", {"1": ("grün", "none")}, None),
        ("{name: floats, tolerance: 0}", {"1": ("1", "3")}, None),
    ],
)
def test_warnings_about_the_tests(w, checker, tests, warning):
    warnings = w.json("verify", w.problem(tests, f"checker: {checker}"), status=0)["warnings"]
    assert [warning in each for each in warnings] == [True] * bool(warning)
