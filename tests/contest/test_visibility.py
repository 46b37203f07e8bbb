import pytest
from journals import account
from msgspec.structs import replace

from judge.contest.visibility import shown_result
from judge.model import results
from judge.model.contest import JURY
from judge.model.problem import Checker, Limits, Problem, Rules, Source
from judge.model.results import Evidence, Result, Verdict
from judge.model.scoring import all_or_nothing

PROGRAM = Source("checker", (("checker.py", b""),))
EVIDENCE = Evidence(input="INPUT", output="OUTPUT", answer="ANSWER", transcript="TALK")
WORDS = "NAME", "MESSAGE", "INPUT", "OUTPUT", "ANSWER", "TALK", "0.731", "4242"


def words_seen(viewer, verdict, sample, checker, interactor=None):
    rules, scoring = Rules(interactor=interactor), all_or_nothing(1, 100)
    problem = Problem(name="a", limits=Limits(), checker=checker, tests=(), scoring=scoring, rules=rules)
    test = results.TestResult("NAME", verdict, "MESSAGE", 0.731, 4242, sample=sample, evidence=EVIDENCE)
    result = Result(problem="a", submission="", language="", verdict=verdict, score=0, max_score=100, tests=(test,))
    shown = repr(shown_result(viewer, replace(result, message="MESSAGE", failed_test=0), "ioi", problem))
    return {word for word in WORDS if word in shown}


@pytest.mark.parametrize(
    ("verdict", "sample", "checker", "interactor", "hidden"),
    [
        (Verdict.WA, False, Checker("tokens"), None, WORDS),
        (Verdict.RE, False, Checker("tokens"), None, WORDS),
        (Verdict.WA, True, Checker("tokens"), None, ()),
        (Verdict.WA, True, Checker("python", PROGRAM), None, ()),
        (Verdict.JE, True, Checker("python", PROGRAM), None, WORDS[1:]),
        (Verdict.WA, True, Checker("kattis", PROGRAM), None, ["MESSAGE"]),
        (Verdict.RE, True, Checker("testlib", PROGRAM), None, ()),
        (Verdict.WA, True, Checker("tokens"), Checker("kattis", PROGRAM), WORDS[1:5]),
    ],
)
def test_what_a_team_sees_of_a_failed_test(verdict, sample, checker, interactor, hidden):
    assert words_seen(account("ann"), verdict, sample, checker, interactor) == set(WORDS) - set(hidden)
    assert words_seen(JURY, verdict, sample, checker, interactor) == set(WORDS)
