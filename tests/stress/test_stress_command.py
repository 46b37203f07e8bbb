import json
import shlex
import shutil
from pathlib import Path

import pytest

from support import REPO, SUM_CHECKER, SUM_PY, needs

GENERATOR = "def generate(rng, size):\n    return f'{rng.randint(0, 9 * size)} {rng.randint(0, 9 * size)}\\n'\n"
WRONG_FROM_7 = "a, b = map(int, input().split())\nprint(a + b + (a >= 7))\n"
CRASH = "raise SystemExit(4)\n"


def stress_arguments(w, source=WRONG_FROM_7, **files):
    files = {"generator": GENERATOR, "solution": SUM_PY} | files
    problem = w.problem(files={f"{role}.py": code for role, code in files.items() if code})
    return "stress", problem, w.write("main.py", source), "--seconds", 120


def found(w, *arguments):
    (finding,) = w.json(*arguments, status=1)["findings"]
    return finding


@needs("g++")
def test_the_row_maximum_is_shrunk_to_three_rows(w):
    source = REPO / "problems/deathstar/submissions/wrong_answer/row_maximum.cpp"
    finding = found(w, "stress", "deathstar", source, "--seconds", 120)
    assert finding["input"].startswith("3\n")
    assert len(finding["input"].split()) == 10


def test_the_view_shows_the_case_and_a_command_that_repeats_it(w):
    done = w.judge(*stress_arguments(w), "--seed", 5, "-j", 1)
    assert done.returncode == 1
    assert all(part in done.stdout for part in ("WA", "input   7 0", "output  8", "answer  7"))
    command = shlex.split(done.stdout.partition("To repeat: judge ")[2])
    assert w.judge(*command, "-j", 3).stdout == done.stdout


def test_a_right_submission_has_no_finding_and_no_input_is_kept(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    document = w.json(*stress_arguments(w, SUM_PY), "--seconds", 0.5, status=0)
    assert document["findings"] == []
    assert document["inputs_tried"] > 0
    assert not [path for kind in ("data", "staging") for path in w.root.glob(f"cache/*/{kind}/*")]


def test_elements_are_dropped_from_anywhere_in_a_list(w):
    generator = (
        "def generate(rng, size):\n"
        "    return ' '.join(str(rng.randrange(10)) for _ in range(rng.randint(1, 20 * size))) + '\\n'\n"
    )
    source = "a = list(map(int, input().split()))\nassert 7 not in a\nprint(sum(a))\n"
    finding = found(w, *stress_arguments(w, source, generator=generator))
    assert (finding["verdict"], finding["input"]) == ("RE", "7\n")


def test_a_generator_that_draws_until_values_differ_can_be_shrunk(w):
    generator = (
        "def generate(rng, size):\n    seen = set()\n    while len(seen) < 2:\n"
        "        seen.add(rng.randrange(100))\n    return '%d %d\\n' % tuple(sorted(seen))\n"
    )
    assert found(w, *stress_arguments(w, CRASH, generator=generator))["input"] == "0 1\n"


def test_a_generator_that_is_a_program_gets_a_seed_and_a_size(w):
    generator = "import sys\nseed, size = map(int, sys.argv[1:])\nprint(7 * size - 7, seed % 2)\n"
    assert found(w, *stress_arguments(w, generator=generator))["input"] in ("7 0\n", "7 1\n")


def test_illegal_inputs_are_never_used(w):
    validator = "def validate(given):\n    a, b = given.ints(2)\n    assert b >= 10\n"
    done = w.judge(*stress_arguments(w, validator=validator), "--json")
    assert json.loads(done.stdout)["findings"][0]["input"] == "7 10\n"
    assert "illegal inputs" in done.stderr


def test_the_solver_runs_only_for_a_checker_that_reads_the_answer(w):
    w.json(*stress_arguments(w, SUM_PY, checker=SUM_CHECKER, solution=CRASH), "--seconds", 0.3, status=0)
    checker = "def check(given, output, answer):\n    return int(output.int() == answer.int())\n"
    assert found(w, *stress_arguments(w, checker=checker))["input"] == "7 0\n"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"generator": "def generate(rng, size):\n    return 1 / 0\n"}, "ZeroDivisionError"),
        ({"validator": "def validate(given):\n    return False\n"}, "only illegal inputs"),
        ({"solution": CRASH}, "solution.py exited with status 4"),
        ({"checker": "def check(given, output, answer):\n    1 / 0\n"}, "checker.py failed"),
        ({"checker": SUM_CHECKER, "solution": "print(-1)\n"}, "the reference solver gets WA"),
    ],
)
def test_a_broken_problem_is_not_the_submissions_fault(w, files, words):
    done = w.judge(*stress_arguments(w, "print(-2)\n", **files))
    assert (done.returncode, done.stdout) == (3, "")
    assert words in done.stderr


def test_the_users_mistakes_are_named(w):
    assert "no generator" in w.refused(*stress_arguments(w, generator=None, solution=None))
    assert "no reference solver" in w.refused(*stress_arguments(w, solution=None))
    assert "does not compile" in w.refused(*stress_arguments(w, "print(\n"))
    command, problem, *rest = stress_arguments(w)
    assert "--save" in w.refused(command, shutil.make_archive(problem, "zip", problem), *rest, "--save")


def test_saving_neither_overwrites_nor_duplicates(w):
    arguments = stress_arguments(w)
    secret = w.tree("sum/testdata/secret", {"stress-1.in": "5 5\n"})
    saved = Path(found(w, *arguments, "--save")["saved"])
    assert (saved.read_text(), saved.with_suffix(".ans").read_text()) == ("7 0\n", "7\n")
    assert found(w, *arguments, "--save")["saved"] is None
    assert sorted(path.name for path in secret.iterdir()) == ["stress-1.in", "stress-2.ans", "stress-2.in"]
