"""Results to report on."""

from fractions import Fraction

from judge.model import results
from judge.model.results import Evidence, Report, Result, Verdict

HOSTILE = (
    "</script><!--<script><img src=x onerror=\"document.title='run'\">]]>&amp;'{{ 7*7 }}\0\x1b[2J\r\ud800\uffff\u202e"
)


def case(name, verdict="AC", message="", **evidence):
    shown = Evidence(**evidence) if evidence else None
    return results.TestResult(name, Verdict(verdict), message, 0.25, 2048, sample="sample" in name, evidence=shown)


def row(author, verdict="AC", score=100, **fields):
    fields = {"problem": "sum", "submission": "main.py", "language": "python", "max_score": Fraction(100), **fields}
    outcomes = [(test.verdict, test.message) for test in fields.get("tests", ())]
    if verdict != "AC" and (outcome := (verdict, fields.get("message", ""))) in outcomes:
        fields.setdefault("failed_test", outcomes.index(outcome))
    return Result(author=author, verdict=Verdict(verdict), score=None if score is None else Fraction(score), **fields)


def report(*rows):
    return Report(results=rows)


def hostile_row():
    test = case(HOSTILE, "WA", HOSTILE, input=HOSTILE, output=HOSTILE, answer=HOSTILE, stderr=HOSTILE)
    fields = dict.fromkeys(("problem", "submission", "author_id", "language", "message"), HOSTILE)
    return row(HOSTILE, "WA", 0, tests=(test,), **fields)
