"""The lines of the speed table, in Markdown."""

import operator
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.rounds import Rounds, spread

HEADER = "| Row | Work | Time | Ratio | Reach | Aim |\n|---|---|---|---|---|---|"


class Setup(NamedTuple):
    """What each row is given."""

    root: Path  # an empty folder
    peers: Path | None  # their environment, unless they are left out
    rounds: int


class Goal(NamedTuple):
    reach: float
    aim: float | None = None


class Line(NamedTuple):
    work: str
    time: str
    ratio: str
    reach: str = ""
    aim: str = ""

    def markdown(self, row: str) -> str:
        return "|" + "".join(f" {cell} |" if cell else " |" for cell in (row, *self))


def as_fast(work: str, rounds: Rounds, ours: str, other: str, goal: Goal | None = None) -> Line:
    if other in rounds.unavailable:
        return Line(work, "", f"{other} did not run: {rounds.unavailable[other]}")
    ratios = rounds.ratios(other, ours)
    marks = _marks(ratios, goal, operator.ge)
    return Line(work, rounds.times(ours, other), f"{spread(ratios)} as fast as {other}", *marks)


def as_long(work: str, rounds: Rounds, ours: str, other: str, goal: Goal | None = None) -> Line:
    ratios = rounds.ratios(ours, other)
    marks = _marks(ratios, goal, operator.le)
    return Line(work, rounds.times(ours, other), f"{spread(ratios)} the time of {other}", *marks)


def _marks(ratios: list[float], goal: Goal | None, meets: Callable[[float, float], bool]) -> list[str]:
    median = statistics.median(ratios)
    bounds = filter(None, goal or ())
    return [f"{bound:g}\N{MULTIPLICATION SIGN}, {'met' if meets(median, bound) else 'missed'}" for bound in bounds]
