import pytest

from support import SETTINGS, SUM_PY, verdicts

NAMES = ("sample/1", "secret/small/2", "secret/small/3", "secret/large/4", "secret/large/5", "secret/bonus/6")
TESTS = {name: (f"{name[-1]} 0", name[-1]) for name in NAMES}
GROUPS = """\
groups:
  - {name: small, points: 30}
  - {name: large, points: 50, tests: [large, secret/small/3], scoring: sum}
  - {name: bonus, points: 20, requires: [small]}
"""


def failing_on(number):
    return f"n = int(input().split()[0]); print(n * (n != {number}))"


def test_groups_score_depend_and_share(w):
    problem = w.problem(TESTS, SETTINGS + GROUPS)
    report = w.json("run", problem, w.write("a.py", SUM_PY), "-j", 1, status=0)
    assert (report["runs"]["executed"], report["results"][0]["score"]) == (6, 100)

    result = w.expect("WA", "a.py", failing_on(2), problem=problem)
    groups = [(group["name"], group["verdict"], group["score"]) for group in result["groups"]]
    assert groups == [("small", "WA", 0), ("large", "AC", 50), ("bonus", "SKIPPED", 0)]
    assert verdicts(result) == ["AC", "SKIPPED", "AC", "AC", "WA", "AC"]
    assert w.expect("WA", "a.py", failing_on(2), "--all-tests", problem=problem)["score"] == result["score"] == 50
    assert w.expect("WA", "a.py", failing_on(4), problem=problem)["score"] == pytest.approx(100 - 50 / 3)
    assert "large  WA       33.33/50" in w.judge("run", problem, "a.py").stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[small]", "[smal]", "line 7: 'smal' is not an earlier group; did you mean 'small'?"),
        ("[large,", "[huge,", "line 6: no test matches 'huge'"),
        ("[large,", "[large/4,", "test secret/large/5 is in no group"),
        ("groups:", "points: 10\ngroups:", "each group has its own points"),
    ],
)
def test_a_mistake_in_the_groups_is_named(w, old, new, said):
    assert said in w.refused("show", w.problem(TESTS, SETTINGS + GROUPS.replace(old, new)))
