"""Runs any kind of checker: a standard comparison, a Python function or a program."""

import contextlib
import os
import re
from collections.abc import Callable
from typing import BinaryIO

from checkers.forgiving import comparison
from checkers.outcome import AnswerNeeded, apply_check
from checkers.standard import STANDARD
from judge import text
from judge.cache import blobs
from judge.graders import external
from judge.graders.integer_cache import open_integers
from judge.graders.protocols import CheckResult
from judge.graders.worker import Worker
from judge.model.problem import Checker, Files, Source, Test
from judge.sandbox import streams

_MAX_BYTES = 1 << 16  # exercises print little, and a long output is not worth comparing again
_PROMPT = re.compile(rb"(?m)^(?=[^\n]*?[A-Za-z\x80-\xff])[^\n]*(?:[^\d\n]:|\d:(?!\d)|[?>])[ \t]*")


def check(
    worker: Worker, checker: Checker, test: Test, output: bytes, caller: object, feedback: Files = ()
) -> CheckResult:
    """Raises JudgeError if the checker fails, and AnswerNeeded if it reads an answer that the test lacks.

    A Python checker is reset whenever `caller` is a different object from the last.
    """
    if checker.name == "none":
        return CheckResult(1.0, "")
    if checker.name == "regex":  # in the sandbox, since a pattern can take any time
        result = _call(worker, Checker("python", as_python_checker(checker)), test, output, caller)
    elif checker.source is None:
        result = _compare(checker, test, output)
    elif checker.name == "python":
        result = _call(worker, checker, test, output, caller)
    else:
        result = _run(worker, checker, test, output, feedback)
    if checker.then and result.share == 1:
        return check(worker, checker.then, test, output, caller, result.feedback)
    return result


def _compare(checker: Checker, test: Test, output: bytes) -> CheckResult:
    if checker.name in STANDARD and test.answer and blobs.is_small_copy_of(test.answer, output):
        return CheckResult(1.0, "")  # the usual case, which needs no file to be read
    answer = None
    if test.answer:
        with open(test.answer.path, "rb", 0) as file:
            answer = file.read()
    if checker.dialect == "cms":
        return compare_bytes(checker, test, _spaced_once(output), answer and _spaced_once(answer))._replace(place=None)
    if checker.dialect != "hydro":
        return compare_bytes(checker, test, output, answer)
    plain_output, plain_answer = _with_plain_line_ends(output), answer and _with_plain_line_ends(answer)
    result = compare_bytes(checker, test, plain_output, plain_answer)
    return result if plain_output is output and plain_answer is answer else result._replace(place=None)


def compare_bytes(checker: Checker, test: Test, output: bytes, answer: bytes | None) -> CheckResult:
    if checker.name == "kattis":
        from checkers.kattis import default_validator

        share, message, place = apply_check(default_validator(test.setup.checker_args), b"", output, answer)
        return CheckResult(share, message, place=place)
    compare = comparison(checker.name, checker.options)
    share, message, place = apply_check(compare, b"", output, answer)
    if not share and answer and checker.name not in ("numbers", "json"):
        message += near_miss(output, answer, lambda *texts: apply_check(compare, b"", *texts).share == 1)
    if place and checker.options.get("ignore_case"):
        # The place is one in lower case, where letters outside ASCII may have another length.
        by_tokens = checker.name in ("tokens", "floats")
        place = place if by_tokens and output.isascii() and answer and answer.isascii() else None
    return CheckResult(share, message, place=place)


def as_python_checker(checker: Checker) -> Source:
    """A standard comparison as a checker.py."""
    code = f"from checkers.forgiving import comparison\n\ncheck = comparison({checker.name!r}, {checker.options!r})\n"
    return Source(f"the {checker.name} comparison", (("checker.py", code.encode()),), entry="checker.py")


def _with_plain_line_ends(data: bytes) -> bytes:
    """Ends every line, even the last, with a line feed and no carriage return."""
    ended = data if data.endswith(b"\n") or not data else data + b"\n"
    return re.sub(rb"(?<!\r)\r+\n", b"\n", ended) if b"\r" in ended else ended


def _spaced_once(data: bytes) -> bytes:
    """Within a line, CMS takes any run of whitespace for any other."""
    return b"\n".join(b" ".join(line.split()) for line in data.split(b"\n"))


def _call(worker: Worker, checker: Checker, test: Test, output: bytes, caller: object) -> CheckResult:
    assert checker.source
    host = worker.host(checker.source, "check")
    paths = {"given": test.input.path, "answer": test.answer and test.answer.path}
    with contextlib.ExitStack() as stack:
        files: dict[str, BinaryIO] = {"output": stack.enter_context(streams.empty_file())}
        files["output"].write(output)  # the checker's own copy, so it needs no seal
        files |= {name: stack.enter_context(open(path, "rb", 0)) for name, path in paths.items() if path}
        if integers := open_integers(worker.builder.cache, test.input):
            files["parsed"] = stack.enter_context(integers)
        reply = host.call(caller, {"files": list(files)}, [file.fileno() for file in files.values()])
    if reply.needs_answer:
        raise AnswerNeeded(reply.error)
    return CheckResult(reply.share, reply.message or "")


def _run(worker: Worker, checker: Checker, test: Test, output: bytes, feedback: Files) -> CheckResult:
    given, answer = test.input.path, test.answer.path if test.answer else "/dev/fd/3"
    args = {
        "testlib": (given, external.OUTPUT, answer),
        "cms": (given, answer, external.OUTPUT),
        "kattis": (given, answer, external.FEEDBACK),
    }[checker.name]
    if checker.dialect == "open-r1":
        output = text.without_empty_lines(output)
    files = ((external.OUTPUT, output),) if external.OUTPUT in args else ()
    command = external.command_for(worker, checker, test, args, files, feedback)
    # A missing answer is a blank one whose date of access tells whether the checker read it.
    with streams.file_with(b"" if files else output) as stdin, streams.file_with(b"\n") as blank:
        os.utime(blank.fileno(), (0, 0))
        run, printed = worker.sandbox("tools").capture(command, stdin, blank.fileno())
        if os.fstat(blank.fileno()).st_atime:
            raise AnswerNeeded
    return external.result_of(worker, checker, run, printed)


def near_miss(output: bytes, answer: bytes, accepts: Callable[[bytes, bytes], bool]) -> str:
    """Words to add to the checker's message, or nothing."""
    if max(len(output), len(answer)) > _MAX_BYTES:
        return ""
    if accepts(_lower(output), _lower(answer)):
        return "; only upper and lower case differ"
    if _joined(output) == _joined(answer):
        return "; only the spacing differs"
    if _joined(_lower(output)) == _joined(_lower(answer)):
        return "; only case and spacing differ"
    bare = _PROMPT.sub(b"", answer).strip()
    if bare and accepts(_PROMPT.sub(b"", output).strip(), bare):
        return "; only a prompt or a label differs"
    return ""


def _lower(data: bytes) -> bytes:
    return data.decode(errors="surrogateescape").lower().encode(errors="surrogateescape")


def _joined(data: bytes) -> bytes:
    return b"".join(data.split())
