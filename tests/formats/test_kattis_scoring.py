import pytest
from kattis_support import ECHO, LEGACY, MODERN, cases, validator, wrong_on
from package_support import earned

SCORING = "type: scoring\n"
GROUPED = cases("sample/1", "secret/a/2", "secret/a/3", "secret/b/4")


def configs(name, **texts):
    return {f"data/{folder.replace('top', '').replace('_', '/')}/{name}": text for folder, text in texts.items()}


def test_by_default_every_legacy_test_pays_one_point_and_a_rejected_submission_earns_none(k):
    package = k.load(LEGACY + SCORING, GROUPED)
    assert k.earns(package, ECHO) == ("AC", 4)
    assert k.earns(package, wrong_on(3)) == ("WA", 0)


def test_a_rejected_legacy_group_still_adds_to_an_accepted_parent(k):
    groups = configs("testdata.yaml", top="grader_flags: always_accept", secret="grader_flags: sum")
    assert k.earns(k.load(LEGACY + SCORING, GROUPED | groups), wrong_on(3)) == ("PA", 2)


@pytest.mark.parametrize("version", ["legacy", "2023-07-draft"])
def test_subtasks_by_grader_flags(k, version):
    groups = configs(
        "testdata.yaml",
        top="on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
        secret="grader_flags: first_error accept_if_any_accepted",
        secret_a="on_reject: break\naccept_score: 30\ngrader_flags: min",
        secret_b="on_reject: break\naccept_score: 70\ngrader_flags: min",
    )
    package = k.load(f"problem_format_version: {version}\n{LEGACY}{SCORING}", GROUPED | groups)
    assert k.earns(package, wrong_on(1)) == ("AC", 100)
    assert k.earns(package, wrong_on(3)) == ("PA", 70)
    assert k.earns(package, wrong_on(2, 4)) == ("WA", 0)


def test_the_worst_error_is_the_verdict_when_judging_goes_on(k):
    package = k.load(LEGACY, GROUPED | {"data/testdata.yaml": "on_reject: continue"})
    assert k.earns(package, "assert input() != '4'") == ("RE", 0)


def test_a_legacy_validator_gives_the_score(k):
    files = {"output_validators/v.py": validator("leave('score.txt', said)")}
    settings = LEGACY + SCORING + "validation: custom score"
    assert k.earns(k.load(settings, files), "print(2.5)") == ("AC", 2.5)
    assert k.earns(k.load(settings, {"data/testdata.yaml": "range: 0 10"}), "print(2.5)") == ("PA", 2.5)


def test_domjudge_pays_once_for_a_group(k):
    groups = configs(
        "testdata.yaml", top="on_reject: continue", secret_a="accept_score: 60", secret_b="accept_score: 40"
    )
    example = {"submissions/wrong_answer/a.py": "# @EXPECTED_SCORE@: 60\n" + wrong_on(4)}
    package = k.load(LEGACY + SCORING, GROUPED | groups | example)
    assert package.scoring.points == 100
    assert k.surprises(package) == set()


DOMJUDGE = {"domjudge-problem.ini": "name = Echo"}


@pytest.mark.parametrize(
    ("group", "status", "feedback", "expected"),
    [
        ("range: 0 100", 42, {"score": 100}, ("AC", 100)),
        ("range: 0 100", 42, {"score": 70}, ("PA", 70)),
        ("range: 0 100", 42, {}, ("PA", 0)),
        ("range: 0 100", 43, {"score": 30}, ("WA", 30)),
        ("range: 0 100", 42, {"score": -1}, "JE"),
        ("accept_score: 25", 42, {"score": 70}, ("AC", 25)),
    ],
)
def test_domjudge_counts_a_plain_validators_score_but_not_on_samples(k, group, status, feedback, expected):
    files = cases("sample/1", "secret/a/2") | configs("testdata.yaml", secret_a=group) | {"output_validators/v.py": ""}
    package = k.load(LEGACY + SCORING + "validation: custom", files | DOMJUDGE)
    assert earned(package, status, **feedback) == expected


def test_domjudges_verdict_is_the_first_failure_outside_the_samples(k):
    groups = configs("testdata.yaml", top="on_reject: continue", secret_a="accept_score: 6", secret_b="accept_score: 4")
    package = k.load(LEGACY + SCORING, GROUPED | groups | DOMJUDGE)
    result = k.run(package, "n = int(input())\nassert n in (2, 3)\nprint(2)")
    assert (result.verdict, result.failure.name) == ("WA", "secret/a/3")


@pytest.mark.parametrize(
    ("secret", "status", "feedback", "expected"),
    [
        ("score_aggregation: pass-fail", 42, {}, ("AC", 100)),
        ("score_aggregation: pass-fail", 42, {"score_multiplier": 0.5}, "JE"),
        ("score_aggregation: pass-fail", 42, {"score_multiplier": 1}, "JE"),
        ("score_aggregation: pass-fail", 42, {"score": 0}, "JE"),
        ("max_score: 10", 42, {"score": 4}, ("PA", 4)),
        ("max_score: 10", 42, {"score": 11}, "JE"),
        ("max_score: 0", 42, {"score": 1}, "JE"),
        ("max_score: 10", 43, {}, ("WA", 0)),
        ("max_score: 10", 43, {"score": 0}, "JE"),
        ("max_score: unbounded", 42, {"score": 400}, ("AC", 400)),
        ("max_score: unbounded", 42, {"score": -1}, "JE"),
        ("max_score: unbounded", 42, {}, "JE"),
        ("max_score: unbounded", 42, {"score_multiplier": 1}, "JE"),
    ],
)
def test_the_scores_that_2025_09_allows_a_validator(k, secret, status, feedback, expected):
    files = cases("sample/1", "secret/2") | configs("test_group.yaml", secret=secret) | {"output_validator/v.py": ""}
    assert earned(k.load(MODERN + SCORING, files), status, **feedback) == expected


def test_a_multiplier_in_a_pass_fail_problem_is_a_judge_error(k):
    package = k.load(MODERN, {"output_validator/v.py": validator("leave('score_multiplier.txt', 1)")})
    result = k.run(package, ECHO)
    assert (result.verdict, result.message) == (
        "JE",
        "the checker gave a score on secret/1, which can only pass or fail",
    )


def test_earning_more_than_a_parents_maximum_is_a_judge_error(k):
    groups = configs("test_group.yaml", secret_a="max_score: 80", secret_b="max_score: 80")
    package = k.load(MODERN + SCORING, GROUPED | groups)
    assert (package.scoring.points, earned(package, 42), earned(package, 43)) == (100, "JE", ("WA", 0))
    assert "are worth 160 points" in package.notes[0]
    assert earned(k.load(MODERN.replace("2025-09", "2023-07-draft") + SCORING, GROUPED), 42) == ("AC", 160)


def test_tests_share_100_points_and_samples_earn_none(k):
    assert k.earns(k.load(MODERN + SCORING, GROUPED), wrong_on(1, 2, 3))[1] * 3 == 100


def test_groups_and_their_requirements(k):
    groups = configs(
        "test_group.yaml",
        secret_a="max_score: 40\nscore_aggregation: sum\nrequire_pass: sample",
        secret_b="max_score: 60",
    )
    package = k.load(MODERN + SCORING, GROUPED | groups)
    assert k.earns(package, wrong_on(2, 4)) == ("PA", 20)
    assert k.earns(package, wrong_on(1)) == ("PA", 60)


def test_a_group_may_require_only_an_earlier_one(k):
    groups = configs("test_group.yaml", secret_a="require_pass: secret/b", secret_b="")
    assert "line 1: 'secret/b' is not an earlier group" in k.refusal(MODERN + SCORING, GROUPED | groups)


def test_the_scoring_key_of_the_drafts(k):
    groups = configs("testdata.yaml", secret_a="scoring: {score: 30, aggregation: min}", secret_b="args: []")
    assert k.earns(k.load(MODERN + SCORING, GROUPED | groups), wrong_on(3)) == ("PA", 70)


@pytest.mark.parametrize(
    ("most", "file", "earned"), [("10", "score_multiplier.txt", ("PA", 5)), ("unbounded", "score.txt", ("AC", 0.5))]
)
def test_a_validator_gives_part_of_the_score(k, most, file, earned):
    files = {"output_validator/v.py": validator(f"leave('{file}', said)")}
    package = k.load(MODERN + SCORING, files | configs("test_group.yaml", secret=f"max_score: {most}"))
    assert k.earns(package, "print(0.5)") == earned
