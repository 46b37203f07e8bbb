"""JUnit files as a problem's tests. Each JVM is costly, so there are few."""

import shutil

import pytest

from judge.problems.unit import jars
from support import REPO, needs, verdicts

pytestmark = [
    needs("javac"),
    pytest.mark.skipif(
        not all((jars.SYSTEM_FOLDER / name).exists() for name in ("junit4.jar", "junit-jupiter-api.jar")),
        reason="JUnit 4 and 5 are not installed",
    ),
]
EXAMPLE = REPO / "examples/brackets"
OLD_TESTS = """\
import org.junit.*;
public class CalcTest {
  @Test public void shown() { Assert.assertEquals(1, Calc.one()); }
  @Test public void hidden() { Assert.assertEquals(31337, Calc.more()); }
}
"""


def test_the_junit_5_example(w):
    (result,) = w.json("run", EXAMPLE, EXAMPLE / "submissions/wrong_answer/OnlyCounts.java", status=1)["results"]
    assert {test["name"]: test["verdict"] for test in result["tests"]} == {
        "BracketsTest::nested": "AC",
        "BracketsTest::closedTooSoon": "WA",
    }
    assert (
        result["score"] == 50 and "expected: <false> but was: <true> (BracketsTest.java, line 13)" in result["message"]
    )


def test_junit_4_from_libraries_keeps_a_secret_test_out_of_what_students_see(w):
    settings = "unit_tests: CalcTest.java\nlibraries: [junit4.jar, hamcrest.jar]\n"
    solution = "public class Calc { static int one() { return 1; } static int more() { return 31337; } }"
    files = {"CalcTest.java": OLD_TESTS, "solution.java": solution}
    folder = w.problem({}, settings + "groups: [{name: sample, points: 0, tests: [shown]}]", files)
    for name in ("junit4.jar", "hamcrest.jar"):
        shutil.copy(jars.SYSTEM_FOLDER / name, folder)
    cheat = "class Assert { static void assertEquals(int a, int b) {} }"
    w.write("class/ann.java", "public class Calc { static int one() { return 2; } }" + cheat)
    (result,) = w.json("grade", folder, "class", "--all-tests", "--feedback", "letters", status=0)["results"]
    assert verdicts(result) == ["WA", "WA"] and "cannot find symbol" in result["tests"][1]["message"]
    letter = (w.root / "letters/ann.txt").read_text()
    assert "expected:<1> but was:<2>" in letter and "31337" not in letter and "more" not in letter


def test_a_missing_or_damaged_jar_is_the_problems_fault(w, monkeypatch):
    monkeypatch.setattr(jars, "SYSTEM_FOLDER", w.root)
    result = w.expect("JE", "a.java", "class A {}", problem=EXAMPLE)
    assert result["message"].startswith("JUnit 5 was not found; install it (apt install junit5)")
    files = {"CalcTest.java": OLD_TESTS, "solution.java": "", "a.jar": "<html>"}
    folder = w.problem({}, "unit_tests: CalcTest.java\nlibraries: a.jar", files)
    assert "a.jar is damaged" in w.expect("JE", "a.java", "class A {}", problem=folder)["message"]
