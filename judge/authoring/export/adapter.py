"""Runs a checker or a validator under the Kattis protocol. It is copied into the package, beside that program.

Usage: adapter.py PROTOCOL PROGRAM [INPUT ANSWER FEEDBACK [partial]]
PROGRAM is a Python file for the protocols `check` and `validate`, and otherwise a command.
An input validator gets its own arguments instead; for `validate` that is one, with its keyword arguments as JSON.
In the environment, CHECKER is the command that follows an `interactor`, and POINTS and CHECKER_POINTS are what
the testlib points of PROGRAM and of CHECKER are out of.
"""

from __future__ import annotations

import importlib.util
import json
import os
import re
import shlex
import subprocess
import sys
import traceback
from pathlib import Path
from typing import Any

ACCEPTS, REJECTS, FAILS = 42, 43, 1
_TESTLIB_REJECTIONS = (1, 2, 4, 8)
_TESTLIB_POINTS = 7
# An uncaught exception ends Python with status 1, which testlib reads as a rejection.
_UNCAUGHT = r"(?m)^(Traceback \(most recent|\w*Error: )"


def check(program: str, given: Path, answer: Path, feedback: Path) -> tuple[float, str]:
    from checkers.outcome import apply_check

    outcome = apply_check(_load(program).check, given.read_bytes(), sys.stdin.buffer.read(), answer.read_bytes())
    return outcome.share, outcome.message


def testlib(program: str, given: Path, answer: Path, feedback: Path) -> tuple[float, str]:
    output = feedback / "output"
    status, stdout, message = _run(program, output, given, output, answer)
    return _testlib_result(status, message or stdout, "POINTS")


def interactor(program: str, given: Path, answer: Path, feedback: Path) -> tuple[float, str]:
    output = feedback / "output"
    output.touch()
    files = [str(path) for path in (given, output, answer)]
    # SIGPIPE stays ignored, so that a submission that ends early is rejected and does not kill the interactor.
    done = subprocess.run([*shlex.split(program), *files], stderr=subprocess.PIPE, restore_signals=False)
    result = _testlib_result(done.returncode, done.stderr.decode(errors="replace").strip(), "POINTS")
    if result[0] == 1 and os.environ["CHECKER"]:
        checker = shlex.split(os.environ["CHECKER"])
        done = subprocess.run([*checker, *files], stdin=subprocess.DEVNULL, capture_output=True)
        message = (done.stderr or done.stdout).decode(errors="replace").strip()
        result = _testlib_result(done.returncode, message, "CHECKER_POINTS")
    output.unlink()
    return result


def _testlib_result(status: int, message: str, scale_variable: str) -> tuple[float, str]:
    for found in re.finditer(r"partially correct \((\d+)\)", message):  # it exits with that number, or 50 more
        percent, before = int(found[1]), message[: found.start()]
        # After other text, it may be the submission's own words, quoted in a rejection.
        quoted = status and re.search(r"(?m)^(wrong answer|wrong output format|FAIL) ", before)
        if not before or (status in (percent, 50 + percent) and not quoted):
            return min(percent / 100, 1), message
    if status == 0:
        return 1, message
    if status == _TESTLIB_POINTS:
        written = re.search(r"(?m)^points (\S+)", message) or re.search(r"points (\d\S*)", message)
        points = float(written[1] if written else message.partition(" ")[0])
        return points / float(os.environ[scale_variable]), message
    if status in _TESTLIB_REJECTIONS and (message.startswith("wrong ") or not re.search(_UNCAUGHT, message)):
        return 0, message
    raise RuntimeError(f"the checker failed with status {status}: {message}")


def cms(program: str, given: Path, answer: Path, feedback: Path) -> tuple[float, str]:
    output = feedback / "output"
    status, stdout, message = _run(program, output, given, answer, output)
    if status:
        raise RuntimeError(f"the checker failed with status {status}: {message}")
    return float(stdout.partition("\n")[0]), message


def validate(program: str, keywords: str = "{}") -> int:
    from checkers import InvalidInput, Reader, WrongAnswer

    given, function = Reader(sys.stdin.buffer.read(), "input", InvalidInput), _load(program).validate
    try:
        if function(given, **json.loads(keywords)) is False:
            return REJECTS
        given.end()
    except (InvalidInput, WrongAnswer, AssertionError) as error:
        print(error, file=sys.stderr)
        return REJECTS
    return ACCEPTS


def _load(entry: str) -> Any:
    spec = importlib.util.spec_from_file_location(Path(entry).stem, os.path.abspath(entry))
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _run(program: str, output: Path, *args: Path) -> tuple[int, str, str]:
    output.write_bytes(sys.stdin.buffer.read())
    try:
        done = subprocess.run([*shlex.split(program), *map(str, args)], stdin=subprocess.DEVNULL, capture_output=True)
    finally:
        output.unlink()
    return done.returncode, done.stdout.decode(errors="replace").strip(), done.stderr.decode(errors="replace").strip()


def _report(share: float, message: str, feedback: Path, allows_partial: bool) -> int:
    if not 0 <= share <= 1:
        raise RuntimeError(f"the checker gave {share} of the points")
    if message:
        (feedback / "judgemessage.txt").write_bytes(message.encode(errors="replace") + b"\n")
    if share == 1:
        return ACCEPTS
    if not (share and allows_partial):  # Kattis forbids a score multiplier on a pass-fail test
        return REJECTS
    (feedback / "score_multiplier.txt").write_text(f"{share!r}\n")
    return ACCEPTS


def main(protocol: str, program: str, *args: str) -> int:
    paths = [Path(os.path.abspath(arg)) for arg in args[:3]]
    os.chdir(os.path.dirname(os.path.abspath(__file__)))  # where the program's data files are
    if hasattr(sys, "set_int_max_str_digits"):  # quoting a contestant's huge number must not crash a checker
        sys.set_int_max_str_digits(0)
    if protocol == "validate":
        return validate(program, *args[:1])
    if protocol == "program":
        return ACCEPTS if subprocess.call([*shlex.split(program), *args]) in (0, ACCEPTS) else REJECTS
    given, answer, feedback = paths
    if protocol == "kattis":
        command = shlex.split(program)
        os.execvp(command[0], [*command, str(given), str(answer), f"{feedback}/", *args[3:]])
    protocols = {"check": check, "testlib": testlib, "cms": cms, "interactor": interactor}
    share, message = protocols[protocol](program, given, answer, feedback)
    return _report(share, message, feedback, "partial" in args[3:])


if __name__ == "__main__":
    try:
        status = main(*sys.argv[1:])
    except BaseException:  # even a checker's exit(42) is a failure, not a verdict
        traceback.print_exc()
        status = FAILS
    sys.exit(status)
