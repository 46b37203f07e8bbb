"""Times contenders in turn, round after round, since a machine's speed drifts."""

import statistics
from collections.abc import Callable, Mapping
from typing import NamedTuple

Timer = Callable[[], float]


class Ratio(NamedTuple):
    median: float
    least: float
    most: float

    def __str__(self) -> str:
        return f"{self.median:.2f}\N{MULTIPLICATION SIGN} ({self.least:.2f}\N{EN DASH}{self.most:.2f})"


class Rounds(NamedTuple):
    seconds: list[dict[str, float]]

    def ratio(self, above: str, below: str) -> Ratio:
        """Each ratio is taken within a round."""
        values = [each[above] / each[below] for each in self.seconds]
        return Ratio(statistics.median(values), min(values), max(values))

    def times(self, *names: str) -> str:
        medians = [statistics.median(each[name] for each in self.seconds) for name in names]
        return " against ".join(f"{each:.1f} s" if each >= 1 else f"{each * 1000:.0f} ms" for each in medians)


def race(timers: Mapping[str, Timer], rounds: int, warm_up: bool = True) -> Rounds:
    seconds = [{name: timer() for name, timer in timers.items()} for _ in range(rounds + warm_up)]
    return Rounds(seconds[warm_up:])
