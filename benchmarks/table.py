"""The lines of the speed table, in Markdown."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.rounds import Ratio, Rounds

HEADER = "| Row | Work | Time | Ratio | Goal | Aim |\n|---|---|---|---|---|---|"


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
    goal: str = ""
    aim: str = ""

    def markdown(self, row: str) -> str:
        return "|" + "".join(f" {cell} |" if cell else " |" for cell in (row, *self))


def as_fast(work: str, rounds: Rounds, ours: str, other: str, goal: Goal | None = None) -> Line:
    ratio = rounds.ratio(other, ours)
    return Line(work, rounds.times(ours, other), f"{ratio} as fast as {other}", *_marks(ratio, goal, at_least=True))


def as_long(work: str, rounds: Rounds, ours: str, other: str, goal: Goal | None = None) -> Line:
    ratio = rounds.ratio(ours, other)
    return Line(work, rounds.times(ours, other), f"{ratio} the time of {other}", *_marks(ratio, goal, at_least=False))


def _marks(ratio: Ratio, goal: Goal | None, at_least: bool) -> list[str]:
    marks = []
    for bound in filter(None, goal or ()):
        met = ratio.median >= bound if at_least else ratio.median <= bound
        marks.append(f"{bound:g}\N{MULTIPLICATION SIGN}, {'met' if met else 'missed'}")
    return marks
