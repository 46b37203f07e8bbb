"""Checks a worker, and sends it the files that it lacks."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from distributed import Client
from msgspec import Struct

from judge.engine.cluster import remote
from judge.engine.cluster.station import Fitness, Terms
from judge.errors import JudgeError, UsageError
from judge.model.problem import MIB, Blob, Source
from judge.version import __version__

_MESSAGE_BYTES = 4 * MIB
_PATIENCE_S = 180  # for one step, which may wait for a core, then build checkers and self-tests
_LOOK_UP_S = 0.5

Piece = tuple[str, int, bytes, bool]


class Needs(Struct, frozen=True):
    terms: Terms
    languages: list[str]
    tools: list[Source]  # the problems' checkers and interactors
    blobs: dict[str, Blob]  # by digest


class Onboarding(threading.Thread):
    """Ends with `fitness`, or with the `reason` why that worker gets no work."""

    def __init__(self, client: Client, address: str, needs: Needs, done: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self._client, self._address, self._needs, self._done = client, address, needs, done
        self.abandoned = False
        self.fitness: Fitness | None = None
        self.reason = ""

    def run(self) -> None:
        needs = self._needs
        try:
            if (theirs := self._ask(remote.version)) != __version__:
                raise UsageError(f"it has judge {theirs}, not {__version__}")
            fitness = self._ask(remote.examine, needs.terms, needs.languages, needs.tools)
            lacking = self._ask(remote.missing, list(needs.blobs)) if fitness.sites else []
            for pieces in _messages([needs.blobs[digest] for digest in lacking]):
                self._ask(remote.receive, needs.terms.client, pieces)
            self.fitness = fitness
        except (UsageError, JudgeError) as error:
            self.reason = str(error)
        except Exception as error:  # Dask passes on whatever went wrong over there
            cause = error.__cause__ or error
            self.reason = f"{type(cause).__name__}: {cause}".partition("\n")[0]
            if isinstance(cause, ImportError) or "deserializ" in str(error):
                self.reason += f"; install judge-harness[cluster] {__version__} there, and on the scheduler"
        self._done()

    def _ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        future = submit(self._client, [self._address], function, *arguments, priority=1)
        deadline = time.monotonic() + _PATIENCE_S
        try:
            while not self.abandoned and time.monotonic() < deadline:
                try:
                    return future.result(timeout=_LOOK_UP_S + 10 * future.done())
                except TimeoutError:
                    continue
            raise JudgeError("it stopped answering")
        finally:
            future.release()


def submit(
    client: Client, workers: Sequence[str], function: Callable[..., Any], *arguments: object, priority: int = 0
) -> Any:
    """Bound to the function, the arguments are not searched by Dask for tasks of their own."""
    key = f"judge-{function.__name__}-{uuid.uuid4().hex}"
    return client.submit(partial(function, *arguments), key=key, workers=list(workers), priority=priority)


def _messages(blobs: Sequence[Blob]) -> Iterator[list[Piece]]:
    pieces: list[Piece] = []
    room = _MESSAGE_BYTES
    for blob in blobs:
        with open(blob.path, "rb") as file:
            for offset in range(0, blob.size or 1, _MESSAGE_BYTES):
                data = file.read(_MESSAGE_BYTES)
                if len(data) > room:
                    yield pieces
                    pieces, room = [], _MESSAGE_BYTES
                pieces.append((blob.digest, offset, data, offset + _MESSAGE_BYTES >= blob.size))
                room -= len(data)
    if pieces:
        yield pieces
