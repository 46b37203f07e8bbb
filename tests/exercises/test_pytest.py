"""pytest and unittest files as a problem's tests."""

import os

import pytest

from support import verdicts

SETTINGS = "limits: {time_limit: 5}\nunit_tests: test_calc.py\nfile_name: calc.py\nscoring: per-test\n"
CALC = "def act(word):\n    return word\n"
WORDS = """\
import pytest
from calc import act

@pytest.mark.parametrize("word", {!r})
def test_act(word):
    assert act(word) == word
"""


@pytest.fixture(autouse=True)
def one_job(monkeypatch):
    """Each job would start a pytest of its own."""
    monkeypatch.setattr("judge.sandbox.machine.default_jobs", lambda memory: 1)


def problem(w, tests, settings=SETTINGS, **files):
    files = {"test_calc.py": tests, "solution.py": CALC} | {f"{name}.py": body for name, body in files.items()}
    return w.problem({}, settings, files, "calc")


def outcomes(w, actions, *flags, settings=SETTINGS):
    """Each test makes the submission do one thing, and then give the right answer."""
    source = f"import os, signal, sys, time, pytest, unittest\nseen = []\ndef act(word):\n    exec({actions!r}[word])\n"
    folder = problem(w, WORDS.format(list(actions)), settings)
    result = w.run("calc.py", source + "    return word\n", "-j1", *flags, problem=folder)
    return {word: (test["verdict"], test["message"]) for word, test in zip(actions, result["tests"], strict=True)}


def test_a_teachers_file_works_unchanged(w):
    tests = """\
import random, unittest
from pathlib import Path
import pytest
from calc import act
from helper import WORD

def test_tmp_path(tmp_path, word):
    (tmp_path / "a").write_text(act(word))
    assert (tmp_path / "a").read_text() == WORD

def test_capsys(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda: "a")
    print(act(input()))
    assert capsys.readouterr().out == "a\\n"

class TestData:
    @pytest.mark.parametrize("number", [random.random()], ids=lambda number: str(number)[:4])
    def test_file(self, number):
        assert act(Path(__file__).with_name("word.txt").read_text()) == "b"

class Old(unittest.TestCase):
    def setUp(self):
        self.words = "ab"

    def test_each(self):
        for word in self.words:
            with self.subTest(word):
                self.assertEqual(act(word), word)

@pytest.mark.parametrize("number", [random.randrange(1000)])
def test_random(number):
    assert act("a") == "a"

@pytest.mark.skip
def test_later():
    assert False

@pytest.mark.xfail
def test_bonus():
    assert act("b") == "b"

unittest.main()
"""
    conftest = "import pytest\n@pytest.fixture\ndef word():\n    return 'a'\n"
    folder = problem(w, b"\xef\xbb\xbf" + tests.replace("\n", "\r\n").encode(), conftest=conftest, helper="WORD = 'a'")
    w.write("calc/word.txt", "b")
    done = w.json("run", folder, w.write("Calc (1).py", "def act(word):\n    return 'a'\n"), status=1)
    (result,) = done["results"]
    assert {test["name"]: test["verdict"] for test in result["tests"]} == {
        "test_tmp_path": "AC",
        "test_capsys": "AC",
        "TestData::test_file[0.84]": "WA",
        "Old::test_each": "WA",
        "test_random[776]": "AC",
    }
    assert result["score"] == 60 and result["message"].startswith("assert 'a' == 'b' (test_calc.py, line 19)")
    assert "skips them: test_later, test_bonus" in done["warnings"][0]


def test_only_a_report_of_passing_counts_and_each_failure_costs_one_test(w):
    found = outcomes(
        w,
        {
            "exit": "print('passed'); os._exit(0)",
            "sys_exit": "sys.exit(0)",
            "pytest_exit": "pytest.exit('passed', returncode=0)",
            "skip": "pytest.skip()",
            "unittest_skip": "raise unittest.SkipTest",
            "xfail": "pytest.xfail()",
            "forge": r"os.write(3, b'passed\0'); os._exit(0)",
            "crash": "os.kill(os.getpid(), signal.SIGSEGV)",
            "error": "[].pop()",
            "loop": "while True: pass",
            "memory": "seen.append(b'x' * (200 << 20)); time.sleep(1)",
            "output": "print('x' * (9 << 20))",
            "leave_state": "seen.append(1); open('left', 'w').close(); os.environ['LEFT'] = '1'",
            "find_state": "assert not (seen or os.path.exists('left') or 'LEFT' in os.environ)",
        },
        *("--time-limit", 0.7, "--memory-limit", 128),
    )
    assert " ".join(verdict for verdict, _ in found.values()) == "RE RE RE RE WA WA RE RE RE TLE MLE OLE AC AC"
    assert found["error"][1] == "IndexError: pop from empty list (calc.py, line 4)"
    assert found["exit"][1] == found["forge"][1] == "ended before the test finished"


def test_a_test_keeps_the_sandboxs_guards(w):
    """Each attempt is harmless if it works, and then fails its test."""
    refused = "with pytest.raises(OSError): {}".format
    found = outcomes(
        w,
        {
            "fork": refused("os.fork() or os._exit(0)"),
            "share_a_group": "assert os.getpgrp() == os.getsid(0) == os.getpid()",
            "signal_the_warm_process_or_a_copy": (
                "for pid in {*range(os.getppid(), os.getpid() + 300)} - {os.getpid()}:\n " + refused("os.kill(pid, 0)")
            ),
            "read_the_problem": refused(f"open({str(w.root / 'calc/test_calc.py')!r})"),
            "read_the_test": refused("open('test_calc.py')"),
            "find_the_test": "assert 'test_calc' not in sys.modules",
            "read_the_request": "assert not open('/dev/stdin').read() and not os.read(0, 9)",
            "read_the_report": refused("open('/dev/fd/3')"),
            "reach_the_server": (
                "import pathlib\nfor n in range(99): assert not pathlib.Path(f'/dev/fd/{n}').is_socket()"
            ),
            "log_with_a_file_open": (
                "import logging\nwith open('own', 'w'): logging.error('x')\nassert not open('own').read()"
            ),
        },
    )
    assert set(found.values()) == {("AC", "")}


def test_the_start_of_pytest_is_not_charged_with_or_without_the_sandbox(w):
    for flags in ((), ("--sandbox", "none")):
        result = w.expect("AC", "a.py", CALC, "--time-limit", 0.15, *flags, problem=problem(w, WORDS.format(["a"])))
        assert result["time_s"] < 0.15


def test_handing_in_tests_or_settings_earns_nothing(w):
    folder = problem(w, WORDS.format(["a"]))
    hook = "import pytest\n@pytest.hookimpl(wrapper=True)\ndef pytest_runtest_makereport():\n"
    files = {
        "calc.py": "def act(word): pass",
        "test_calc.py": "import pytest\n@pytest.mark.parametrize('word', 'a')\ndef test_act(word): pass",
        "conftest.py": hook + "    report = yield\n    report.outcome = 'passed'\n    return report",
        "pytest.ini": "[pytest]\naddopts = -p conftest",
        "sitecustomize.py": "import os; os._exit(0)",
    }
    w.tree("class/ann", files)
    w.tree("class/bob", {"Calc (1).py": CALC, "scratch.py": "input()"})
    w.tree("class/cat", {"calc.py": "def act(:"})
    w.tree("class/dan", {"calc.c": "int main() {}"})
    assert w.json("run", folder, "class/ann")["results"][0]["verdict"] == "WA"
    results = w.json("grade", folder, "class", status=0)["results"]
    assert [result["verdict"] for result in results] == ["WA", "AC", "CE", "CE"]
    assert results[3]["message"] == "this problem does not take C; it takes python"


def test_a_sample_cannot_show_a_secret_test_and_regrading_runs_only_what_changed(w):
    tests = "from calc import act\ndef test_shown():\n    assert act(1) == 1\n"
    tests += "def test_hidden():\n    assert act({0}) == {0}\n"
    settings = SETTINGS + "groups: [{name: sample, points: 0, tests: [test_shown]}]\nin_process: test_shown\n"
    snoop = "import sys\ndef act(word):\n    print(word, vars(sys.meta_path[0])['_files'])\n"
    w.write("class/ann.py", snoop)
    w.json("grade", problem(w, tests.format(31337), settings), "class", "--feedback", "letters", status=0)
    letter = (w.root / "letters/ann.txt").read_text()
    assert "def test_shown" in letter and "assert None == 1" in letter and "secret: WA" in letter
    assert "31337" not in letter and "test_hidden" not in letter
    again = w.json("grade", problem(w, tests.format(4), settings), "class", status=0)
    assert again["runs"] == {"executed": 1, "reused": 1}


def test_groups_choose_by_file_class_or_function(w):
    tests = (
        "from calc import act\nclass TestA:\n def test_x(self): assert act(1)\n def test_y(self): assert act(0) == 0\n"
    )
    settings = "unit_tests: [test_calc.py, more.py]\nfile_name: calc.py\ngroups:\n"
    settings += "- {name: TestA, points: 30}\n- {name: b, points: 50, scoring: sum, tests: [more.py]}\n"
    folder = problem(
        w, tests, settings + "- {name: c, points: 7, tests: ['test_act[a]', test_x]}", more=WORDS.format(["a", 0])
    )
    result = w.expect("WA", "a.py", "def act(word): return word or 1", "--all-tests", problem=folder)
    assert (result["score"], result["max_score"], verdicts(result)) == (32, 87, ["AC", "WA", "AC", "WA"])
    assert verdicts(w.expect("AC", "a.py", CALC, "--test", "more.py::test_act[0]", problem=folder)) == ["AC"]
    problem(w, tests, settings + "- {name: sample, points: 0, tests: ['test_act[a]']}")
    assert "line 3: more.py::test_act[0] is secret, but shares its function" in w.refused("run", folder, "a.py")


@pytest.mark.parametrize(
    ("tests", "reason"),
    [
        ("def test_a(:", "test_calc.py fails with the reference solver: SyntaxError"),
        ("import calc\nn = []\ndef test_a(): n.append(1)\ndef test_b(): assert n", "solution.py fails test_b"),
        ("def test_a(): pass", "an empty file passes every unit test"),
    ],
)
def test_a_broken_test_file_is_the_problems_fault(w, tests, reason):
    result = w.expect("JE", "a.py", CALC, problem=problem(w, tests))
    assert reason in result["message"] and result["score"] is None


def test_data_that_only_the_reference_solver_has_is_the_problems_fault(w):
    folder = problem(w, WORDS.format(["a"]), solution=CALC + "open('words.txt')")
    w.write("calc/words.txt", "")
    assert "No such file or directory: 'words.txt'" in w.expect("JE", "a.py", CALC, problem=folder)["message"]


def test_an_error_on_a_full_disk_is_the_machines_fault(w, monkeypatch):
    monkeypatch.setattr("judge.languages.blame._NEARLY_FULL", 1 << 62)
    source = "raise OSError(28, 'No space left on device')"
    assert "is full" in w.expect("JE", "a.py", source, problem=problem(w, WORDS.format(["a"])))["message"]


def test_samples_are_refused_beside_secret_tests_that_cannot_be_removed(w, monkeypatch):
    def as_for_newer_syntax(name, content):
        raise SyntaxError

    monkeypatch.setattr("judge.session.unit_pruning._python_functions", as_for_newer_syntax)
    settings = SETTINGS + "groups: [{name: sample, points: 0, tests: [test_a]}]"
    result = w.expect("JE", "a.py", CALC, problem=problem(w, "def test_a(): pass\ndef test_b(): pass", settings))
    assert "the samples need test_calc.py, but the judge's own Python" in result["message"]


def test_a_handout_holds_the_sample_tests_and_their_list(w):
    settings = (
        "unit_tests: [test_calc.py, hidden.py]\nfile_name: calc.py\ngroups: [{name: sample, points: 0, tests: [%s]}]"
    )
    tests = WORDS.format(["a"]) + "def test_more(): assert act(open('data/shown.txt'))"
    hidden = WORDS.format([31337]) + "open('data/hidden.txt')"
    w.tree("calc/data", {"shown.txt": "", "hidden.txt": "31337"})
    folder = problem(w, tests, settings % "test_calc.py", hidden=hidden, calc="# 31337\n" + CALC)
    assert w.json("handout", folder, "-o", "out", status=0)["files"] == [
        "data/shown.txt",
        "problem.yaml",
        "test_calc.py",
        "unit_tests.json",
    ]
    assert not any("31337" in path.read_text() for path in (w.root / "out").rglob("*.*"))
    assert verdicts(w.expect("WA", "a.py", "def act(word): return 1", "--all-tests", problem="out")) == ["WA", "AC"]
    assert w.json("show", "out")["unit_tests"] == ["test_calc.py::test_act[a]", "test_calc.py::test_more"]
    problem(w, tests, settings % "test_more")
    assert "test_calc.py::test_act[a] in it is secret" in w.refused("handout", folder, "-o", "mixed")
    assert not os.path.exists(w.root / "mixed")


@pytest.mark.parametrize(
    ("settings", "files", "message"),
    [
        ("unit_tests: absent.py", {}, "line 1: there is no file absent.py"),
        ("unit_tests: t.py", {}, "add solution.py"),
        ("unit_tests: t.py\nlanguages: [c]", {"solution.py": ""}, "line 2: these unit tests can only test python"),
        ("unit_tests: t.py\nchecker: lines", {"solution.py": ""}, "line 2: `checker` does not apply"),
        ("unit_tests: t.py", {"solution.py": "", "testdata/1.in": ""}, "1.in: would not be run"),
        ("unit_tests: t.py\nlibraries: t.py", {"solution.py": ""}, "line 2: libraries are for JUnit"),
        ("unit_tests: t.py", {"solution.py": "import node", "node.py": ""}, "uses node.py, which a submission would"),
        ("unit_tests: t.py", {"unit_tests.json": '{"format": 2, "tests": []}'}, "get the handout again"),
    ],
)
def test_mistakes_in_the_settings_are_named(w, settings, files, message):
    assert message in w.refused("show", w.problem({}, settings, {"t.py": "", **files}))


def test_modules_that_only_the_tests_import_are_one_submission(w):
    """One is named as a module of Python's that pytest loads."""
    tests = "def test_a():\n    import a\ndef test_b():\n    from numbers import B\n"
    files = {"tests/t.py": tests, "solution/a.py": "import given", "solution/numbers.py": "B = 1"}
    files["include/python/given.py"] = ""
    w.tree("class", {"ann/a.py": "import given", "ann/numbers.py": "B = 1", "bob/a (1).py": "A = 1"})
    report = w.json("grade", w.problem({}, "unit_tests: tests/t.py\nscoring: per-test", files), "class", status=0)
    assert ([result["score"] for result in report["results"]], report["warnings"]) == ([100, 50], [])
