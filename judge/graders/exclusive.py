"""Lets one worker run a borderline test again while the others wait."""

import contextlib
import threading
from collections.abc import Iterator


class ExclusiveRunLock:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._busy = 0
        self._waiting = 0
        self._turn = threading.Lock()

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        """Any number of threads may be in this block at once."""
        with self._changed:
            self._changed.wait_for(lambda: not self._waiting)
            self._busy += 1
        try:
            yield
        finally:
            self._change(busy=-1)

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """For use within `working`. Waits until no other thread is working, and keeps it so."""
        self._change(busy=-1, waiting=1)
        try:
            with self._turn:
                with self._changed:
                    self._changed.wait_for(lambda: not self._busy)
                yield
        finally:
            self._change(waiting=-1)
            with self._changed:
                self._changed.wait_for(lambda: not self._waiting)
                self._busy += 1

    def _change(self, busy: int = 0, waiting: int = 0) -> None:
        with self._changed:
            self._busy += busy
            self._waiting += waiting
            self._changed.notify_all()
