import io
import re
from fractions import Fraction

import pytest
import yaml
from rich.console import Console

from judge.model import results
from judge.model.scoring import Case, Group
from judge.reports.terminal.solutions import show_by_subtask
from support import SETTINGS, SUM_PY

GROUPS = """groups:
  - {name: small, points: 30, validator_args: {top: 1e1}}
  - {name: even, points: 20, tests: [small/2], validator_args: {even: true}}
  - {name: large, points: 50, tests: [small, large]}
"""
TESTS = {"secret/small/1": ("1 2\n", "3\n"), "secret/small/2": ("2 2\n", "4\n"), "secret/large/1": ("20 22\n", "42\n")}
FUNCTION = (
    "def validate(given, top=100, even=False):\n    a, b = given.row(2, 0, top)\n    assert not (even and a % 2)\n"
)
PROGRAM = """\
import sys
options = dict(zip(sys.argv[1::2], sys.argv[2::2]))
assert options["--group"] in ("small", "even", "large")
a, b = map(int, input().split())
sys.exit(max(a, b) > int(options.get("--top", 100)) or (options.get("--even") == "true" and a % 2))
"""
SMALL_ONLY = "a, b = map(int, input().split())\nprint(a + b if a <= 10 else 1 // 0)\n"
BURN = "import time\nwhile time.process_time() < {}: pass\n" + SUM_PY


def messages(w, *args):
    return [finding["message"] for finding in w.json("verify", *args)["findings"]]


def with_rules(w, rules, **examples):
    files = {f"submissions/partially_accepted/{name}.py": code for name, code in examples.items()}
    files |= {"submissions/submissions.yaml": rules, "validator.py": FUNCTION, "solution.py": SUM_PY}
    return w.problem(TESTS, SETTINGS + GROUPS, files)


@pytest.mark.parametrize("validator", [FUNCTION, PROGRAM])
def test_a_test_is_validated_under_every_group_that_holds_it(w, validator):
    tests = TESTS | {"secret/small/1": ("11 2\n", "13\n"), "secret/small/2": ("3 2\n", "5\n")}
    found = messages(w, w.problem(tests, SETTINGS + GROUPS, {"validator.py": validator}))
    assert [each.split(": ")[:2] for each in found] == [
        ["secret/small/1", "in group small"],
        ["secret/small/2", "in group even"],
    ]


def test_bounds_that_nothing_checks_get_a_warning(w):
    (warning,) = w.json("verify", w.problem(TESTS, SETTINGS + GROUPS), status=0)["warnings"]
    assert "no validator" in warning


def test_a_bound_that_the_validator_ignores_gets_a_warning(w):
    problem = w.problem(TESTS, SETTINGS + GROUPS.replace("top:", "max_a:"), {"validator.py": PROGRAM})
    (warning,) = w.json("verify", problem, status=0)["warnings"]
    assert "validator.py never mentions max_a of" in warning


def test_examples_are_held_to_scores_and_to_verdicts_by_group(w):
    rules = """
    partially_accepted/right.py:
      {score: [40, 50], small: {permitted: [AC], score: 30}, secret/large: {required: [RTE]}, authors: {name: Ann}}
    partially_accepted/score.py: {score: 70}
    partially_accepted/group_score.py: {even: {score: 0}}
    partially_accepted/permitted.py: {large: {permitted: [AC, TLE]}}
    partially_accepted/required.py: {small: {required: [WA]}}
    """
    examples = dict.fromkeys(("right", "score", "group_score", "permitted", "required"), SMALL_ONLY)
    found = messages(w, with_rules(w, rules, full=SUM_PY, none="print(0)", **examples))
    assert [each.removeprefix("partially_accepted/").partition(" on ")[0] for each in found] == [
        "full.py: expected part of the points, got all: AC",
        "group_score.py: expected 0 points for even, got 20",
        "none.py: expected part of the points, got none: WA",
        "permitted.py: expected only AC or TLE in group large, got RE",
        "required.py: expected WA for some test in group small, got AC",
        "score.py: expected 70 points, got 50",
    ]


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ("a.py: {score: 30}", "matches no submission; did you mean 'partially_accepted/a.py'?"),
        ("'*/a.py': {scor: 30}", "did you mean 'score'?"),
        ("'*/a.py': {score: }", "'score' has no value"),
        ("'*/a.py': {small: AC}", "as in `small: {permitted: [AC]}`"),
        ("'*/a.py': {smal: {permitted: [AC]}}", "did you mean 'small'?"),
        ("'*/a.py': {small: {permitted: [OK]}}", "unknown value 'OK'"),
        ("'*/a.py': {secret/small/1: {score: 1}}", "only a group has a score"),
    ],
)
def test_a_rule_that_would_check_nothing_is_refused(w, rules, complaint):
    said = w.refused("verify", with_rules(w, rules, a=SMALL_ONLY))
    assert "submissions.yaml, line 1" in said
    assert complaint in said


def test_permitting_more_verdicts_does_not_let_a_wrong_solution_be_right(w):
    rules = "wrong_answer: {permitted: [AC, WA, TLE]}\npartially_accepted: {permitted: [AC, WA]}"
    problem = with_rules(w, rules, full=SUM_PY)
    w.write("sum/submissions/wrong_answer/right.py", SUM_PY)
    w.write("sum/submissions/submissions.yml", "")
    report = w.json("verify", problem, status=1)
    assert [finding["message"] for finding in report["findings"]] == [
        "partially_accepted/full.py: expected part of the points, got all: AC",
        "wrong_answer/right.py: expected WA for some test, got AC",
    ]
    assert any("submissions.yml" in warning for warning in report["warnings"])


def test_a_validator_that_is_a_script_is_told_the_group(w):
    validator = "import sys\nassert sys.argv[1:] != ['--group', 'large']"
    settings = SETTINGS + "groups: [{name: small, points: 30}, {name: large, points: 70}]"
    (finding,) = messages(w, w.problem(TESTS, settings, {"validator.py": validator}))
    assert finding.startswith("secret/large/1: in group large: AssertionError")


def test_bounds_and_expectations_are_exported(w):
    problem = with_rules(w, "'*/a.py': {score: 50, small: {permitted: [AC]}, '*/*/1': {required: [RE]}}", a=SMALL_ONLY)
    w.json("export", problem, "-o", "out", status=0)
    exported = yaml.safe_load((w.root / "out/submissions/submissions.yaml").read_text())["partially_accepted/a.py"]
    assert (exported["score"], exported["secret/1-small"], len(exported)) == (50, {"permitted": ["AC"]}, 3)
    w.write("out/data/secret/2-even/test_group.yaml", "max_score: 20\ninput_validator_args: ['{\"top\":1}']\n")
    (finding,) = messages(w, "out")
    assert finding.startswith("secret/2-even/")


def test_a_saved_input_joins_the_widest_group(w):
    files = {
        "validator.py": FUNCTION,
        "solution.py": SUM_PY,
        "generator.py": "def generate(rng, size): return '5 5\\n'",
    }
    w.problem(TESTS, SETTINGS + GROUPS, files)
    (finding,) = w.json("stress", "sum", w.write("a.py", "print(3)"), "--save", status=1)["findings"]
    assert finding["saved"].endswith("testdata/secret/large/stress-1.in")


def test_the_table_shows_each_solution_by_subtask(w):
    shown = w.judge("verify", with_rules(w, "", a=SMALL_ONLY)).stdout
    assert re.search(r"(?m)^Submission +small +even +large +Score\n +30 +20 +50 +100$", shown)
    assert re.search(r"(?m)^partially_accepted/a.py +AC \d\.\d\d +AC \d\.\d\d +RE +50$", shown)
    assert "\n    large: RE on secret/large/1: " in shown


@pytest.mark.parametrize("count", [3, 5, 8, 30])
def test_the_table_fits_80_columns(count):
    ten, verdict = Fraction(10), results.Verdict.TLE
    groups = [Group(name=f"subtask-{n}", rule="min", members=(Case(0, ten),), points=ten) for n in range(count)]
    test = results.TestResult("1", verdict, "a long reason " * 9)
    outcomes = tuple(results.GroupResult(group.name, verdict, Fraction(), ten) for group in groups)
    common = {"problem": "p", "language": "c", "verdict": verdict, "score": ten, "max_score": ten * count}
    rows = [results.Result(submission="n" * length, tests=[test], groups=outcomes, **common) for length in (36, 70)]
    out = Console(file=io.StringIO(), width=80)
    show_by_subtask(out, rows, groups, ())
    shown = out.file.getvalue()
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.count("TLE") == 4 * count


def test_a_derived_limit_is_shown_wherever_it_is_used(w):
    slow_on_1 = "import time\na, b = map(int, input().split())\nwhile time.process_time() < a / 5: pass\nprint(a + b)\n"
    settings = "limits: {time_limit: auto, time_factors: {python: 0.5}}"
    w.problem(
        {"1": ("1 2\n", "3\n"), "2": ("0 0\n", "0\n")}, settings, {"solution.py": slow_on_1}, name="problems/timed"
    )
    assert re.search(r"timed .* auto", w.judge("list").stdout)
    limit = w.json("show", "timed")["limits"]["time_limit"]
    assert limit >= 1.5
    assert re.search(rf"timed .* {limit:g} s", w.judge("list").stdout)
    assert f"{limit:g} s CPU time (derived)" in w.judge("verify", "timed").stdout
    done = w.judge("run", "timed", w.write("a.py", SUM_PY), "--json")
    assert f"the time limit is {limit:g} s" in done.stderr
    assert f"the time limit is {limit:g} s" in w.judge("run", "timed", "a.py", "--test", "2").stderr
    assert f'"derived_time_limits": {{"timed": {limit}}}' in done.stdout


def test_the_suggestion_allows_for_an_accepted_solution_that_timed_out(w):
    files = {"submissions/accepted/slow.py": BURN.format(0.35)}
    (margin,) = w.json("verify", w.problem({"1": ("1 2", "3")}, "limits: {time_limit: 0.1}", files), status=1)[
        "margins"
    ]
    assert margin["slowest_accepted"] >= 0.35
    assert margin["suggested_limit"] >= 1.5
