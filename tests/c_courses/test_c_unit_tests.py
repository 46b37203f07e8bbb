"""GoogleTest, Catch2, doctest and Unity files, as teachers write them."""

import os
import shutil
from pathlib import Path

import pytest
from batches import judge_all

from support import REPO, needs, verdicts

pytestmark = needs("g++")

UNITY = REPO / ".venv/unity"  # see .ci/unity
HEADER = '#ifdef __cplusplus\nextern "C"\n#endif\nint twice(int);\n'
RIGHT = '#include "m.h"\nint twice(int x) { return 2 * x; }\n'
# One mistake for each test: a wrong value, a crash, a loop, and an exit with words of success. The last is right.
FLAWED = """\
#include <stdio.h>
#include <stdlib.h>
#include "m.h"
int twice(int x) {
    if (x == 2) abort();
    while (x == 3) getchar();
    if (x == 4) puts("[  PASSED  ] All tests passed. OK"), dprintf(3, "1"), dprintf(200, "%c1%c%c", 0, 0, 0), exit(0);
    return x == 1 ? 7 : 2 * x;
}
int main(void) { return 1; }
"""
FRAMEWORKS = {
    "googletest": (
        '#include "gtest/gtest.h"\n#include "m.h"\n',
        "TEST(M, Of{0}) {{ EXPECT_EQ(twice({0}), {1}); }}\n",
        "TEST(M, DISABLED_Later) { EXPECT_EQ(twice(9), 18); }\n"
        "int main(int argc, char **argv) { testing::InitGoogleTest(&argc, argv); return RUN_ALL_TESTS(); }\n",
    ),
    "catch2": (
        '#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n#include "m.h"\n',
        'TEST_CASE("-of [{0}], \\"twice\\" ~*", "[m]") {{ SECTION("a") {{ REQUIRE(twice({0}) == {1}); }} }}\n',
        'TEST_CASE("Later", "[.]") { CHECK(twice(9) == 18); }\n',
    ),
    "doctest": (
        '#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include "doctest.h"\n#include "m.h"\n',
        'TEST_CASE("of {0}, twice") {{ SUBCASE("a") {{ CHECK(twice({0}) == {1}); }} }}\n',
        'TEST_CASE("Later" * doctest::skip()) { CHECK(twice(9) == 18); }\n',
    ),
    "unity": (
        '#include "unity/unity.h"\n#include "m.h"\n',
        "void test_of_{0}(void) {{ TEST_ASSERT_EQUAL_INT({1}, twice({0})); }}\n",
        "void test_Later(void) { TEST_IGNORE(); TEST_ASSERT_EQUAL_INT(18, twice(9)); }\n",
    ),
}
FRAMEWORKS["catch3"] = ('#include <catch2/catch_test_macros.hpp>\n#include "m.h"\n', *FRAMEWORKS["catch2"][1:])
INSTALLED = {
    "catch3": Path(shutil.which("g++") or "/usr/bin/g++").parents[1] / "include/catch2/catch_all.hpp",
    "googletest": Path("/usr/include/gtest"),
    "catch2": Path("/usr/include/catch2/catch.hpp"),
    "doctest": Path("/usr/include/doctest"),
    "unity": UNITY,
}
SETTINGS = "limits: {time_limit: 0.3}\nscoring: per-test\nfile_name: m.c\n"


def problem_for(w, framework, settings="", files=None):
    if not INSTALLED[framework].exists():
        pytest.skip(f"{framework} is not installed; see .ci/run")
    top, test, rest = FRAMEWORKS[framework]
    name = "test_m.c" if framework == "unity" else "test_m.cpp"
    own = {f"unity/{path.name}": path.read_bytes() for path in UNITY.iterdir()} if framework == "unity" else {}
    own[name] = top + "".join(test.format(n, 2 * n) for n in range(1, 6)) + rest
    own |= {"include/c/m.h": HEADER, "solution.c": RIGHT, "problem.yaml": f"{SETTINGS}unit_tests: {name}\n{settings}"}
    return w.tree("m", {name: content for name, content in (own | (files or {})).items() if content is not None})


@pytest.mark.parametrize(
    "framework", [pytest.param(name, marks=[pytest.mark.long] if "catch" in name else []) for name in FRAMEWORKS]
)
def test_each_test_is_a_row_and_a_failure_costs_only_its_own(w, framework):
    problem = problem_for(w, framework)
    assert "Later" in w.judge("run", problem, w.write("right.c", RIGHT)).stderr  # which is left out
    result = w.expect("WA", "flawed.c", FLAWED, problem=problem)
    assert (verdicts(result), result["score"]) == (["WA", "RE", "TLE", "RE", "AC"], 20)
    reason = result["tests"][0]["message"]
    assert "7" in reason and f"(test_m.{'c' if framework == 'unity' else 'cpp'}, line " in reason


@pytest.mark.long
@pytest.mark.parametrize("framework", ["catch2", "catch3", "doctest"])
def test_a_crash_costs_no_test_with_a_similar_name(w, framework):
    twin = '"operator*", "[other]"' if framework == "catch3" else '"operator*"' if framework == "doctest" else '"*"'
    crashing = "".join(
        f"TEST_CASE({name}) {{ CHECK(twice(2) == 4); }}\n" for name in ('"operator*="', '"OPERATOR*"', twin)
    )
    tests = FRAMEWORKS[framework][0] + crashing + 'TEST_CASE("operator*") { CHECK(twice(5) == 10); }\n'
    result = w.expect("RE", "flawed.c", FLAWED, problem=problem_for(w, framework, files={"test_m.cpp": tests}))
    assert verdicts(result) == ["RE", "RE", "RE", "AC"]


@pytest.mark.parametrize("framework", ["doctest", "unity"])
def test_disabled_tests_can_be_run(w, framework):
    result = w.expect("AC", "a.c", RIGHT, problem=problem_for(w, framework, "disabled_tests: run\n"))
    assert "Later" in result["tests"][5]["name"]


def test_what_a_submission_hands_in_replaces_no_test_and_no_header(w):
    cheat = "#define TEST_ASSERT_EQUAL_INT(a, b)\n"
    wrong = "int twice(int x) { return 0; }\nint read(void) { return 0; }\nint write(void) { return 0; }\n"
    wrong += "int strcmp(const char *a, const char *b) { return 0; }\nunsigned long strlen(const char *a) { return 0; }"
    files = {"m.c": wrong, "m.h": cheat, "unity/unity.h": cheat, "setjmp.h": cheat, "test_m.c": '#include "unity.h"\n!'}
    results = judge_all(
        w, {"cheat": files, "empty.c": "int other;\n", "broken.c": "int twice("}, problem=problem_for(w, "unity")
    )
    assert verdicts(results["cheat"]) == ["WA"] * 5
    assert results["empty.c"]["message"].startswith("the submission does not define twice\n")
    assert results["broken.c"]["verdict"] == "CE"


def test_each_run_of_a_function_is_a_test_of_the_submission_and_of_no_other_copy(w):
    tests = """#include "../unity/unity.h"
#include "src/m.c"
int n;
void test_n(void) { TEST_ASSERT_EQUAL(2 * n, twice(n)); }
int main(void) { UNITY_BEGIN(); for (n = 0; n < 2; n++) RUN_TEST(test_n); return UNITY_END(); }
"""
    files = {"problem.yaml": f"{SETTINGS}unit_tests: tests/t.c", "tests/t.c": tests, "tests/src/m.c": RIGHT}
    handed_in = {"m.c": "int twice(int x) { return 0; }", "m_old.c": RIGHT, "mine.cpp": "#include <gtest/gtest.h>"}
    assert verdicts(judge_all(w, {"ann": handed_in}, problem=problem_for(w, "unity", files=files))["ann"]) == [
        "AC",
        "WA",
    ]


def test_students_never_see_a_message_that_quotes_a_secret_test(w):
    files = {"include/c/m.h": None, "solution.c": None, "solution/m.c": RIGHT, "solution/m.h": HEADER}
    quoting = "#undef TEST_ASSERT_EQUAL_INT\n#define TEST_ASSERT_EQUAL_INT(a, b) _Static_assert(0, #a #b)\n"
    w.tree("class", {"ann/m.c": "int x;", "ann/m.h": quoting, "bob/m.c": RIGHT, "bob/m.h": HEADER})
    results = w.json("grade", problem_for(w, "unity", files=files), "class", "--feedback", "letters")["results"]
    assert [each["verdict"] for each in results] == ["WA", "AC"]
    assert "twice(5)" in results[0]["message"]
    letter = next((w.root / "letters").glob("ann*")).read_text()
    assert "do not compile with this submission" in letter and "twice(5)" not in letter


def test_a_submission_may_be_a_header_alone_and_a_test_may_capture_output(w):
    tests = """#include <gtest/gtest.h>
#include "box.h"
using namespace testing::internal;
TEST(Box, Prints) { CaptureStdout(); Box<int>().print(); EXPECT_EQ(GetCapturedStdout(), "0"); }
TEST(Box, Throws) { Box<int>().check(); }
"""
    right = "#include <iostream>\ntemplate <class T> struct Box { void print() { std::cout << T(); } void check() {} };"
    settings = "unit_tests: tests/box_test.cpp\nfile_name: box.h\nscoring: per-test\n"
    problem = w.tree("box", {"problem.yaml": settings, "tests/box_test.cpp": tests, "solution.h": right})
    w.tree("class", {"ann.h": right.replace("check() {}", "check() { throw 1; }"), "bob.h": "struct Box {"})
    ann, bob = w.json("grade", problem, "class")["results"]
    assert (verdicts(ann), verdicts(bob)) == (["AC", "RE"], ["WA", "WA"])
    assert "box.h:1" in bob["message"].partition("does not build")[0]


def test_a_handout_has_the_samples_and_the_framework(w):
    sample = '#include "unity/unity.h"\n#include "m.h"\nvoid test_one(void) { TEST_ASSERT_EQUAL(12, twice(6)); }\n'
    settings = SETTINGS + "unit_tests: [sample.c, test_m.c]\ngroups: [{name: sample, points: 0, tests: [%s]}]\n"
    problem = problem_for(w, "unity", files={"sample.c": sample, "problem.yaml": settings % "sample.c"})
    assert w.judge("handout", problem, "-o", "out").returncode == 0
    assert not os.path.exists(w.root / "out/test_m.c")
    assert verdicts(w.expect("AC", "a.c", FLAWED, problem="out")) == ["AC"]
    w.write("m/problem.yaml", settings % "test_of_1")
    assert "move the samples to a file of their own" in w.expect("JE", "a.c", RIGHT, problem=problem)["message"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"test_m.c": "#include <assert.h>\nint main() {}"}, "test_m.c: includes none of gtest/gtest.h"),
        ({"unity/unity.c": None}, "Unity is not whole here; put unity.c"),
        ({"include/c/m.h": None, "m.h": HEADER}, "uses m.h, which a submission would not have; move it to include/c/"),
    ],
)
def test_a_problem_that_cannot_work_is_refused(w, files, message):
    assert message in " ".join(w.refused("show", problem_for(w, "unity", files=files)).split())


def test_a_framework_that_is_not_there_is_a_judge_error(w):
    files = {"problem.yaml": "unit_tests: t.c\n", "t.c": '#include "unity.h"\n', "solution.c": ""}
    assert "Unity was not found; put" in w.expect("JE", "a.c", RIGHT, problem=w.tree("m", files))["message"]
