"""The submission's process. It holds no test, and does what the tests' process asks of the submission's modules."""

from __future__ import annotations

import contextlib
import io
import os
import random
import sys
from importlib import import_module, reload
from signal import ITIMER_PROF, SIGPROF, setitimer
from time import process_time
from typing import Any, NoReturn

from .codec import look_up
from .link import Link
from .request import finish, forget_modules, report, take_request

_TIMER_STEP_S = 0.01
_ABSENT = object()
_SETTERS: dict[str, Any] = {"folder": os.chdir, "random": random.setstate, "recursion": sys.setrecursionlimit}


class _Relay(io.TextIOBase):
    """Stands for a stream that the test captures. What is written goes along with the next message."""

    encoding = "utf-8"

    def __init__(self, name: str, printed: list[tuple[str, str]]) -> None:
        self._name, self._printed = name, printed

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._printed.append((self._name, str(text)))
        return len(text)


class SubmissionLink(Link):
    def __init__(self, modules: list[str], seconds: float) -> None:
        super().__init__(1, set(modules))
        self._root = os.getcwd() + "/"
        self._deadline = process_time() + seconds
        self._pipe_s = 0.0
        self._printed: list[tuple[str, str]] = []
        self._place = ""  # of the latest exception
        self._originals: dict[tuple[str, str], Any] = {}
        setitimer(ITIMER_PROF, seconds)

    def serve(self) -> NoReturn:
        """The submission's threads may call the tests' objects only while one of its functions runs."""
        answer: tuple[str, Any] = "return", None  # says that the working folder is ready
        while True:
            with self.turn:
                self.send(*answer)
                del answer
                message = self.receive()
            answer = self.answer(message)
            del message

    def allows(self, use: str) -> bool:
        return True

    def find(self, module: str, name: str) -> Any:
        with contextlib.suppress(ImportError):
            import_module(module)
        return look_up(module, name)

    def perform(self, operation: str, *args: Any) -> Any:
        if operation == "import":
            name, is_again = args
            if is_again and name in sys.modules:
                return reload(sys.modules[name])
            return import_module(name)
        return super().perform(operation, *args)

    def answer(self, message: list[Any]) -> tuple[str, Any]:
        kind, value = super().answer(message)
        if kind == "raise":
            self._place, step = "", value.__traceback__
            while step:
                if (file := step.tb_frame.f_code.co_filename).startswith(self._root):
                    self._place = f"{file[len(self._root) :]}, line {step.tb_lineno}"
                step = step.tb_next
        return kind, value

    def news(self) -> tuple[Any, ...]:
        with contextlib.suppress(Exception):
            sys.__stdout__.flush()  # type: ignore[union-attr]
        news = [*self._printed, ("place", self._place)] if self._place else self._printed[:]
        self._place, self._printed[:] = "", []
        return tuple(news)

    def hear(self, news: tuple[Any, ...]) -> None:
        """See surroundings.py."""
        for kind, *args in news:
            if kind in ("patch", "restore"):
                self._patch(*args)
            elif kind == "capture":
                self._patch("sys", args[0], _Relay(args[0], self._printed))
            elif kind == "environ":
                os.environ.clear()
                os.environ.update(args[0])
            else:
                _SETTERS[kind](*args)

    def send(self, kind: str, *args: Any) -> None:
        started = self._stop_clock()
        super().send(kind, *args)
        self._start_clock(started)

    def receive(self) -> list[Any]:
        started = self._stop_clock()
        message = super().receive()
        self._start_clock(started)
        return message

    def end(self, fault: str) -> NoReturn:
        finish(
            *(("crashed", f"a value cannot be passed to the tests: {fault}") if fault else ("piped", str(self._pipe_s)))
        )

    def _patch(self, module: str, name: str, *value: Any) -> None:
        if (target := self.find(module, "")) is None:
            return
        original = self._originals.setdefault((module, name), vars(target).get(name, _ABSENT))
        if value or original is not _ABSENT:
            vars(target)[name] = value[0] if value else original
        else:
            vars(target).pop(name, None)

    def _stop_clock(self) -> float:
        setitimer(ITIMER_PROF, 0)
        return process_time() - self._pipe_s

    def _start_clock(self, own_s: float) -> None:
        self._pipe_s = process_time() - own_s
        if own_s > self._deadline:
            os.kill(os.getpid(), SIGPROF)
        setitimer(ITIMER_PROF, self._deadline - own_s + _TIMER_STEP_S)


def main(is_warm: bool) -> None:
    settings, _ = take_request(is_warm)
    forget_modules(settings["tested"])
    sys.path[0] = os.getcwd()
    random.seed(0)  # so that a verdict can be repeated
    report("started", str(process_time()))
    SubmissionLink(settings["modules"], settings["seconds"]).serve()
