from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.graders.state import JudgingState
from judge.model import problem as model
from judge.model import results
from judge.model.job import Job
from judge.model.problem import Blob, Checker, Limits, Problem, Source
from judge.model.results import Verdict
from judge.model.scoring import Case, Group, all_or_nothing

OUTCOMES = st.sampled_from([("AC", 1.0)] * 6 + [("WA", 0.0), ("TLE", 0.0), ("PA", 1 / 3), ("JE", 0.0)])


def job(count, scoring, all_tests=False):
    tests = tuple(model.Test(str(index), Blob(f"{index}.in", "", 0), None) for index in range(count))
    problem = Problem(name="p", limits=Limits(), checker=Checker("tokens"), tests=tests, scoring=scoring)
    return Job(problem, Source("s", ()), all_tests)


def per_test(count):
    cases = tuple(Case(index, Fraction(100, count)) for index in range(count))
    return Group(rule="sum", members=cases, points=Fraction(100))


def subtasks(count, rng):
    groups = []
    for name in "abcd":
        cases = tuple(Case(index, Fraction(5)) for index in sorted(rng.sample(range(count), rng.randint(1, count))))
        requires = tuple(group.name for group in groups if rng.random() < 0.3)
        rule = rng.choice(["all", "sum", "min", "max"])
        groups.append(Group(name=name, rule=rule, members=cases, points=Fraction(5), requires=requires))
    return Group(rule="sum", members=tuple(groups), points=Fraction(20))


def play(job, outcomes, workers=1, pick=min):
    """Runs an attempt on several workers, where `pick` says which running test ends next."""
    attempt, running = JudgingState(job), []
    while not attempt.finished:
        while len(running) < workers and (index := attempt.claim()) is not None:
            running.append(index)
        running.remove(index := pick(running))
        verdict, share = outcomes[index]
        attempt.record(index, results.TestResult(str(index), Verdict(verdict), f"on {index}", share=share))
    return attempt.result()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(OUTCOMES, min_size=1, max_size=9), st.integers(2, 5), st.randoms())
def test_neither_parallelism_nor_all_tests_changes_the_outcome(outcomes, workers, rng):
    count = len(outcomes)
    scoring = rng.choice([per_test(count), all_or_nothing(count, Fraction(100)), subtasks(count, rng)])
    serial = play(job(count, scoring), outcomes)
    assert play(job(count, scoring), outcomes, workers, rng.choice) == serial
    full = play(job(count, scoring, all_tests=True), outcomes, workers, rng.choice)
    assert (full.verdict, full.message, full.score, full.groups) == (
        serial.verdict,
        serial.message,
        serial.score,
        serial.groups,
    )
    assert [test.verdict for test in full.tests] == [verdict for verdict, _ in outcomes]


def test_scores_are_exact():
    assert play(job(7, per_test(7)), [("AC", 1.0)] * 7).score == 100
    assert play(job(3, per_test(3)), [("PA", 1 / 3)] * 3).score == Fraction(100, 3)
