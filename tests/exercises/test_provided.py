"""Provided files, arguments, handouts, --watch and --debug."""

import json
import signal

import pytest

from judge.languages.catalog import Catalog
from judge.languages.file_names import with_names
from judge.model.problem import Source
from support import REPO, SETTINGS, SUM_CHECKER, SUM_PY, needs, sum_c, wait_until

EXAMPLES = REPO / "examples"


@needs("g++")
def test_the_examples_verify(w):
    names = ("stack", "gcd", "word-count", "average")
    assert len(w.json("verify", *(EXAMPLES / name for name in names), "-j1", status=0)["results"]) == 10


@pytest.mark.parametrize(
    ("given", "wanted", "named"),
    [
        ("hw 3.py", "stack.py", "stack.py"),
        ("a.py", "stack.cpp", "stack.py"),
        ("Stack (1).py,main.py", "stack.py", "main.py,stack.py"),
        ("mine.py,test_mine.py,words.txt", "stack.py", "stack.py,test_mine.py,words.txt"),
        ("a.py,b.py", "stack.py", "a.py,b.py"),
        ("Queue-2.py,stack.py", "stack.py,queue.py", "queue.py,stack.py"),
        ("stack.py", "queue.py,stack.py", "stack.py"),
        ("notes.md,src/Stack.py,src/node.py,src/notes.md", "stack.py", "node.py,notes.md,src/notes.md,stack.py"),
    ],
)
def test_files_are_named_as_the_problem_asks(given, wanted, named):
    source = Source("", tuple((name, b"") for name in given.split(",")))
    files = with_names(source, Catalog().named("python"), wanted.split(",")).files
    assert ",".join(name for name, _ in files) == named


def test_a_provided_grader_is_run_whatever_the_submission_says_but_not_in_a_kattis_package(w):
    source = "# called from grader.py\nfrom math import gcd\n"
    w.expect("AC", "a.py", source, "--test", "sample/1", problem=EXAMPLES / "gcd")
    files = {"data/secret/1.in": "1 2", "data/secret/1.ans": "3", "include/python3/grader.py": ""}
    w.expect("AC", "a.py", SUM_PY, problem=w.tree("kattis", files | {"problem.yaml": "name: Sum"}))


def test_arguments_are_passed_as_written_and_data_files_open_by_name(w):
    files = {
        "testdata/sample/1.yaml": "args: [007, no, 1.10, 'a b']",
        "testdata/sample/1.files/old.in": "test",
        "include/default/given.txt": "given",
    }
    folder = w.problem({"sample/1": ("", "007 no 1.10 a b test given own")}, files=files)
    code = "import sys\nprint(*sys.argv[1:], *(open(name).read() for name in ('old.in', 'given.txt', 'own.txt')))"
    w.tree("mine", {"main.py": code, "own.txt": "own", "old.in": "stale", "given.txt": "stale"})
    assert w.judge("handout", folder, "-o", "out").returncode == 0
    w.json("run", "out", "mine", status=0)
    shown = w.judge("show", folder).stdout
    assert all(each in shown for each in ("given.txt (default)", "007 no 1.10 'a b' (sample/1)", "old.in (sample/1)"))
    assert "a test's arguments" in w.refused("export", folder, "-o", "kattis")


def test_misplaced_files_are_named(w):
    folder = w.problem(files={"include/add.h": "", "include/c++/a.h": "", "testdata/3.yaml": ""})
    w.write("sum/testdata/2.yaml", "description: large")
    (folder / "include/default").mkdir()
    warnings = " ".join(w.json("run", folder, w.write("a.py", SUM_PY), status=0)["warnings"])
    assert all(name in warnings for name in ("include/add.h", "include/c++", "testdata/3.yaml", "2.yaml: it has no"))
    w.write("sum/testdata/3.files/a", "")
    assert "3.files: belongs to no test" in w.refused("show", folder)
    assert "did you mean 'python'" in w.refused("show", w.problem(settings="languages: [pyton]", name="other"))


def test_a_handout_of_several_problems_needs_consent_for_a_checker(w):
    tests = {"sample/1": ("1 2\n", None), "secret/1": ("31337 0\n", None)}
    w.problem(tests, SETTINGS + "# 31337", {"solution.py": SUM_PY, "checker.py": SUM_CHECKER}, "set/a")
    w.problem(
        tests, files={"solution.py": SUM_PY, "statement.md": "![](a.png)", "a.png": "", "b.png": ""}, name="set/b"
    )
    assert "checker.py may give the answer away" in w.refused("handout", "set", "-o", "out")
    written = w.json("handout", "set", "-o", "out", "--with-checker", status=0)["files"]
    assert [name for name in written if "sample" not in name] == [
        *("a/checker.py", "a/problem.yaml"),
        *("b/a.png", "b/problem.yaml", "b/statement.md"),
    ]
    assert not any(b"31337" in (w.root / "out" / name).read_bytes() for name in written)
    assert w.expect("WA", "a.py", "print(4)", problem="out/a")["message"] == "4 is not 1 + 2"
    assert "is not an empty folder" in w.refused("handout", "set/b", "-o", "out")
    w.write("set/a/checker.py", "import solution\n" + SUM_CHECKER)
    assert "needs solution.py, the reference solver" in w.refused("handout", "set/a", "-o", "new", "--with-checker")
    assert "has no sample test" in w.refused("handout", w.problem(), "-o", "new")


def test_watch_judges_again_on_each_save(w):
    source, printed = w.write("a.py", "print(0)"), w.root / "printed"
    with printed.open("w") as stdout, w.start("run", w.problem(), source, "--watch", stdout=stdout) as process:
        try:
            wait_until(lambda: "WA  0/100" in printed.read_text())
            source.write_text(SUM_PY)
            wait_until(lambda: "AC  100/100" in printed.read_text())
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert "cannot be used with --watch" in w.refused("run", "sum", source, "--watch", "--json")


@needs("gcc")
def test_debug_names_the_line_of_a_crash(w):
    source = w.write("mine.c", sum_c("int *p = malloc(8);\nif (a == 1) p[a + b] = 1;\nif (a == 20) b /= a - 20;"))
    (result,) = json.loads(w.judge("run", w.problem(), source, "--debug", "--all-tests", "--json").stdout)["results"]
    assert [test["message"] for test in result["tests"]] == [
        "crashed at mine.c:8: heap buffer overflow",
        "crashed at mine.c:9: division by zero",
    ]
