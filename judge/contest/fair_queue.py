"""A queue in which teams take turns, so that one team's many submissions do not hold up another's first."""

import itertools
from collections import Counter, deque
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class FairQueue(Generic[T]):
    """The next turn is that of a team with the fewest items running, and of those, the one served longest ago."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[T]] = {}
        self._running: Counter[str] = Counter()
        self._last_turn: dict[str, int] = {}
        self._turns = itertools.count(1)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def __iter__(self) -> Iterator[T]:
        return itertools.chain.from_iterable(self._waiting.values())

    def add(self, team: str, item: T) -> None:
        self._waiting.setdefault(team, deque()).append(item)

    def start(self) -> T:
        team = min(self._waiting, key=lambda team: (self._running[team], self._last_turn.get(team, 0)))
        item = self._waiting[team].popleft()
        if not self._waiting[team]:
            del self._waiting[team]
        self._running[team] += 1
        self._last_turn[team] = next(self._turns)
        return item

    def finish(self, team: str) -> None:
        self._running[team] -= 1
