"""What the format's verdicts, folders and comments admit among our verdicts."""

import re
from collections.abc import Iterable
from fractions import Fraction

from judge.model.problem import Source
from judge.model.results import Verdict

# The format has four verdicts. Its judges report a flood of output as any of the three rejections.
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


def admitted(names: Iterable[str], partly: bool = False) -> frozenset[Verdict]:
    """With `partly`, AC admits PA: the format calls both accepted."""
    verdicts = frozenset(Verdict(each) for name in names for each in _MEANINGS[name].split())
    return verdicts | {Verdict.PA} if partly and Verdict.AC in verdicts else verdicts


def tagged_verdicts(source: Source) -> list[str]:
    """Empty if one of them is no verdict, as CHECK-MANUALLY is not."""
    written = _tag(source, "RESULTS") or _tag(source, "SCORE")  # DOMjudge takes verdicts under either
    names = [each.upper().replace("_", "-") for each in re.findall(r"\w[\w-]*", written)]
    return [_DOMJUDGE[name] for name in names] if _DOMJUDGE.keys() >= set(names) else []


def tagged_score(source: Source) -> Fraction | None:
    number = re.match(r"-?\d{1,18}(\.\d{1,18})?", _tag(source, "SCORE"))
    return Fraction(number[0]) if number else None


def _tag(source: Source, name: str) -> str:
    pattern = re.compile(rf"(?i)@EXPECTED_{name}@:[ \t]*(.*)".encode())
    return next((found[1].decode(errors="replace") for _, code in source.files if (found := pattern.search(code))), "")
