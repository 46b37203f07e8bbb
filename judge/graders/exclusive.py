"""Lets one worker have the machine to itself."""

import contextlib
import threading
from collections.abc import Iterator


class ExclusiveRunLock:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._busy = 0
        self._wanting_quiet = 0
        self._turn = threading.Lock()

    @contextlib.contextmanager
    def working(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._wanting_quiet)
            self._busy += 1
        try:
            yield
        finally:
            self._change(busy=-1)

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """For use within `working`."""
        self._change(busy=-1, wanting_quiet=1)
        try:
            with self._turn:
                with self._changed:
                    self._changed.wait_for(lambda: not self._busy)
                yield
        finally:
            self._change(wanting_quiet=-1)
            with self._changed:
                self._changed.wait_for(lambda: not self._wanting_quiet)
                self._busy += 1

    def _change(self, busy: int = 0, wanting_quiet: int = 0) -> None:
        with self._changed:
            self._busy += busy
            self._wanting_quiet += wanting_quiet
            self._changed.notify_all()
