"""Calls between the two processes. One runs at a time, and while it waits for an answer it serves the other's calls.

Each message follows its length in four bytes. Its body is news for `Link.hear`, a kind, and that kind's arguments. The
kinds are "return", "raise", and the operations in `_OPERATIONS`.
"""

from __future__ import annotations

from _thread import RLock
from abc import ABC, abstractmethod
from copy import copy, deepcopy
from os import read, write
from typing import Any, Callable, NoReturn

from .codec import Codec, Malformed
from .mirrors import Mirrors

MAX_MESSAGE_BYTES = 64 << 20
_INPUT, _OUTPUT = 4, 5
_PIPE_BYTES = 1 << 16
_STEPS_PER_MESSAGE = 50


def _operator(target: Any, name: str, args: Any, options: Any) -> Any:
    if name == "__call__":
        return target(*args, **dict(options))
    # As Python does, it looks in the class and not in the object.
    for kind in type(target).__mro__:
        if (found := vars(kind).get(name, ...)) is None:
            break
        if found is not ...:
            bound = found.__get__(target, type(target)) if hasattr(type(found), "__get__") else found
            return bound(*args, **dict(options))
    raise TypeError(f"'{type(target).__name__}' object does not support {name}")


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "get": getattr,
    "set": setattr,
    "delete": delattr,
    "dir": dir,
    "copy": copy,
    "deepcopy": deepcopy,
    "operator": _operator,
    "method": lambda target, name, args, options: getattr(target, name)(*args, **dict(options)),
}


class Link(ABC):
    def __init__(self, first_number: int, own_modules: set[str]) -> None:
        self.mirrors = Mirrors(self.ask, self.allows)
        self.codec = Codec(first_number, self.mirrors, self.find, own_modules)
        self.turn = RLock()
        self._unread = bytearray()

    @abstractmethod
    def allows(self, use: str) -> bool:
        """See `Mirrors`."""

    @abstractmethod
    def find(self, module: str, name: str) -> Any:
        """See `Codec`."""

    @abstractmethod
    def news(self) -> tuple[Any, ...]:
        """What the other side must hear before it goes on."""

    @abstractmethod
    def hear(self, news: tuple[Any, ...]) -> None:
        """Acts on the other side's news."""

    @abstractmethod
    def end(self, fault: str) -> NoReturn:
        """Ends this process. The fault is empty if the other one has ended."""

    def perform(self, operation: str, *args: Any) -> Any:
        return _OPERATIONS[operation](*args)

    def ask(self, operation: str, *args: Any) -> Any:
        with self.turn:
            self.send(operation, *args)
            while (message := self.receive())[0] not in ("return", "raise"):
                self.send(*self.answer(message))
                del message  # which would keep its containers shared
        if message[0] == "return":
            return message[1]
        if not issubclass(type(message[1]), BaseException):
            self.end("what was raised is not an exception")
        raise message[1]

    def answer(self, message: list[Any]) -> tuple[str, Any]:
        try:
            return "return", self.perform(*message)
        except BaseException as error:
            return "raise", error

    def send(self, kind: str, *args: Any) -> None:
        try:
            data = self.codec.encode([self.news(), kind, *args])
        except (Malformed, RecursionError) as error:
            self.end(str(error))
        if len(data) > MAX_MESSAGE_BYTES:
            self.end(f"it takes more than {MAX_MESSAGE_BYTES >> 20} MiB")
        self.codec.steps += _STEPS_PER_MESSAGE + len(data) // 100
        view = memoryview(len(data).to_bytes(4, "big") + data)
        try:
            while view:
                view = view[write(_OUTPUT, view) :]
        except OSError:
            self.end("")

    def receive(self) -> list[Any]:
        if (length := int.from_bytes(self._read(4), "big")) > MAX_MESSAGE_BYTES:
            self.end(f"it takes more than {MAX_MESSAGE_BYTES >> 20} MiB")
        self.codec.steps += _STEPS_PER_MESSAGE + length // 100
        try:
            body = self.codec.decode(self._read(length))
        except Malformed as error:
            self.end(str(error))
        if len(body) < 3 or type(body[0]) is not tuple or type(body[1]) is not str:
            self.end("a message is incomplete")
        self.hear(body[0])
        return body[1:]

    def _read(self, count: int) -> bytes:
        while len(self._unread) < count:
            try:
                data = read(_INPUT, _PIPE_BYTES)
            except OSError:
                data = b""
            if not data:
                self.end("")
            self._unread += data
        data = bytes(self._unread[:count])
        del self._unread[:count]
        return data
