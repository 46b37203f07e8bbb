"""JUnit files as a problem's tests. Each JVM is costly, so there are few."""

import shutil
import subprocess

import pytest
import yaml

from judge.graders.unit.junit import needs_submission
from judge.languages.catalog import Catalog
from judge.model import problem
from judge.session import junit_jars as jars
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


@pytest.fixture(scope="module")
def quick_java(tmp_path_factory):
    """Flags for a Java that starts in half the time: javac's classes come from an archive, and none is verified."""
    folder, java = tmp_path_factory.mktemp("java"), Catalog().named("java")
    (folder / "A.java").write_text("class A {}")
    flags = [word for word in java.build if word.startswith("-J")]
    flags += ["-J-XX:+IgnoreUnrecognizedVMOptions"]  # Java 11 makes no such archive, and runs without it
    subprocess.run(["javac", *flags, "-J-XX:ArchiveClassesAtExit=javac.jsa", "A.java"], cwd=folder, check=True)
    quick = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote", "-XX:TieredStopAtLevel=1"]
    settings = {
        "build": [java.build[0], f"-J-XX:SharedArchiveFile={folder}/javac.jsa", *java.build[1:]],
        "run": [java.run[0], *quick, *java.run[1:]],
        "reads": [*java.reads, str(folder)],
    }
    (folder / "languages.yaml").write_text(yaml.safe_dump({"java": settings}))
    return "--languages", folder / "languages.yaml", "-j1"


def test_the_junit_5_example(w, quick_java):
    wrong = EXAMPLE / "submissions/wrong_answer/OnlyCounts.java"
    (result,) = w.json("run", EXAMPLE, wrong, *quick_java, status=1)["results"]
    assert {test["name"]: test["verdict"] for test in result["tests"]} == {
        "BracketsTest::nested": "AC",
        "BracketsTest::closedTooSoon": "WA",
    }
    assert (
        result["score"] == 50 and "expected: <false> but was: <true> (BracketsTest.java, line 13)" in result["message"]
    )


def test_junit_4_from_libraries_keeps_a_secret_test_out_of_what_students_see(w, quick_java):
    settings = "unit_tests: CalcTest.java\nlibraries: [junit4.jar, hamcrest.jar]\n"
    solution = "public class Calc { static int one() { return 1; } static int more() { return 31337; } }"
    files = {"CalcTest.java": OLD_TESTS, "solution.java": solution}
    folder = w.problem({}, settings + "groups: [{name: sample, points: 0, tests: [shown]}]", files)
    for name in ("junit4.jar", "hamcrest.jar"):
        shutil.copy(jars.SYSTEM_FOLDER / name, folder)
    cheat = "class Assert { static void assertEquals(int a, int b) {} }"
    w.write("class/ann.java", "public class Calc { static int one() { return 2; } }" + cheat)
    (result,) = w.json("grade", folder, "class", "--all-tests", "--feedback", "letters", *quick_java, status=0)[
        "results"
    ]
    assert verdicts(result) == ["WA", "WA"] and "cannot find symbol" in result["tests"][1]["message"]
    letter = (w.root / "letters/ann.txt").read_text()
    assert "expected:<1> but was:<2>" in letter and "31337" not in letter and "more" not in letter


@pytest.mark.parametrize(
    ("test", "given", "needed"),
    [
        ("Calc.one();", "", True),
        ("new Calc<>();", "", True),
        ("// see Calc", "", False),
        ("Calc.one(); class Calc {}", "", False),
        ("Calc.one();", "class Calc {}", False),
    ],
)
def test_an_empty_submission_is_tried_unless_it_could_not_compile(test, given, needed):
    file = problem.TestFile("T.java", "junit5", (("T.java", test.encode()),))
    rules = problem.Rules(file_names=("Calc.java",), included={"java": (("Given.java", given.encode()),)})
    assert needs_submission([file], rules) == needed


def test_a_missing_or_damaged_jar_is_the_problems_fault(w, monkeypatch):
    monkeypatch.setattr(jars, "SYSTEM_FOLDER", w.root)
    result = w.expect("JE", "a.java", "class A {}", problem=EXAMPLE)
    assert result["message"].startswith("JUnit 5 was not found; install it (apt install junit5)")
    files = {"CalcTest.java": OLD_TESTS, "solution.java": "", "a.jar": "<html>"}
    folder = w.problem({}, "unit_tests: CalcTest.java\nlibraries: a.jar", files)
    assert "a.jar is damaged" in w.expect("JE", "a.java", "class A {}", problem=folder)["message"]
