"""A stage of work that lasts a given time."""

import math
import time

from judge.model.events import Advanced, Listener, Started


class Budget:
    """Starts the stage, whose progress is counted in seconds."""

    def __init__(self, stage: str, seconds: float, emit: Listener) -> None:
        self._emit = emit
        self._reported = time.monotonic()
        self._end = self._reported + seconds
        emit(Started(stage, max(math.ceil(seconds), 0)))

    @property
    def spent(self) -> bool:
        return time.monotonic() >= self._end

    def report(self) -> None:
        before, self._reported = self._reported, time.monotonic()
        self._emit(Advanced(self._reported - before))
