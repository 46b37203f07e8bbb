"""`compile_flags` and `make`."""

import pytest
from batches import expect_all, one_test

from support import SUM_PY, needs, sum_c

pytestmark = [needs("gcc"), needs("make")]

MAKEFILE = "all: sum helper\nsum: main.o\n\tgcc -o sum main.o\n"
OWN_MEMSET = "void *memset(void *p, int c, size_t n) { for (char *q = p; n--;) *q++ = c; return p; }"
PROJECT = {"Makefile": MAKEFILE, "main.c": sum_c(), "helper.c": "int main(void) { return 3; }\n"}


def test_flags_apply_as_they_would_in_the_course(w):
    only_when_optimised = sum_c('char name[4]; strncpy(name, getenv("HOME"), 4); a += !name[0];', "#include <string.h>")
    cases = {
        "right.c": ("AC", sum_c("b += ZERO;")),
        "unused.c": ("CE: unused", sum_c("int unused;")),
        "undeclared.c": ("CE: implicit", sum_c("a += isspace(0);")),
        "truncates.c": ("AC", only_when_optimised),
        "own_memset.c": ("AC", sum_c("memset(&a, 0, b - 2);", OWN_MEMSET)),
        "other.py": ("AC", SUM_PY),
    }
    expect_all(w, cases, problem=one_test(w, "compile_flags: {c: -Wall -Werror -DZERO=0}\n"))


def test_a_misspelt_flag_is_the_problems_fault(w):
    problem = one_test(w, "compile_flags: {c: [-Wal]}\n")
    expect_all(w, {"a.c": ("JE: `compile_flags`", sum_c())}, problem=problem)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("compile_flags: {c++: [-Wall]}", "unknown language 'c++'"),
        ("compile_flags: {python: [-O]}", "Python is not compiled"),
        ("compile_flags: {c: '-D\"x'}", "no closing quotation"),
        ("make: ../sum", "make"),
        ("make: sum\nlanguages: [python]", "`make` is for C and C++"),
        ("  processes: 257", "256"),
    ],
)
def test_a_wrong_setting_is_refused(w, setting, message):
    assert message in w.refused("show", one_test(w, f"{setting}\n"))


def test_a_submission_is_built_by_its_own_makefile(w):
    answer = w.root / "sum/testdata/1.ans"
    tool = "sum: main.c\n\tgcc -o tool helper.c\n\t./tool || gcc -o sum main.c\n"
    cases = {
        "plain": ("AC", PROJECT),
        "nested": ("AC", {f"hw1/{name}": content for name, content in PROJECT.items()}),
        "windows": (
            "AC",
            {"makefile.txt": "\ufeff" + MAKEFILE.replace("\n", "\r\n")}
            | {name: PROJECT[name] for name in ("main.c", "helper.c")},
        ),
        "runs_helper": ("AC", PROJECT | {"main.c": sum_c('b = 0, a = system("./helper") >> 8;')}),
        "builds_a_tool": ("AC", PROJECT | {"Makefile": tool}),
        "links": ("AC", PROJECT | {"Makefile": "sum: main.c\n\tgcc -o obj/a main.c\n\tln -s obj/a sum\n"}),
        "in_build": ("AC", {"build/Makefile": "sum:\n\tgcc -o sum ../src/a.c\n", "src/a.c": sum_c(), "run.py": ""}),
        "fails_later": ("AC", PROJECT | {"Makefile": "all: clean sum\nclean:\n\trm sum\nsum:\n\tgcc -o sum main.c\n"}),
        "sanitized": ("AC", PROJECT | {"Makefile": "sum:\n\tgcc -fsanitize=address -o sum main.c\n"}),
        "unlinked": ("CE: not a linked program", PROJECT | {"Makefile": "sum:\n\tgcc -c -o sum main.c\n"}),
        "stale": ("CE: error", PROJECT | {"main.c": "!", "sum": "#!/bin/sh\necho 3\n"}),
        "no_makefile.c": ("CE: there is no Makefile", sum_c()),
        "other_name": ("CE: no file called sum", PROJECT | {"Makefile": "all sum:\n\tgcc main.c\n"}),
        "peeks": ("CE: Permission denied", PROJECT | {"Makefile": f"sum:\n\tcat {answer}\n"}),
        "forks": ("CE: more than 128", PROJECT | {"Makefile": "sum:\n\tfor n in `seq 140`; do sleep 9 & done\n"}),
    }
    expect_all(w, cases, problem=one_test(w, "  processes: 4\nmake: sum\n"))


def test_a_provided_makefile_wins_and_flags_reach_its_compiler(w):
    settings = "make: sum\ncompile_flags: {c: [-DZERO=0, -lm]}\n"
    problem = one_test(w, settings, files={"Makefile": "sum: main.o\n\t/usr/bin/gcc -o sum main.o\n"})
    source = sum_c("b += ZERO * cbrt(a);", "#include <math.h>")
    cases = {"a.c": ("AC", source), "own": ("AC", {"main.c": source, "GNUmakefile": "sum:\n\tfalse\n"})}
    expect_all(w, cases, problem=problem)
    w.write("sum/testdata/sample/1.in", "1 2\n"), w.write("sum/testdata/sample/1.ans", "3\n")
    assert w.judge("handout", problem, "-o", "out").returncode == 0
    expect_all(w, {"a.c": ("AC", source)}, problem="out")
    w.write("sum/Makefile", "sum: main.c\n    gcc -o sum main.c\n")
    expect_all(w, {"a.c": ("JE: the problem's Makefile", source)}, problem=problem)


@pytest.mark.parametrize(
    "files",
    [
        {"ann/Makefile": "sum:\n\tgcc -o sum src/main.c\n", "ann/src/main.c": sum_c(), "ann/src/demo.c": sum_c()},
        {f"ann/{name}": content for name, content in PROJECT.items()} | {"ann/sum": b"\0" * (3 << 20)},
        {
            "leeann_123_901_Makefile-1": MAKEFILE,
            "leeann_123_902_main-2.c": sum_c(),
            "leeann_123_903_helper.c": PROJECT["helper.c"],
        },
        {f"ann/{name}": content for name, content in (PROJECT | {"main (1).c": "!", "tests.py": ""}).items()},
    ],
    ids=["subfolder", "old program", "Canvas", "old copy"],
)
def test_grade_keeps_a_project_whole(w, files):
    results = w.json("grade", one_test(w, "make: sum\n"), w.tree("class", files))["results"]
    assert [each["verdict"] for each in results] == ["AC"], results
