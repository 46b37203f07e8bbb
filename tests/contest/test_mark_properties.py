"""Invariants of the one function that gives a mark, over random attempts."""

import random
from fractions import Fraction

import pytest
from journals import Played, at
from msgspec.structs import replace

from judge.model.record import Edition, VerdictByHand
from judge.model.results import Verdict

RULES = "best", "last", "ioi", "icpc"


def play(rng, rule):
    played = Played(rule=rule, duration=None, freeze=None, due=at(1000), late_penalty=Fraction(rng.choice([0, 30])))
    for minute in sorted(rng.sample(range(4000), rng.randint(1, 4))):
        submit(played, rng, minute)
    return played


def submit(played, rng, minute, number=None):
    small, large = rng.choice([0, 10, 30]), rng.choice([0, 35, 70])
    played.rule(
        number or played.submit("ann", minute), "AC" if small + large == 100 else "WA", small=small, large=large
    )


@pytest.mark.parametrize("rule", ["best", "ioi"])
def test_raising_a_score_never_lowers_the_mark_or_takes_it_past_the_maximum(rule):
    rng = random.Random(rule)
    for _ in range(150):
        played = play(rng, rule)
        number = rng.choice(list(played.contest.submissions))
        own, marks = played.contest.submissions[number].score, {}
        tested = played.mark("ann").score
        for score in sorted({own, *rng.sample(range(101), 4)}):
            played.apply(VerdictByHand(number, Verdict.PA, Fraction(score), "why", time=at(5000)))
            marks[score] = played.mark("ann").score
        assert list(marks.values()) == sorted(marks.values()) and marks[own] == tested and max(marks.values()) <= 100


@pytest.mark.parametrize("rule", RULES)
def test_a_mark_is_final_only_if_no_pending_attempt_changes_it(rule):
    rng, finals = random.Random(rule), 0
    for _ in range(200):
        played = play(rng, rule)
        so_far = played.mark("ann").score
        number = played.submit("ann", rng.randrange(5000), rng.choice([None, "JE"]))
        waiting = played.mark("ann")
        assert waiting.score == played.cell("ann").score == so_far
        submit(played, rng, 0, number)
        assert waiting.final_score in (None, played.mark("ann").score)
        finals += waiting.final_score is not None
    assert 0 < finals < 200


@pytest.mark.parametrize("rule", RULES)
def test_an_outdated_score_is_at_most_the_problems_maximum(rule):
    played = Played(rule=rule)
    played.submit("ann", 1, "AC", small=30, large=70)
    config = played.contest.config
    played.apply(Edition(config=replace(config, problems=(replace(config.problems[0], max_score=Fraction(60)),))), 2)
    assert played.cell("ann").score == 60
