"""Each kind of checker, adapted to one result: a share of the points, and a message."""

import contextlib
from functools import partial
from pathlib import Path

from checkers.outcome import AnswerNeeded, Outcome, apply_check
from checkers.standard import STANDARD
from judge.grading.worker import Worker
from judge.model.problem import Checker, Test
from judge.model.results import Verdict
from judge.sandbox import streams


def check(worker: Worker, checker: Checker, test: Test, output: bytes, caller: object) -> Outcome:
    """Raises JudgeError if the checker fails, and AnswerNeeded if it reads an answer that the test lacks."""
    if checker.source is None:
        answer = Path(test.answer.path).read_bytes() if test.answer else None
        return apply_check(partial(STANDARD[checker.name], **checker.options), b"", output, answer)
    with contextlib.ExitStack() as stack:
        files = [stack.enter_context(open(test.input.path, "rb", 0)), stack.enter_context(streams.holding(output))]
        files += [stack.enter_context(open(test.answer.path, "rb", 0))] if test.answer else []
        reply = worker.host(checker.source, "check").call(caller, {}, [file.fileno() for file in files])
    if reply.needs_answer:
        raise AnswerNeeded(reply.error)
    return Outcome(reply.share, reply.message or "")


def verdict_of(outcome: Outcome) -> Verdict:
    return Verdict.AC if outcome.share == 1 else Verdict.PA if outcome.share else Verdict.WA
