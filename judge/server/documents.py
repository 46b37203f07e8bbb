"""Responses that many clients fetch, so that each is made and compressed only once."""

import gzip
import hashlib
import io
import zipfile
from collections.abc import Callable, Iterable
from functools import cached_property

from judge.model.live import Scoreboard


class Document:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.version = hashlib.sha256(data).hexdigest()[:16]

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.data, compresslevel=4)


class ScoreboardDocument:
    """Rendered again when the scoreboard changes."""

    def __init__(self, current: Callable[[], Scoreboard], render: Callable[[Scoreboard], bytes]) -> None:
        self._current, self._render = current, render
        self._board: Scoreboard | None = None
        self._document = Document(b"")

    def get(self) -> Document:
        if (board := self._current()) is not self._board:
            self._document, self._board = Document(self._render(board)), board
        return self._document


def zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return data.getvalue()
