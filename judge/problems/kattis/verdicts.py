"""Maps Kattis verdicts, submission folders and DOMjudge's @EXPECTED_...@ comments to our verdicts."""

import re
from collections.abc import Iterable
from fractions import Fraction

from judge.model.problem import Source
from judge.model.results import Verdict

# Kattis has no OLE. Its judges report too much output as WA, TLE or RTE.
_MEANINGS = {"AC": "AC", "PA": "PA", "WA": "WA OLE", "TLE": "TLE OLE", "RTE": "RE MLE OLE", "CE": "CE"}
_DOMJUDGE = {
    "CORRECT": "AC",
    "ACCEPTED": "AC",
    "WRONG-ANSWER": "WA",
    "NO-OUTPUT": "WA",
    "PRESENTATION-ERROR": "WA",
    "TIMELIMIT": "TLE",
    "TIME-LIMIT-EXCEEDED": "TLE",
    "RUN-ERROR": "RTE",
    "RUN-TIME-ERROR": "RTE",
    "MEMORY-LIMIT": "RTE",
    "OUTPUT-LIMIT": "RTE",
    "COMPILER-ERROR": "CE",
}
STANDARD_FOLDERS = {"accepted": "AC", "wrong_answer": "WA", "time_limit_exceeded": "TLE", "run_time_error": "RTE"}
FOLDERS = STANDARD_FOLDERS | {
    "partially_accepted": "PA",
    "rejected": "WA TLE RTE",
    "brute_force": "TLE RTE",
    "runtime_error": "RTE",
    "memory_limit_exceeded": "RTE",
    "output_limit": "RTE",
    "no_output": "WA",
    "compiler_error": "CE",
}


def to_verdicts(names: Iterable[str], partial_is_accepted: bool = False) -> frozenset[Verdict]:
    """Our verdicts that satisfy these Kattis ones. With `partial_is_accepted`, PA satisfies AC."""
    verdicts = frozenset(Verdict(each) for name in names for each in _MEANINGS[name].split())
    return verdicts | {Verdict.PA} if partial_is_accepted and Verdict.AC in verdicts else verdicts


def tagged_verdicts(source: Source) -> list[str]:
    """The verdicts in an @EXPECTED_RESULTS@ comment. Empty if any word is not a verdict, as in CHECK-MANUALLY."""
    written = _tag(source, "RESULTS") or _tag(source, "SCORE")  # DOMjudge takes verdicts under either
    names = [each.upper().replace("_", "-") for each in re.findall(r"\w[\w-]*", written)]
    return [_DOMJUDGE[name] for name in names] if _DOMJUDGE.keys() >= set(names) else []


def tagged_score(source: Source) -> Fraction | None:
    number = re.match(r"-?\d{1,18}(\.\d{1,18})?", _tag(source, "SCORE"))
    return Fraction(number[0]) if number else None


def _tag(source: Source, name: str) -> str:
    pattern = re.compile(rf"(?i)@EXPECTED_{name}@:[ \t]*(.*)".encode())
    return next((found[1].decode(errors="replace") for _, code in source.files if (found := pattern.search(code))), "")
