"""Runs a Kattis package's own grader, which turns the results in a group into the group's verdict and score."""

import re
from fractions import Fraction

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.graders.scoring import Grade, Grading
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.model.problem import CHECK_TIME_S, MIB, TOOL_LIMITS, Source
from judge.model.results import Verdict
from judge.sandbox import streams

_LIMITS = replace(TOOL_LIMITS, time_s=CHECK_TIME_S, output=MIB)
_SENT = {Verdict.RE: "RTE", Verdict.MLE: "RTE", Verdict.PA: "AC"}  # the others keep their names
_REPLY = rb"\s*(AC|WA|TLE|RTE|MLE|OLE|JE)\s+(-?(?:\d{1,30}\.?\d{0,400}|\.\d{1,400})(?:[eE][-+]?\d\d?)?)\s*"


def grade(worker: Worker, grader: Source, grading: Grading) -> Grade:
    """Whatever goes wrong gives JE."""
    try:
        reply = _reply(worker, grader, grading)
    except (JudgeError, OSError) as error:
        return Grade(Verdict.JE, message=str(error))
    if not (found := re.fullmatch(_REPLY, reply)):
        wanted = "a verdict and a score, as in `AC 25`"
        return Grade(Verdict.JE, message=f"{grader.name} printed {text.head(reply).strip()[:80]!r}, not {wanted}")
    name, score = found[1].decode(), Fraction(found[2].decode())
    return Grade(Verdict.RE if name == "RTE" else Verdict(name), score, f"{grader.name} gave the verdict {name}")


def _reply(worker: Worker, grader: Source, grading: Grading) -> bytes:
    program = worker.tool(grader)
    command = replace(program.command(_LIMITS, *grading.args), files=program.working_files())
    lines = "".join(f"{_SENT.get(verdict, verdict)} {float(score)}\n" for verdict, score in grading.members)
    with streams.file_with(lines.encode()) as given:
        run, printed = worker.sandbox("tools").capture(command, given)
    worker.require_intact(grader)
    if failure := failure_of(run, _LIMITS):
        raise JudgeError(f"{grader.name} {failure.message}")
    return printed
