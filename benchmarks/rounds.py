"""Times contenders in turn, round after round, since a machine's speed drifts."""

import statistics
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

Timer = Callable[[], float]


class Unavailable(Exception):
    """Why a contender cannot be timed on this machine. The others go on without it."""


class Rounds(NamedTuple):
    seconds: dict[str, list[float]]
    unavailable: dict[str, str]

    def ratios(self, above: str, below: str) -> list[float]:
        """One for each round that both ran in."""
        return [a / b for a, b in zip(self.seconds[above], self.seconds[below], strict=False)]

    def times(self, *names: str) -> str:
        medians = [statistics.median(self.seconds[name]) for name in names]
        return " against ".join(f"{each:.1f} s" if each >= 1 else f"{each * 1000:.0f} ms" for each in medians)


def spread(ratios: Sequence[float]) -> str:
    extent = f"{min(ratios):.2f}\N{EN DASH}{max(ratios):.2f}" if len(ratios) > 1 else "one round"
    return f"{statistics.median(ratios):.2f}\N{MULTIPLICATION SIGN} ({extent})"


def race(timers: Mapping[str, Timer], rounds: int, warm_up: bool = True, once: Container[str] = ()) -> Rounds:
    """The contenders named in `once` are slow, and stop after the first round that counts."""
    seconds: dict[str, list[float]] = {name: [] for name in timers}
    unavailable: dict[str, str] = {}
    for number in range(-warm_up, rounds):
        for name, timer in timers.items():
            if name in unavailable or (name in once and number > 0):
                continue
            try:
                seconds[name].append(timer())
            except Unavailable as reason:
                unavailable[name] = str(reason)
    return Rounds({name: each[warm_up:] for name, each in seconds.items()}, unavailable)
