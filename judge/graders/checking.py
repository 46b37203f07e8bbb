"""Each kind of checker, adapted to one result."""

import contextlib
import os
from functools import partial
from typing import BinaryIO

from checkers.outcome import AnswerNeeded, apply_check
from checkers.standard import STANDARD
from judge.graders import external
from judge.graders.integer_cache import parsed_input
from judge.graders.protocols import Judgement
from judge.graders.worker import Worker
from judge.model.problem import Checker, Files, Test
from judge.sandbox import streams


def check(
    worker: Worker, checker: Checker, test: Test, output: bytes, caller: object, feedback: Files = ()
) -> Judgement:
    """Raises JudgeError if the checker fails, and AnswerNeeded if it reads an answer that the test lacks."""
    if checker.source is None:
        judgement = _compare(checker, test, output)
    elif checker.name == "python":
        judgement = _call(worker, checker, test, output, caller)
    else:
        judgement = _run(worker, checker, test, output, feedback)
    if checker.then and judgement.share == 1:
        return check(worker, checker.then, test, output, caller, judgement.feedback)
    return judgement


def _compare(checker: Checker, test: Test, output: bytes) -> Judgement:
    answer = None
    if test.answer:
        with open(test.answer.path, "rb", 0) as file:
            answer = file.read()
    if checker.name == "kattis":
        from checkers.kattis import default_validator

        return Judgement(*apply_check(default_validator(test.setup.checker_args), b"", output, answer))
    return Judgement(*apply_check(partial(STANDARD[checker.name], **checker.options), b"", output, answer))


def _call(worker: Worker, checker: Checker, test: Test, output: bytes, caller: object) -> Judgement:
    assert checker.source
    host = worker.host(checker.source, "check")
    parsed = parsed_input(worker.builder.cache, test.input)
    paths = {"given": test.input.path, "answer": test.answer and test.answer.path, "parsed": parsed}
    with contextlib.ExitStack() as stack:
        files: dict[str, BinaryIO] = {"output": stack.enter_context(streams.blank())}
        files["output"].write(output)  # the checker's own copy, so it needs no seal
        files |= {name: stack.enter_context(open(path, "rb", 0)) for name, path in paths.items() if path}
        reply = host.call(caller, {"files": list(files)}, [file.fileno() for file in files.values()])
    if reply.needs_answer:
        raise AnswerNeeded(reply.error)
    return Judgement(reply.share, reply.message or "")


def _run(worker: Worker, checker: Checker, test: Test, output: bytes, feedback: Files) -> Judgement:
    given, answer = test.input.path, test.answer.path if test.answer else "/dev/fd/3"
    args = {
        "testlib": (given, external.OUTPUT, answer),
        "cms": (given, answer, external.OUTPUT),
        "kattis": (given, answer, external.FEEDBACK),
    }[checker.name]
    files = ((external.OUTPUT, output),) if external.OUTPUT in args else ()
    command = external.command_for(worker, checker, test, args, files, feedback)
    # A missing answer is a blank one whose date of access tells whether the checker read it.
    with streams.holding(b"" if files else output) as stdin, streams.holding(b"\n") as blank:
        os.utime(blank.fileno(), (0, 0))
        run, printed = worker.capture(command, [stdin.fileno(), blank.fileno()], forks=True)
        if os.fstat(blank.fileno()).st_atime:
            raise AnswerNeeded
    return external.judgement_of(worker, checker, run, printed)
