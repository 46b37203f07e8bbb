import pytest
from journals import account
from msgspec.structs import replace

from judge.contest.visibility import shown_result
from judge.model import results
from judge.model.contest import JURY
from judge.model.problem import Checker, Limits, Problem, Rules, Source
from judge.model.results import Evidence, Result, Verdict
from judge.model.scoring import all_or_nothing

INTERACTOR = Checker("kattis", Source("checker", (("checker.py", b""),)))
EVIDENCE = Evidence(input="INPUT", output="OUTPUT", answer="ANSWER", transcript="TALK")
WORDS = "NAME", "MESSAGE", "INPUT", "OUTPUT", "ANSWER", "TALK", "0.731", "4242"


def seen(viewer, verdict, sample, team_message, interactor=None, rule="ioi"):
    rules, scoring = Rules(interactor=interactor), all_or_nothing(1, 100)
    problem = Problem(name="a", limits=Limits(), checker=Checker("tokens"), tests=(), scoring=scoring, rules=rules)
    test = results.TestResult("NAME", verdict, "MESSAGE", 0.731, 4242, sample=sample, evidence=EVIDENCE)
    tests = (replace(test, team_message=team_message),)
    result = Result(problem="a", submission="", language="", verdict=verdict, score=0, max_score=100, tests=tests)
    return shown_result(viewer, replace(result, message="MESSAGE", failed_test=0), rule, problem)


def words_in(result):
    return {word for word in WORDS if word in repr(result)}


@pytest.mark.parametrize(
    ("verdict", "sample", "team_message", "interactor", "hidden"),
    [
        (Verdict.WA, False, None, None, WORDS),
        (Verdict.RE, False, None, None, WORDS),
        (Verdict.WA, True, None, None, ()),
        (Verdict.RE, True, None, None, ()),
        (Verdict.JE, True, None, None, WORDS[1:]),
        (Verdict.WA, True, "", None, ["MESSAGE"]),
        (Verdict.WA, True, "", INTERACTOR, WORDS[1:5]),
    ],
)
def test_what_a_team_sees_of_a_failed_test(verdict, sample, team_message, interactor, hidden):
    assert words_in(seen(account("ann"), verdict, sample, team_message, interactor)) == set(WORDS) - set(hidden)
    assert words_in(seen(JURY, verdict, sample, team_message, interactor)) == set(WORDS)


@pytest.mark.parametrize("rule", ["icpc", "ioi"])
@pytest.mark.parametrize("sample", [True, False])
def test_a_team_reads_what_the_checker_wrote_for_it(sample, rule):
    result = seen(account("ann"), Verdict.WA, sample, "too long", rule=rule)
    assert result.message == "too long" and "MESSAGE" not in words_in(result)
