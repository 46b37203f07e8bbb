"""Sends test files to a worker's cache, in messages of a bounded size."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.cache import blobs
from judge.cache.cache import Cache
from judge.cache.eviction import STAGING
from judge.model.problem import MIB, Blob

_MESSAGE_BYTES = 4 * MIB


class Piece(NamedTuple):
    digest: str
    offset: int
    data: bytes
    is_last: bool


def messages(files: Iterable[Blob], cache: Cache) -> Iterator[list[Piece]]:
    pieces: list[Piece] = []
    room = _MESSAGE_BYTES
    for blob in files:
        blobs.restore(cache, blob)
        with open(blob.path, "rb") as file:
            for offset in range(0, blob.size or 1, _MESSAGE_BYTES):
                data = file.read(_MESSAGE_BYTES)
                if len(data) > room:
                    yield pieces
                    pieces, room = [], _MESSAGE_BYTES
                pieces.append(Piece(blob.digest, offset, data, offset + _MESSAGE_BYTES >= blob.size))
                room -= len(data)
    if pieces:
        yield pieces


def receive(client: str, pieces: list[Piece]) -> None:
    """Runs on the worker."""
    cache = Cache()
    for digest, offset, data, is_last in pieces:
        partial = Path(cache.path(STAGING, f"{client}-{os.getpid()}-{digest}"))
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("r+b" if offset else "w+b") as file:
            file.seek(offset)
            file.write(data)
            file.seek(0)
            if is_last and hashlib.file_digest(file, "sha256").hexdigest() != digest:
                raise OSError("a test's file changed while it was being sent")
        if is_last:
            with cache.staging("data", digest) as path:
                blobs.seal(partial.rename(path))
