"""Reads the verdict from a checker's or an interactor's exit status and messages, by each protocol. Pure."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from judge.errors import JudgeError
from judge.model.problem import Checker, Files
from judge.model.results import Verdict
from judge.sandbox.command import RunResult

_MAX_MESSAGE_BYTES = 4096
_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43
_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
# An uncaught exception ends most runtimes with status 1 or 2, which testlib reads as a rejection.
_UNCAUGHT = r"(?m)^(Traceback \(most recent|Exception in thread|goroutine \d+ \[|Node\.js v|\w*Error: )"
_CMS_WORDS = {"success": "", "wrong": "the output is not right", "partial": "the output is partly right"}


class CheckResult(NamedTuple):
    share: float  # of the test's points
    message: str
    points: float | None = None
    accepted: bool = False  # even though the share is 0
    feedback: Files = ()  # what a kattis program left in its feedback folder

    @property
    def verdict(self) -> Verdict:
        return Verdict.AC if self.share == 1 else Verdict.PA if self.share or self.accepted else Verdict.WA


def interpret(checker: Checker, run: RunResult, stdout: bytes, feedback: Mapping[str, bytes]) -> CheckResult:
    """For a program that exited by itself. Raises JudgeError if it broke its protocol."""
    stderr = _text(run.stderr)
    try:
        if checker.name == "kattis":
            return _kattis(run.exit_code, stderr, feedback)
        if checker.name == "testlib":
            return _testlib(run.exit_code, stderr or _text(stdout), checker.options.get("points", "share"))
        return _cms(run.exit_code, _text(stdout), stderr)
    except ValueError as error:
        last_line = stderr.rpartition("\n")[2]
        raise JudgeError(
            f"{checker.source and checker.source.name} {error}" + f": {last_line}" * bool(stderr)
        ) from None


def _kattis(status: int, stderr: str, feedback: Mapping[str, bytes]) -> CheckResult:
    notes = [_text(feedback.get(name, b"")) for name in ("judgemessage.txt", "teammessage.txt")]
    message = notes[0] or notes[1]
    if status not in (_KATTIS_ACCEPTS, _KATTIS_REJECTS):
        detail = _text(feedback.get("judgeerror.txt", b"")) or message
        raise ValueError(f"exited with status {status}, not 42 or 43" + f" ({detail})" * bool(detail))
    if status == _KATTIS_REJECTS:
        if "nextpass.in" in feedback:
            raise ValueError("asked for another pass, and yet rejected this one")
        return CheckResult(0, message or stderr or "the output validator rejected the output")
    if "score_multiplier.txt" in feedback:
        if "score.txt" in feedback:
            raise ValueError("wrote both score.txt and score_multiplier.txt")
        share = _number(_text(feedback["score_multiplier.txt"]), 1)
        return CheckResult(share, message or _partly(share), accepted=True, feedback=tuple(feedback.items()))
    points = _number(_text(feedback["score.txt"]), math.inf, -math.inf) if "score.txt" in feedback else None
    return CheckResult(1, message, points, feedback=tuple(feedback.items()))


def _testlib(status: int, stderr: str, scale: str) -> CheckResult:
    if partly := re.search(r"(?m)\Apartially correct \((\d+)\)", stderr):  # its exit status is that same number
        return CheckResult(min(int(partly[1]) / 100, 1), stderr)
    if status == 0:
        return CheckResult(1, "")
    if status == _TESTLIB_POINTS:
        written = re.search(r"(?m)^points (\S+)", stderr)
        value = _number(written[1] if written else stderr.partition(" ")[0], math.inf if scale == "absolute" else 100)
        if scale == "absolute":
            return CheckResult(float(value > 0), stderr, value)
        return CheckResult(value / 100 if scale == "percent" or value > 1 else value, stderr)
    if status in _TESTLIB_REJECTIONS and (stderr.startswith("wrong ") or not re.search(_UNCAUGHT, stderr)):
        return CheckResult(0, stderr.removeprefix("wrong answer ") or "the checker rejected the output")
    raise ValueError("found the problem at fault" if status == 3 else f"failed with status {status}")


def _cms(status: int, printed: str, stderr: str) -> CheckResult:
    if status:
        raise ValueError(f"failed with status {status}")
    share, line = _number(printed.partition("\n")[0], 1), stderr.partition("\n")[0]
    word = line.removeprefix("translate:")
    return CheckResult(share, _CMS_WORDS.get(word, line) if word != line else line or _partly(share))


def _number(written: str, high: float, low: float = 0) -> float:
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not (low <= value <= high and math.isfinite(value)):
        raise ValueError(f"gave {written[:40]!r} as the score" + f", not a number from 0 to {high:g}" * (high < 1e9))
    return value


def _partly(share: float) -> str:
    return "" if share == 1 else f"the checker gave {share:.0%} of the points"


def _text(data: bytes) -> str:
    return data[:_MAX_MESSAGE_BYTES].decode(errors="replace").strip()
