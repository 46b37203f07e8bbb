"""Loads a checker, a validator or a generator once, and calls it on request in a forked copy.

A request is a line of JSON on descriptor 0, with open files attached; the reply is another.
"""

from __future__ import annotations

import _socket
import importlib.util
import json
import os
import signal
import struct
import sys
from importlib.machinery import SourceFileLoader
from typing import Any

from checkers import InvalidInput, Reader, WrongAnswer
from checkers.outcome import AnswerNeeded, JuryFault, apply_check
from checkers.parsed import ParsedReader

RENEW = b"\n"  # an empty request asks for a fresh copy
_RENEWING = 77
_FOLDER = os.path.dirname(os.path.abspath(__file__))


def check(module: Any, request: dict[str, Any], files: list[int]) -> dict[str, Any]:
    fds = dict(zip(request["files"], files))
    given: bytes | Reader
    if "parsed" in fds and os.fstat(fds["parsed"]).st_size:
        given = ParsedReader(_contents(fds["parsed"]), lambda: _contents(fds["given"]))
    else:
        given = _contents(fds["given"])
    answer = _contents(fds["answer"]) if "answer" in fds else None
    try:
        share, message, _ = apply_check(module.check, given, _contents(fds["output"]), answer)
    except AnswerNeeded as error:
        return {"error": str(error), "needs_answer": True}
    return {"share": share, "message": message}


def validate(module: Any, request: dict[str, Any], files: list[int]) -> dict[str, Any]:
    given = Reader(_contents(files[0]), "input", InvalidInput)
    try:
        if module.validate(given, **request["args"]) is False:
            return {"message": "the validator returned False"}
        given.end()
    except (InvalidInput, WrongAnswer) as error:
        return {"message": str(error) or "the validator rejected it"}
    except AssertionError as error:
        return {"message": _describe(error)}
    return {}


def generate(module: Any, request: dict[str, Any], files: list[int]) -> dict[str, Any]:
    from checkers.choices import FixedRandom

    class Overrun(BaseException):
        """Not an Exception, which the generator might catch."""

    def replayed(choices: list[str]) -> Any:
        yield from (int(choice, 16) for choice in choices)
        # Zeros may follow, but not for ever: a generator that draws until it gets a new value would hang.
        yield from [0] * (len(choices) + 1000)
        raise Overrun

    replay = request.get("replay")
    rng = FixedRandom(request["seed"], None if replay is None else replayed(replay), record="replay" in request)
    try:
        made = module.generate(rng, request["size"], **request["args"])
    except Overrun:
        return {}
    if not isinstance(made, (str, bytes)):
        raise JuryFault(f"generate returned {type(made).__name__}; expected the input as a str")
    with open(files[0], "wb", closefd=False) as file:
        file.write(made.encode() if isinstance(made, str) else made)
    return {"choices": [f"{value:x}" for value, _ in rng.recorded]}


def _contents(fd: int) -> bytes:
    return os.pread(fd, os.fstat(fd).st_size, 0)


def _describe(error: BaseException) -> str:
    """The error, and the last line of the problem's own code that led to it."""
    place, trace = "", error.__traceback__
    while trace:
        path = trace.tb_frame.f_code.co_filename
        if path.startswith(_FOLDER) and path != __file__ and not path.startswith(f"{_FOLDER}/checkers/"):
            place = f" ({path[len(_FOLDER) + 1 :]}, line {trace.tb_lineno})"
        trace = trace.tb_next
    if isinstance(error, SystemExit):
        return f"it called exit({error.code!r}) instead of returning{place}"
    kind = "" if isinstance(error, JuryFault) else type(error).__name__
    return ": ".join(filter(None, [kind, str(error)[:2000]])) + place


def _load(entry: str, function: str) -> Any:
    name = os.path.splitext(os.path.basename(entry))[0]
    loader = SourceFileLoader(name, os.path.join(_FOLDER, entry))
    spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    if not callable(getattr(module, function, None)):
        raise JuryFault(f"{entry} defines no function `{function}`")
    return module


def _receive(channel: _socket.socket) -> tuple[bytes, list[int]]:
    # One byte first, so that a copy that is about to end takes nothing of the next request.
    line, attached, _, _ = channel.recvmsg(1, _socket.CMSG_SPACE(64))
    while line and not line.endswith(b"\n"):
        line += channel.recv(1 << 16) or b"\n"
    return line, [fd for _, _, data in attached for (fd,) in struct.iter_unpack("i", data)]


def _reply(channel: _socket.socket, reply: dict[str, Any]) -> None:
    channel.sendall(json.dumps(reply).encode() + b"\n")


def _serve(channel: _socket.socket, module: Any, function: str, seconds: float) -> int:
    call = {"check": check, "validate": validate, "generate": generate}[function]
    while True:
        line, files = _receive(channel)
        if line in (RENEW, b""):
            return _RENEWING if line else 0
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            reply = call(module, json.loads(line), files)
        except BaseException as error:
            reply = {"error": _describe(error)}
        for fd in files:
            os.close(fd)
        _reply(channel, reply)


def main(entry: str, function: str, seconds: float) -> None:
    if hasattr(sys, "set_int_max_str_digits"):  # quoting a contestant's huge number must not crash a checker
        sys.set_int_max_str_digits(0)
    channel = _socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        module = _load(entry, function)
    except BaseException as error:
        _receive(channel)
        _reply(channel, {"error": _describe(error)})
        return
    signal.setitimer(signal.ITIMER_PROF, 0)
    while True:
        copy = os.fork()
        if not copy:
            os._exit(_serve(channel, module, function, seconds))
        status = os.waitpid(copy, 0)[1]
        if os.WIFSIGNALED(status):
            os.kill(os.getpid(), os.WTERMSIG(status))  # so that the judge learns how the copy ended
        if os.WEXITSTATUS(status) != _RENEWING:
            os._exit(os.WEXITSTATUS(status))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]))
