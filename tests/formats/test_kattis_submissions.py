import pytest
from kattis_support import ECHO, LEGACY, MODERN, cases, validator, wrong_on

from judge.formats.requirements import matches

TWO = cases("secret/a/1", "secret/b/2")
WRONG_THEN_CRASHES = "assert input() == '1'\n"


def submissions(files):
    return {f"submissions/{name}": content for name, content in files.items()}


@pytest.mark.parametrize(("settings", "surprises"), [(LEGACY, set()), (MODERN, {"wrong_answer/a.py"})])
def test_a_folder_speaks_of_the_verdict_or_of_every_test(k, settings, surprises):
    assert k.surprises(k.load(settings, TWO | submissions({"wrong_answer/a.py": WRONG_THEN_CRASHES}))) == surprises


def test_limits_without_a_folder_meet_the_nearest_one(k):
    flood = "print('x' * (2 << 20))"
    files = {"run_time_error/a.py": "x = b'x' * (100 << 20)", "wrong_answer/b.py": flood, "accepted/c.py": flood}
    package = k.load("limits: {time_limit: 5, memory: 48, output: 1}", submissions(files))
    assert k.surprises(package) == {"accepted/c.py"}


def test_partly_accepted_means_less_than_everything(k):
    files = submissions({"partially_accepted/half.py": wrong_on(2), "partially_accepted/full.py": ECHO})
    assert k.surprises(k.load(MODERN + "type: scoring", TWO | files)) == {"partially_accepted/full.py"}


def test_submissions_yaml(k):
    rules = """
        wrong_answer: {permitted: [WA, RTE]}
        other/{half,full}.py:
          score: [40, 60]
          message: too low
          secret/a: {permitted: [AC], score: 50}
          secret/b/*: {required: [WA]}
        other/folder: {language: python3, entrypoint: start.py, permitted: [AC], authors: {name: Someone}}
    """
    files = {
        "submissions.yaml": rules,
        "wrong_answer/a.py": WRONG_THEN_CRASHES,
        "other/half.py": wrong_on(2),
        "other/full.py": ECHO,
        "other/folder/main.py": "",
        "other/folder/start.py": ECHO,
    }
    check = validator("if said in ('', '-1'): leave('judgemessage.txt', 'far too low'); sys.exit(43)")
    groups = {f"data/secret/{name}/test_group.yaml": "max_score: 50" for name in "ab"}
    package = k.load(MODERN + "type: scoring", TWO | groups | submissions(files) | {"output_validator/v.py": check})
    assert len(package.examples) == 4
    assert k.surprises(package) == {"other/full.py"}


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("a", True),
        ("a/*", True),
        ("*/b{ 4 }{,2}.{c,py}", True),
        ("*.py", False),
        ("a/b", False),
        ("*" * 99 + "x", False),
    ],
)
def test_globs(glob, matched):
    assert matches(glob, "a/b42.py") == matched


@pytest.mark.parametrize("tag", ["RESULTS", "SCORE"])
def test_domjudge_comments_count_outside_the_standard_folders(k, tag):
    tagged = f"# @EXPECTED_{tag}@: TIMELIMIT, WRONG-ANSWER\n" + ECHO
    manual = "# @EXPECTED_RESULTS@: CHECK-MANUALLY\n"
    package = k.load(LEGACY, submissions({"accepted/a.py": tagged, "mixed/b.py": tagged, "slow/c.py": manual}))
    assert k.surprises(package) == {"mixed/b.py"}
    assert package.notes == ("skipped slow/c.py: nothing says what is expected of it",)


@pytest.mark.parametrize(
    ("code", "skipped"),
    [
        ("#!/usr/bin/env python2\nprint(1)", True),
        ("print 1", True),
        ("read = raw_input\nprint(read())", True),
        ("'''\nprint the number\n'''\nprint(1)", False),
        ("try: input = raw_input\nexcept NameError: pass", False),
        ("xrange = range", False),
    ],
)
def test_python_2_is_never_judged_as_python_3(k, code, skipped):
    package = k.load(LEGACY, submissions({"accepted/a.py": code}))
    assert package.notes == ("skipped accepted/a.py: it is in Python 2",) * skipped
    assert len(package.examples) == (not skipped)


def test_constants_in_examples_are_replaced_unless_bapctools_made_the_package(k):
    def code(files):
        return k.load(MODERN + "constants: {n: 1}", files).examples[0].source.files[0][1]

    assert code(submissions({"accepted/a.py": "{{n}}"})) == b"1"
    assert code({"generators/generators.yaml": ""}) == b"{{n}}"


def test_which_runs_set_the_time_limit(k):
    def timing(settings, files):
        found = k.load(settings, TWO | submissions(files)).timing
        return found.factor, [(source.name, tests) for source, tests in found.runs]

    files = dict.fromkeys(("accepted/a.py", "wrong_answer/b.py", "time_limit_exceeded/c.py"), ECHO)
    modern = "problem_format_version: 2025-09"
    assert timing("", files) == (5, [("accepted/a.py", None)])
    assert timing(modern, files) == (2, [("accepted/a.py", None), ("wrong_answer/b.py", None)])
    rules = "wrong_answer: {use_for_time_limit: false}\n'*/c.py': {secret/a: {permitted: [AC]}}"
    _, runs = timing(modern, {"submissions.yaml": rules})
    assert runs == [("accepted/a.py", None), ("time_limit_exceeded/c.py", {"secret/a/1"})]


def test_a_derived_limit_is_a_multiple_of_the_resolution(k):
    package = k.load("limits: {time_resolution: 7}", submissions({"accepted/a.py": ECHO}))
    assert k.verify(package).margins[0].time_limit == 7
