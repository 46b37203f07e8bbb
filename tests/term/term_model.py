"""What a term's marks must be. It shares no code with the judge, and does not know how work arrived."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

# Each problem has a subtask of 30 points, whose answer is 3, and one of 70, whose answer is the problem's version.
PROGRAMS = {"both": "print(sum(map(int, input().split())))", 3: "print(3)", 42: "print(42)", 43: "print(43)"}
DAY_S = 86_400


@dataclass
class Attempt:
    author: str
    problem: str
    program: object
    source: str
    time: float  # when it was handed in, or else when the judge saw it
    is_timed: bool
    version: int  # that it was judged on
    ignored: bool = False
    verdict_by_hand: str = ""
    # For the test that plays the term: its id on the server, and whether it is in the download.
    number: int = 0
    is_downloaded: bool = False

    def subtasks(self):
        if self.verdict_by_hand:
            return (30, 70) if self.verdict_by_hand == "AC" else (0, 0)
        return 30 * (self.program in ("both", 3)), 70 * (self.program in ("both", self.version))


@dataclass
class Assignment:
    rule: str
    problems: list
    due: float
    penalty: int = 25
    extensions: dict = field(default_factory=dict)
    attempts: list = field(default_factory=list)
    by_hand: dict = field(default_factory=dict)  # by author and problem
    decisions: int = 0  # the marks by hand that were set or taken back

    def marks(self):
        """By author and problem."""
        found = {}
        for cell in {(each.author, each.problem) for each in self.attempts if not each.ignored}:
            own = [each for each in self.attempts if (each.author, each.problem) == cell and not each.ignored]
            earned = [[points * self._share(each) for points in each.subtasks()] for each in sorted(own, key=_time)]
            best, last, ioi = max(map(sum, earned)), sum(earned[-1]), sum(map(max, zip(*earned, strict=True)))
            found[cell] = {"best": best, "last": last, "ioi": ioi}[self.rule]
        return found | self.by_hand

    def totals(self):
        totals = {}
        for (author, _), mark in self.marks().items():
            totals[author] = totals.get(author, 0) + mark
        return totals

    def _share(self, attempt):
        due = max(self.due, self.extensions.get(attempt.author, self.due))
        days = math.ceil((attempt.time - due) / DAY_S) if attempt.is_timed and attempt.time > due else 0
        return max(1 - Fraction(self.penalty * days, 100), 0)


def _time(attempt):
    return attempt.time
