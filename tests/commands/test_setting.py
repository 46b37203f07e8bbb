import os
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml

from judge.authoring.verify.margin import suggested_limit
from support import REPO, SETTINGS, SUM_CHECKER, SUM_PY, needs

PLAN = SETTINGS + "generate:\n  - {name: made/a, seed: 1, size: 50}\n"
GENERATOR = "def generate(rng, size):\n    return f'{rng.randint(0, size)} 1\\n'\n"
BURN = "import time\nwhile time.process_time() < {}: pass\n" + SUM_PY


def kinds(w, *args):
    return [finding["kind"] for finding in w.json(*args)["findings"]]


def test_new_never_overwrites(w):
    w.write("mine/notes.txt", "kept")
    assert "not an empty folder" in w.refused("new", "mine")
    assert os.listdir(w.root / "mine") == ["notes.txt"]


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=needs("g++"))])
def test_a_start_with_subtasks_verifies(w, language):
    w.json("new", "pairs", "--lang", language, "--subtasks", status=0)
    report = w.json("verify", "pairs", status=0)
    assert report["warnings"] == []
    assert [result["score"] for result in report["results"]][:4] == [100, 100, 10, 40]


def test_the_schema_agrees_with_the_reader(w):
    schema = jsonschema.Draft202012Validator(w.json("schema"))
    right = [path.read_text() for path in REPO.glob("problems/*/problem.yaml")]
    right += ["limits: {time_limit: 500ms, memory: 1GB}", "checker: {name: floats, tolerance: 1e-6}", "checker: lines"]
    right += ["limits: {time_limit: auto}", "generate: [{name: a, run: a.py, count: 2}]"]
    wrong = ["limits: {time_limt: 1}", "scoring: some", "checker: token", "limits: {memory: lots}", "generate: [{}]"]
    assert [schema.is_valid(yaml.safe_load(each)) for each in right + wrong] == [True] * 8 + [False] * 5


def test_generate_writes_files_and_sums_that_verify_then_holds(w):
    w.problem(settings=PLAN, files={"generator.py": GENERATOR, "solution.py": SUM_PY})
    files = w.json("generate", "sum", status=0)["files"]
    assert files == [f"sum/testdata/{name}" for name in ("made/a.ans", "made/a.in", "SHA256SUMS")]
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=w.root / "sum/testdata", check=True)
    assert kinds(w, "verify", "sum") == []
    w.write("sum/generator.py", GENERATOR.replace(" 1", " 2"))
    assert kinds(w, "verify", "sum") == ["stale-test"]
    w.json("generate", "sum", status=0)
    assert kinds(w, "verify", "sum") == []


@pytest.mark.parametrize("settings", [PLAN, SETTINGS])
@pytest.mark.parametrize("source", [
    "def generate(rng, size): return f'{random.getrandbits(60)} 1'",
    "N = random.getrandbits(60)\ndef generate(rng, size): return f'{N} 1'"])  # fmt: skip
def test_a_generator_that_does_not_repeat_itself_is_a_finding(w, settings, source):
    w.problem(settings=settings, files={"generator.py": "import random\n" + source, "solution.py": SUM_PY})
    assert kinds(w, "verify", "sum") == ["nondeterministic-generator"]
    if settings == PLAN:
        assert kinds(w, "generate", "sum") == ["nondeterministic-generator"]
        assert not (w.root / "sum/testdata/made").exists()


def test_a_jury_answer_that_the_checker_rejects_fails(w):
    (finding,) = w.json("verify", w.problem({"1": ("1 2", "4")}, files={"checker.py": SUM_CHECKER}), status=1)[
        "findings"
    ]
    assert (finding["kind"], finding["input"], finding["output"]) == ("rejected-answer", "1 2", "4")


def test_duplicates_and_a_thin_margin_only_warn(w):
    files = {"submissions/accepted/a.py": BURN.format(0.35), "submissions/time_limit_exceeded/b.py": BURN.format(0.75)}
    w.problem({"1": ("1 2", "3"), "2": ("1 2", "3")}, "limits: {time_limit: 0.6}", files)
    report = w.json("verify", "sum", "--db", "v.db", status=0)
    assert ["2 repeats 1" in report["warnings"][0], "thin margin" in report["warnings"][1]] == [True, True]
    (margin,) = report["margins"]
    assert margin["slowest_accepted"] < margin["suggested_limit"] < margin["fastest_too_slow"]
    assert w.json("verify", "sum", "--db", "v.db")["runs"]["executed"] == 0
    assert re.search(r"fastest too slow █{30} 0\.\d\d s", w.judge("verify", "sum", "--db", "v.db").stdout)


@pytest.mark.parametrize(
    ("accepted", "slow", "limit"), [(0.01, None, 1), (0.6, None, 2), (0.6, 9, 2), (0.5, 2, 1), (2, 1.5, 6)]
)
def test_suggested_limits(accepted, slow, limit):
    assert suggested_limit(accepted, slow) == limit


def test_the_pytest_plugin(w):
    w.problem(files={"solution.py": SUM_PY, "submissions/accepted/off.py": "print(3)"})

    def pytest_says(*flags):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "sum", *flags]
        return subprocess.run(command, cwd=w.root, env=w.env, capture_output=True, text=True).stdout

    assert "no tests ran" in pytest_says()
    said = pytest_says("--judge", "-k", "not solution")
    assert "1 failed, 1 passed, 1 deselected" in said
    assert "accepted/off.py: expected AC, got WA on 2" in said
    assert "input:\n20 22" in said
