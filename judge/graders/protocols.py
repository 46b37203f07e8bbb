"""Reads the verdict from a checker's or an interactor's exit status and messages, by each protocol. Pure."""

import contextlib
import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from checkers.errors import Place
from judge import text
from judge.errors import JudgeError
from judge.model.problem import Checker, Files
from judge.model.results import Verdict
from judge.sandbox.command import RunResult

_MAX_MESSAGE_BYTES = 4096
_UNCUT_STDERR_BYTES = 4000
_KATTIS_ACCEPTS, _KATTIS_REJECTS = 42, 43
_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
# An uncaught exception ends most runtimes with status 1 or 2, which testlib reads as a rejection.
_UNCAUGHT = r"(?m)^(Traceback \(most recent|Exception in thread|goroutine \d+ \[|Node\.js v|\w*Error: )"
_PARTLY = r"partially correct \((\d+)\)"
_HYDRO_VERDICT = r"ok\b|wrong answer\b|wrong output format\b|partially correct \(([^)]*)\)|points (\S+)"
_HYDRO_COMMAND = r"(?m)^\s*(status|score)\((\d{1,9})\)\s*(.*)$"
_HYDRO_ACCEPTED = 1
_SCORE_FILES = {"score.txt", "score_multiplier.txt"}
_CMS_WORDS = {"success": "", "wrong": "the output is not right", "partial": "the output is partly right"}


class CheckResult(NamedTuple):
    share: float  # of the test's points
    message: str
    points: float | None = None
    accepted: bool = False  # even though the share is 0
    feedback: Files = ()  # what a kattis program left in its feedback folder
    scored: bool = False  # it left a score file
    team_message: str | None = None  # if set, `message` is only for the jury
    crashed: bool = False  # a unit test did not reach its end
    place: Place | None = None  # of the mistake that a standard comparison found

    @property
    def verdict(self) -> Verdict:
        if self.crashed:
            return Verdict.RE
        return Verdict.AC if self.share == 1 else Verdict.PA if self.share or self.accepted else Verdict.WA


def interpret(checker: Checker, run: RunResult, stdout: bytes, feedback: Mapping[str, bytes]) -> CheckResult:
    """For a program that exited by itself. Raises JudgeError if it broke its protocol."""
    stderr, hydro = _text(run.stderr), checker.dialect == "hydro"
    try:
        if checker.name == "kattis":
            return (_hydro_kattis if hydro else _kattis)(run.exit_code, stderr, feedback)
        # Only the end of a long stderr is kept, and Hydro's verdict is at its start. The exit status must do.
        if hydro and len(run.stderr) <= _UNCUT_STDERR_BYTES:
            return _hydro_testlib(run.exit_code, stderr)
        if checker.name == "testlib":
            return _testlib(run.exit_code, stderr or _text(stdout), checker)
        if checker.dialect == "open-r1":
            return _open_r1(run.exit_code, _text(stdout))
        return _cms(run.exit_code, _text(stdout), stderr)
    except ValueError as error:
        last_line = stderr.rpartition("\n")[2]
        raise JudgeError(
            f"{checker.source and checker.source.name} {error}" + (f": {last_line}" if stderr else "")
        ) from None


def _kattis(status: int, stderr: str, feedback: Mapping[str, bytes]) -> CheckResult:
    for_team = _text(feedback.get("teammessage.txt", b""))
    message = _text(feedback.get("judgemessage.txt", b"")) or for_team
    result = CheckResult(1, message, scored=not _SCORE_FILES.isdisjoint(feedback), team_message=for_team)
    if status not in (_KATTIS_ACCEPTS, _KATTIS_REJECTS):
        detail = _text(feedback.get("judgeerror.txt", b"")) or message
        raise ValueError(f"exited with status {status}, not 42 or 43" + (f" ({detail})" if detail else ""))
    if status == _KATTIS_REJECTS:
        if "nextpass.in" in feedback:
            raise ValueError("asked for another pass, and yet rejected this one")
        with contextlib.suppress(ValueError):  # only some judges count it, and the others must not fail on it
            result = result._replace(points=_number(_text(feedback.get("score.txt", b"")), math.inf))
        return result._replace(share=0, message=message or stderr or "the output validator rejected the output")
    result = result._replace(feedback=tuple(feedback.items()))
    if "score_multiplier.txt" in feedback:
        if "score.txt" in feedback:
            raise ValueError("wrote both score.txt and score_multiplier.txt")
        share = _number(_text(feedback["score_multiplier.txt"]), 1)
        return result._replace(share=share, message=message or _partly(share), accepted=True)
    points = _number(_text(feedback["score.txt"]), math.inf, -math.inf) if "score.txt" in feedback else None
    return result._replace(points=points)


def _hydro_kattis(status: int, stderr: str, feedback: Mapping[str, bytes]) -> CheckResult:
    """Hydro gives all the points for an acceptance, and those in score.txt for a rejection."""
    if status == _KATTIS_ACCEPTS:
        feedback = {name: content for name, content in feedback.items() if name not in _SCORE_FILES}
    result = _kattis(status, stderr, feedback)
    return result._replace(accepted=bool(result.points))


def _testlib(status: int, stderr: str, checker: Checker) -> CheckResult:
    if (percent := _testlib_percent(status, stderr)) is not None:
        return CheckResult(min(percent / 100, 1), stderr)
    if status == 0:
        return CheckResult(1, "")
    if status == _TESTLIB_POINTS:
        written = re.search(r"(?m)^points (\S+)", stderr) or re.search(r"points (\d\S*)", stderr)
        return _testlib_points(written[1] if written else stderr.partition(" ")[0], stderr, checker)
    if status in _TESTLIB_REJECTIONS and not _crashed(stderr):
        return CheckResult(0, stderr.removeprefix("wrong answer ") or "the checker rejected the output")
    raise ValueError("found the problem at fault" if status == 3 else f"failed with status {status}")


def _testlib_points(written: str, stderr: str, checker: Checker) -> CheckResult:
    """testlib leaves the scale to the judge that runs it."""
    value, scale = _number(written, math.inf), checker.options.get("points")
    if scale == "absolute":
        return CheckResult(float(value > 0), stderr, value)
    if scale == "percent" or (checker.dialect == "hydro" and value > 1):
        return CheckResult(_number(written, 100) / 100, stderr)
    most = checker.options.get("max_points", 1)
    if value > most:
        remedy = "give its scale as `max_points` under `checker` or `interactor` in problem.yaml"
        raise ValueError(f"gave {value:g} points out of {most:g}; {remedy}")
    return CheckResult(value / most, stderr)


def _testlib_percent(status: int, stderr: str) -> int | None:
    """The N of `partially correct (N)`, with which testlib exits with status N, or with 50 + N."""
    for found in re.finditer(_PARTLY, stderr):
        percent, before = int(found[1]), stderr[: found.start()]
        # After other text, it may be the submission's own words, quoted in a rejection.
        quoted = status and re.search(r"(?m)^(wrong answer|wrong output format|FAIL) ", before)
        if not before or (status in (percent, 50 + percent) and not quoted):
            return percent
    return None


def _hydro_testlib(status: int, stderr: str) -> CheckResult:
    """Hydro reads the verdict from the first words of stderr, whatever the exit status."""
    found = re.match(_HYDRO_VERDICT, stderr)
    if not found:
        if stderr.startswith("FAIL") or _crashed(stderr):
            raise ValueError("found the problem at fault" if stderr.startswith("FAIL") else "crashed")
        # Hydro would reject these, though the checker may have meant to accept.
        if not stderr or re.search(r"(?m)^(ok\b|points |partially correct )", stderr):
            raise ValueError(f"exited with status {status}, and stderr does not begin with `ok` or `wrong answer`")
        return _with_hydro_commands(CheckResult(0, stderr), stderr)
    rest = stderr[found.end() :].strip()
    if found[0] == "ok":
        return _with_hydro_commands(CheckResult(1, ""), stderr)
    if not found.lastindex:
        message = stderr.removeprefix("wrong answer").strip() or "the checker rejected the output"
        return _with_hydro_commands(CheckResult(0, message), rest)
    value = _number(found[found.lastindex], 100)
    share = value / 100 if value > 1 else value
    return _with_hydro_commands(CheckResult(share, stderr), rest if found[1] or share == 1 else stderr)


def _with_hydro_commands(result: CheckResult, message: str) -> CheckResult:
    """At the start of a line of the message, `score(N)` sets the test's points, and `status(N)` its verdict."""
    commands = {}
    while found := re.search(_HYDRO_COMMAND, message):
        commands[found[1]], message = int(found[2]), found[3]
    if not commands:
        return result
    accepted = commands["status"] == _HYDRO_ACCEPTED if "status" in commands else result.share == 1
    if "score" in commands:
        points = float(commands["score"])
        return result._replace(share=float(accepted), points=points, accepted=points > 0)
    if accepted != (result.share == 1):
        raise ValueError("changed the verdict with status(N), and gave no score(N) to go with it")
    return result


def _crashed(stderr: str) -> bool:
    return not stderr.startswith("wrong ") and re.search(_UNCAUGHT, stderr) is not None


def _cms(status: int, printed: str, stderr: str) -> CheckResult:
    if status:
        raise ValueError(f"failed with status {status}")
    share, line = _number(printed.partition("\n")[0], 1), stderr.partition("\n")[0]
    word = line.removeprefix("translate:")
    return CheckResult(share, _CMS_WORDS.get(word, line) if word != line else line or _partly(share))


def _open_r1(status: int, printed: str) -> CheckResult:
    if status:
        raise ValueError(f"failed with status {status}")
    return CheckResult(1, "") if printed in ("1", "100") else CheckResult(0, "the checker rejected the output")


def _number(written: str, high: float, low: float = 0) -> float:
    try:
        value = float(written)
    except ValueError:
        value = math.nan
    if not (low <= value <= high and math.isfinite(value)):
        raise ValueError(
            f"gave {written[:40]!r} as the score" + (f", not a number from 0 to {high:g}" if high < 1e9 else "")
        )
    return value


def _partly(share: float) -> str:
    return "" if share == 1 else f"the checker gave {share:.0%} of the points"


def _text(data: bytes) -> str:
    return text.decode_start(data[:_MAX_MESSAGE_BYTES]).strip()
