"""Measures how long a program sleeps or waits by its own choice. Only that counts towards the wall-clock limit.

Time spent waiting for a core, for the disk, for the judge or for an interactor is not the program's doing. The kernel
forgets such waits when a thread ends, so we sample the opposite: the moments at which nothing is ready to run.
"""

import select
import time

from judge.sandbox.server import usage

_MAX_SAMPLE_S = 0.2  # a longer gap between samples means that the machine was suspended
_PEER_GRACE_S = 0.2  # most runs end sooner, and finding a peer's processes costs as much as a short run


class IdleClock:
    def __init__(self, requests: list[int], peer: int, started: float) -> None:
        """`requests` become readable when the program needs this server. `peer` is the interactor's server, or 0."""
        self.seconds = 0.0
        self._requests = requests
        self._peer = peer
        self._interactor: list[int] = []
        self._started = self._sampled_at = started
        self._cpu_s = 0.0

    def sample(self, pids: list[int], cpu_s: float) -> None:
        """Counts the time since the last sample as idle if the program is idle now."""
        now = time.monotonic()
        interval = now - self._sampled_at
        was_computing = cpu_s - self._cpu_s > interval / 2
        self._sampled_at, self._cpu_s = now, cpu_s
        if self._peer and now < self._started + _PEER_GRACE_S:
            return
        if was_computing or not self._is_idle([*pids, *self._peer_pids()]):
            return
        if self._peer:  # it may have started a process since we looked, and looking is slow
            self._interactor = usage.children(self._peer)
        if not self._peer or self._is_idle([*pids, *self._peer_pids()]):
            self.seconds += min(interval, _MAX_SAMPLE_S)

    def _is_idle(self, pids: list[int]) -> bool:
        return usage.are_idle(pids, lambda: select.select(self._requests, [], [], 0)[0])

    def _peer_pids(self) -> list[int]:
        if not self._peer:
            return []
        return [self._peer, *(pid for leader in self._interactor for pid in usage.session_pids(leader))]
