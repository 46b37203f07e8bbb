"""JUnit files as a problem's tests. Each JVM is costly, so there are few."""

import shutil
import subprocess

import pytest
import yaml

from judge.graders.unit.java_sources import missing_signatures, needed_files
from judge.languages.catalog import Catalog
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
    assert "expected:<1> but was:<2>" in letter and "31337" not in letter and "hidden" not in letter
    assert "the tests need method more() in Calc" in letter


MIXED_TESTS = """\
import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.runners.Parameterized;
@TestMethodOrder(MethodOrderer.MethodName.class)
public class CalcTest {
  @Test void a() { assert Calc.act("a") == 1; }
  @Test void b() { assert Calc.act("b") == 1; }
  @Disabled("later") @Test void c() { assert Calc.act("c") == 1; }
  @Test void d() { assert Calc.act("d") == 1; }
  @Test void e() { assert Math.abs(Calc.act("e")) == 1; }
  @Test void f() { assert Calc.act("f") == 1; }
  @org.junit.jupiter.api.condition.DisabledOnOs(org.junit.jupiter.api.condition.OS.LINUX) @Test void g() {}
  @org.junit.runner.RunWith(Parameterized.class)
  public static class Old {
    @Parameterized.Parameters(name = "{0}")
    public static List<Calc> cases() { return Arrays.asList(new Calc(), new Calc()); }
    @Parameterized.Parameter public Calc calc;
    @org.junit.Test public void each() { org.junit.Assert.assertEquals(1, Calc.act("old")); }
  }
}
"""
MIXED_SOLUTION = """\
public class Calc {
  static int act(String word) { return 1; }
  public String toString() { return "one"; }
}
"""
MIXED_SUBMISSION = """\
class Math { static int abs(int number) { return 1; } }
public class Calc {
  static int calls;
  static int act(String word) {
    if (System.setProperty("left", "") != null || new java.io.File("left").exists()) return 0;
    try {
      if (word.equals("a")) new java.io.File("left").createNewFile();
      while (word.equals("c")) {}
      if (word.equals("e")) return 5;
      if (word.equals("f")) {
        Class.forName("org.junit.jupiter.api.AssertionUtils").getDeclaredConstructor().setAccessible(true);
      }
    } catch (java.io.IOException | ReflectiveOperationException error) {
      return 0;
    }
    return ++calls;
  }
}
"""


@pytest.mark.long
def test_both_junits_in_one_file_and_each_fault_costs_one_test(w, quick_java):
    settings = "unit_tests: CalcTest.java\nscoring: per-test\ndisabled_tests: run\nlimits: {time_limit: 1}"
    folder = w.problem({}, settings, {"CalcTest.java": MIXED_TESTS, "solution.java": MIXED_SOLUTION})
    w.tree("mine", {"Calc.java": MIXED_SUBMISSION, "Demo.java": "import edu.Draw; class Demo {}"})
    report = w.json("run", folder, "mine", *quick_java, status=1)
    (result,), (warning,) = report["results"], report["warnings"]
    assert "skips them: CalcTest::g; `disabled_tests: run`" in warning
    assert verdicts(result) == ["AC", "AC", "AC", "AC", "TLE", "AC", "WA", "RE"]
    assert "InaccessibleObjectException" in result["tests"][-1]["message"]


def test_only_the_files_that_the_tests_lead_to_are_compiled():
    files = ("A.java", b"class A { B b; } // C"), ("B.java", b"enum B {}"), ("C.java", b"class C { A"), ("a.txt", b"")
    assert [name for name, _ in needed_files(files, ["A"])] == ["A.java", "B.java", "a.txt"]
    assert needed_files(files, ["Misnamed"]) == files


def test_missing_signatures_are_read_from_javacs_message(tmp_path):
    (tmp_path / "Calc.java").write_text(
        "class Calc<T> { void one(int a) {} void two(int a) {} void two(long a) {} "
        "private void own() {} void inner() {} }"
    )
    calls = 'c.none(31337); c.one("31337"); c.two("31337"); c.own(); Calc.inner(); new Calc<>(1); new Node(); other();'
    (tmp_path / "T.java").write_text(f"class T {{ void test(Calc<String> c) {{\n{calls}\n}} }}")
    message = subprocess.run(["javac", "T.java"], cwd=tmp_path, capture_output=True, text=True).stderr
    assert set(missing_signatures(message, ["Calc", "Node"]).removeprefix("the tests need ").split("; ")) == {
        "method none(int) in Calc",
        "other types in one(), as String cannot be converted to int",
        "method two(String) in Calc",
        "access to own() in Calc",
        "method inner() to be static",
        "another constructor in Calc",
        "class Node",
    }, message


def test_a_missing_or_damaged_jar_is_the_problems_fault(w, monkeypatch):
    monkeypatch.setattr(jars, "SYSTEM_FOLDER", w.root)
    result = w.expect("JE", "a.java", "class A {}", problem=EXAMPLE)
    assert result["message"].startswith("JUnit 5 was not found; install it (apt install junit5)")
    files = {"CalcTest.java": OLD_TESTS, "solution.java": "", "a.jar": "<html>"}
    folder = w.problem({}, "unit_tests: CalcTest.java\nlibraries: a.jar", files)
    assert "a.jar is damaged" in w.expect("JE", "a.java", "class A {}", problem=folder)["message"]
