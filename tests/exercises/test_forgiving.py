"""Comparisons that overlook wording, and the hints of those that do not."""

import pytest

from checkers.forgiving import comparison
from checkers.outcome import apply_check
from judge.graders.checking import near_miss
from support import SETTINGS


def accepts(name, output, answer, **options):
    return apply_check(comparison(name, options), b"", output, answer).share == 1


@pytest.mark.parametrize(
    ("name", "options", "output", "answer", "accepted"),
    [
        ("numbers", {}, "The sum is 3.0.", "3", True),
        ("numbers", {}, "x=-3, y=.5", "-3 0.50", True),
        ("numbers", {}, "pages 3-5 ---7 No.2", "3 5 7 2", True),
        ("numbers", {}, "3", "-3", False),
        ("numbers", {}, "3 7", "3", False),
        ("numbers", {}, "none", "3", False),
        ("numbers", {}, "10000000000000000001", "10000000000000000000", False),
        ("numbers", {"tolerance": 0.01}, "about 3.14", "3.14159", True),
        ("numbers", {"tolerance": 0.01}, "1e999999999", "3", False),
        ("tokens", {"ignore_case": True}, "ÉTÉ  Straße", "été STRASSE", True),
        ("exact", {"ignore_case": True}, "A b", "a  b", False),
        ("floats", {"ignore_case": True, "tolerance": 0.1}, "X 1.05", "x 1", True),
        ("regex", {}, "Hello, Ann! \n\n", "Hello, \\w+!\n", True),
        ("regex", {}, "12", "1|2", False),
        ("regex", {"ignore_case": True}, "YES", "yes", True),
    ],
)
def test_what_each_comparison_accepts(name, options, output, answer, accepted):
    assert accepts(name, output.encode(), answer.encode(), **options) == accepted


@pytest.mark.parametrize(
    ("output", "answer", "hint"),
    [
        ("YES", "Yes", "only upper and lower case differ"),
        ("a=1", "a = 1", "only the spacing differs"),
        ("A=1", "a = 1", "only case and spacing differ"),
        ("Number 1: Next? 3\n", "3\n", "only a prompt or a label differs"),
        ("Your age:\n3\n", "Age: 3\n", "only a prompt or a label differs"),
        ("Number: 4", "3", ""),
        ("at 11:30", "at 12:30", ""),
        ("Ready?", "Done?", ""),
    ],
)
def test_a_near_miss_is_named(output, answer, hint):
    assert near_miss(output.encode(), answer.encode(), lambda *texts: accepts("tokens", *texts)).lstrip("; ") == hint


def test_a_prompt_is_named_or_ignored(w):
    source = "print(sum(map(int, input('Two numbers: ').split())))"
    assert w.expect("WA", "a.py", source)["message"].endswith("; only a prompt or a label differs")
    w.expect("AC", "a.py", source, problem=w.problem(settings=SETTINGS + "prompts: ignore"))


def test_a_broken_or_slow_pattern_is_the_problems_fault(w, monkeypatch):
    monkeypatch.setattr("judge.graders.hosting.CHECK_TIME_S", 0.5)
    tests = {"1": ("1", "a+"), "2": ("2", "b"), "3": ("3", "("), "4": ("4", "(a+)+b")}
    result = w.run("a.py", "print('a' * 40)", "--all-tests", problem=w.problem(tests, SETTINGS + "checker: regex"))
    assert [test["verdict"] for test in result["tests"]] == ["AC", "WA", "JE", "JE"]
    assert "not a regular expression" in result["tests"][2]["message"]
    assert result["tests"][3]["message"] == "the regex comparison gave no result within 0.5 s"


def test_the_audit_does_not_call_forgiving_a_flaw(w):
    for checker in ("numbers", "{name: tokens, ignore_case: true}"):
        folder = w.problem({"1": ("", "Yes 3\n")}, f"{SETTINGS}checker: {checker}")
        assert w.judge("audit", folder).returncode == 0


def test_tolerance_for_a_bare_folder(w):
    folder = w.tree("bare", {"1.in": "", "1.out": "0.3333"})
    w.expect("AC", "a.py", "print(1 / 3)", "--tolerance", "1e-3", problem=folder)
    w.expect("WA", "a.py", "print(1 / 3)", "--tolerance", "1e-6", problem=folder)
    assert "0 or more" in w.refused("run", folder, "a.py", "--tolerance", "nan")
