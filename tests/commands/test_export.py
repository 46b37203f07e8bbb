import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml

from judge.authoring.export.run import export_kattis
from judge.authoring.export.tree import Link, write
from judge.errors import JudgeError, UsageError
from judge.session.options import Options, load_problem
from support import SETTINGS, SUM_PY, needs, numbered_tests

SHARES = """\
import sys
from checkers import WrongAnswer
from helpers.words import WRONG

def check(given, output, answer):
    word = output.token()
    if word == "exit":
        sys.exit(42)
    if word == "jury":
        answer.ints(9)
    if word == "half":
        return float(open("half.txt").read())
    if word != answer.token():
        raise WrongAnswer(WRONG)
"""
CHECKER = {"checker.py": SHARES, "helpers/words.py": "WRONG = 'not the sum'\n", "half.txt": "0.5\n"}
GROUPED_TESTS = {
    "sample/1": ("1 1\n", "2\n"),
    "a/1": ("1 2\n", "3\n"),
    "a/2": ("2 2\n", "4\n"),
    "b/1": ("9 0\n", "9\n"),
}
GROUPS = """groups:
  - {name: small, points: 40, scoring: sum, tests: [sample, a]}
  - {name: large, points: 60, tests: [a/2, b], requires: [small]}
"""
INTERACTOR = """\
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)
"""


def export(w, problem, name="out", scores=True):
    """The package, and the warnings."""
    options, events = Options(cache=w.env["JUDGE_CACHE"], jobs=1), []
    export_kattis(load_problem(problem, options), w.root / name, scores, options, events.append)
    return w.root / name, "\n".join(getattr(event, "message", "") for event in events)


def read(path):
    return yaml.safe_load(path.read_text())


def test_per_test_points_are_kept_only_when_asked(w):
    archive = shutil.make_archive(w.root / "zipped", "zip", w.problem(settings="scoring: per-test"))
    package, warnings = export(w, archive, scores=False)
    assert read(package / "problem.yaml")["type"] == "pass-fail"
    assert "--scores" in warnings
    assert read(export(w, archive, "scored")[0] / "problem.yaml")["type"] == "scoring"


class KattisJudge:
    """Builds a program in a copy, and runs it elsewhere, with an interpreter that sees no installed package."""

    def __init__(self, w, program, python=None):
        self.root = Path(tempfile.mkdtemp(dir=w.root))
        python = python or os.path.realpath(w.command[0])
        w.write(self.root / "bin/python3", f'#!/bin/sh\nexec {python} -S "$@"\n').chmod(0o755)
        self.env = {"PATH": f"{self.root}/bin:/usr/bin:/bin"}
        self.copy = shutil.copytree(program, self.root / "copy")
        subprocess.run(["./build"], cwd=self.copy, env=self.env, check=True)

    def run(self, stdin, *args):
        command = [self.copy / "run", *args]
        return subprocess.run(command, input=stdin.encode(), cwd=self.root, env=self.env, timeout=60).returncode

    def check(self, output, *args, answer="3\n"):
        (self.root / "in").write_text("1 2\n")
        (self.root / "ans").write_text(answer)
        feedback = Path(tempfile.mkdtemp(dir=self.root))
        status = self.run(output, "in", "ans", f"{feedback.name}/", *args)
        return status, {path.name: path.read_text().strip() for path in feedback.iterdir()}


@pytest.mark.parametrize("python", [None, pytest.param("pypy3", marks=needs("pypy3"))])
def test_a_python_checker_travels_with_what_it_imports(w, python):
    out, _ = export(w, w.problem(files=CHECKER))
    assert all(path.is_file() for path in (out / "output_validator").iterdir())
    judge = KattisJudge(w, out / "output_validator", python and shutil.which(python))
    assert judge.check("3") == (42, {})
    assert judge.check("4") == (43, {"judgemessage.txt": "not the sum"})
    status, feedback = judge.check("half", "partial")
    assert (status, feedback["score_multiplier.txt"]) == (42, "0.5")


def test_a_failure_is_no_verdict_and_a_share_is_no_pass(w):
    judge = KattisJudge(w, export(w, w.problem(files=CHECKER))[0] / "output_validator")
    assert [judge.check(output)[0] for output in ("exit", "jury", "half", "3 3")] == [1, 1, 43, 43]


@pytest.mark.parametrize(
    ("checker", "right", "wrong"),
    [("{name: floats, tolerance: 0.1}", "3.2 a", "+3 a"), ("lines", "3 a \n\n", "3\na\n"), ("exact", "3 a\n", "3 a")],
)
def test_standard_checkers_keep_their_meaning(w, checker, right, wrong):
    out, _ = export(w, w.problem(settings=f"{SETTINGS}checker: {checker}\n"))
    judge = KattisJudge(w, out / "output_validator")
    assert [judge.check(output, answer="3 a\n")[0] for output in (right, wrong)] == [42, 43]


@needs("cc")
def test_a_testlib_checker_is_adapted(w):
    source = """#include <stdio.h>
    int main(int count, char **args) {
      int status; fscanf(fopen(args[2], "r"), "%d", &status);
      fputs(status == 7 ? "points 25" : "said", stderr); return status; }"""
    judge = KattisJudge(
        w,
        export(w, w.problem(settings="checker: {max_points: 100}", files={"checker.c": source}))[0]
        / "output_validator",
    )
    assert [judge.check(status)[0] for status in "01237"] == [42, 43, 43, 1, 43]
    assert judge.check("7", "partial") == (42, {"judgemessage.txt": "points 25", "score_multiplier.txt": "0.25"})


def test_a_cms_checker_is_adapted(w):
    files = {"checker/run": '#!/bin/sh\ncat "$3"\n'}
    out, _ = export(w, w.problem(settings=SETTINGS + "checker: {protocol: cms}\n", files=files))
    judge = KattisJudge(w, out / "output_validator")
    assert [judge.check(share, "partial")[0] for share in ("1", "0", "0.5", "2", "nan")] == [42, 43, 42, 1, 1]


def test_a_kattis_checker_of_several_files_finds_them(w):
    code = "import sys\nsys.exit(int(open('status.txt').read()) + (input() != open(sys.argv[2]).read().strip()))\n"
    files = {"checker.py": code, "status.txt": "42"}
    out, _ = export(w, w.problem(settings=SETTINGS + "checker: {protocol: kattis}\n", files=files))
    judge = KattisJudge(w, out / "output_validator")
    assert [judge.check(output)[0] for output in "34"] == [42, 43]


@pytest.mark.parametrize("code", ["def validate(given):\n    given.ints(2, 0, 50)\n", "a, b = input().split()\n"])
def test_validators_exit_42(w, code):
    judge = KattisJudge(w, export(w, w.problem(files={"validator.py": code}))[0] / "input_validators/validator")
    assert [judge.run(given) for given in ("1 2\n", "1 2 3\n")] == [42, 43]


def test_tests_are_made_and_keep_their_order(w):
    files = {"solution.py": SUM_PY, "generator.py": "def generate(rng, size):\n    return f'{size} 1\\n'\n"}
    settings = SETTINGS + "generate: [{name: made, seed: 1, size: 12}]\n"
    problem = w.problem(numbered_tests(10) | {"größer als.10": ("11 0\n", None)}, settings, files)
    w.tree("out", {}).mkdir()
    printed = w.json("export", problem, "-o", "out", status=0)
    out = w.root / printed["path"]
    assert printed["files"] == sorted(str(path.relative_to(out)) for path in out.rglob("*") if path.is_file())
    answers = sorted((out / "data/secret").glob("*.ans"))
    assert [int(path.read_text()) for path in answers] == [*range(1, 12), 13]
    assert answers[10].name == "11-grosser_als_10.ans"
    assert read(out / "data/secret/test_group.yaml") == {"output_validator_args": ["case_sensitive"]}
    assert not (out / "output_validator").exists()
    assert read(export(w, problem, "again")[0] / "problem.yaml") == read(out / "problem.yaml")


def test_what_cannot_travel_is_told(w):
    files = {
        "submissions/compile_error/a.py": "(",
        "statement.md": "# Sum\n\n![a](a.svg)\n",
        "a.svg": "<svg/>",
        **CHECKER,
    }
    out, warnings = export(w, w.problem({"1": ("1 2\n", None)}, "points: 7\nlimits: {time_limit: 0.5}", files), "A-b")
    for topic in (
        "compile error",
        "stays Markdown",
        "7 points",
        "input validator",
        "accepted submission",
        "empty",
        "a-z",
    ):
        assert topic in warnings
    assert (out / "statement/problem.en.md").read_text() == "![a](a.svg)\n"
    assert (out / "statement/a.svg").read_text() == "<svg/>"
    assert read(out / "problem.yaml")["limits"]["time_resolution"] == 0.5


@pytest.mark.parametrize(
    ("settings", "files", "named"),
    [
        ("input_file: a.txt", {}, "input_file"),
        ("output_file: a.txt", {}, "output_file"),
        ("limits: {time_factors: {python: 3}}", {}, "time_factors"),
        ("limits: {output: 0.5}", {}, "output limit"),
        ("scoring: per-test\npoints: 2.5", {}, "2.5 points"),
        ("passes: 2", {"interactor.py": "pass"}, "testlib interactor"),
        ("checker: {protocol: kattis}", {"checker.py": "'score.txt'"}, "writes a score"),
        (SETTINGS, {"checker.java": "class A {}"}, "Java"),
    ],
)
def test_what_would_change_a_verdict_is_refused(w, settings, files, named):
    with pytest.raises(UsageError, match=named):
        export(w, w.problem(settings=settings, files=files))
    assert not (w.root / "out").exists()


def test_a_statement_travels_with_its_table_and_pictures(w):
    files = {"statement.md": "| a |\n|---|\n| $n$ |\n\n![](in/a%20b.png)", "in/a b.png": "picture"}
    out, warnings = export(w, w.problem(files=files))
    latex = (out / "statement/problem.en.tex").read_text()
    assert "\\begin{tabular}" in latex and "{a_b.png}" in latex and "statement" not in warnings
    assert (out / "statement/a_b.png").read_text() == "picture"


def test_the_folder_is_written_whole_or_not_at_all(w):
    w.write("full/mine.txt", "mine")
    assert "not an empty folder" in w.refused("export", w.problem(), "-o", "full")
    with pytest.raises(JudgeError):
        export(w, w.problem({"1": ("1 2\n", None)}, files={"solution.py": "1/0"}, name="broken"))
    with pytest.raises(UsageError):
        write({"a": b"", "a/b": Link("a")}, w.root / "out")
    assert sorted(os.listdir(w.root)) == ["broken", "config", "full", "sum", "tmp"]


def test_groups_score_the_same_after_a_round_trip(w):
    def printing(word, total):
        return f"total = sum(map(int, input().split()))\nprint({word!r} if total == {total} else total)\n"

    examples = {
        "partially_accepted/half_small.py": printing("half", 3),
        "partially_accepted/half_large.py": printing("half", 9),
        "wrong_answer/bad sample.py": printing("no", 2),
        "wrong_answer/then_crashes.py": printing("no", 3) + "assert total != 4\n",
    }
    files = {"solution.py": SUM_PY, **CHECKER, **{f"submissions/{name}": code for name, code in examples.items()}}
    problem = w.problem(GROUPED_TESTS, SETTINGS + GROUPS, files)
    out, _ = export(w, problem)
    assert read(out / "data/secret/2-large/test_group.yaml")["require_pass"] == ["secret/1-small-passed"]
    assert (out / "data/secret/2-large/3-a-2.in").is_symlink()
    for package in (problem, out):
        assert sorted(float(each["score"]) for each in w.json("verify", package, status=0)["results"]) == [
            *(0, 30, 40, 70, 100)
        ]


def test_an_interactor_goes_as_it_is(w):
    files = {"interactor.py": INTERACTOR, "solution.py": SUM_PY, "submissions/wrong_answer/a.py": "print(0)\n"}
    out, _ = export(w, w.problem(settings=SETTINGS + "interactor: {protocol: kattis}\n", files=files))
    assert (out / "output_validator/interactor.py").read_text() == INTERACTOR
    assert sorted(each["verdict"] for each in w.json("verify", out, status=0)["results"]) == ["AC", "WA"]
