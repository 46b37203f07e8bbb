"""How tests add up to a verdict and a score."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal

from msgspec import Struct

Rule = Literal["all", "sum", "min", "max", "avg"]
# May the checker give a score when it accepts? With the first three, a score on a rejection is a judge error.
# With `counted` such a score is earned, and with the empty rule it is ignored.
CheckerScore = Literal["forbidden", "optional", "required", "counted", ""]


class Case(Struct, frozen=True):
    """A test's place in the scoring. One test may have several."""

    test: int  # an index into the problem's tests
    points: Fraction
    consolation: Fraction = Fraction()  # what a rejection earns
    partial_passes: bool = False  # a partly accepted test counts as passed
    unbounded: bool = False  # the checker may award more than `points`
    rounds_down: bool = False  # a share of `points` is a whole number
    checker_score: CheckerScore = ""
    worth_the_answer: bool = False  # `points` is to be what the checker gives the jury's answer, once that is known
    points_are_partial: bool = False  # the jury's answer is accepted without points, so any points mean a lesser one


class Group(Struct, frozen=True, kw_only=True):
    """`all` pays `points` only if every member passes. The other rules combine what the members earn."""

    rule: Rule
    members: "tuple[Case | Group, ...]"
    points: Fraction  # the most that it can earn, or as near as is known
    name: str = ""  # a named group has a row in the results
    requires: tuple[str, ...] = ()  # groups that must pass, or else this one is skipped and earns nothing
    stops: bool = False  # at the first member that does not pass, even if later ones could score
    # The verdict is the first failure in test order, the gravest failure, or always accepted.
    verdict: Literal["first", "worst", "accepted"] = "first"
    any_passes: bool = False  # it passes if any member does
    counts: bool = True  # if not, it is run and shown, but its parent ignores it
    unbounded: bool = False  # `points` is only a guess, so earning less is no shortfall
    limit: Fraction | None = None  # a higher score is a judge error
    pays_only_if_passed: bool = False
    custom: bool = False  # the problem's `group_grader` gives the verdict and the score, in place of `rule`
    grader_args: tuple[str, ...] = ()

    def groups(self) -> "Iterator[Group]":
        """Itself, and every group within it."""
        yield self
        for member in self.members:
            if isinstance(member, Group):
                yield from member.groups()

    def has_maximum(self) -> bool:
        """Whether no submission can earn more than `points`."""
        return not any(each.unbounded for group in self.groups() for each in (group, *group.members))

    def cases(self) -> Iterator[Case]:
        return (member for group in self.groups() for member in group.members if isinstance(member, Case))

    def needs_answers(self) -> bool:
        """Whether its points are not known until the jury's answers are checked."""
        return any(case.worth_the_answer for case in self.cases())

    def tests(self) -> set[int]:
        return {case.test for case in self.cases()}


def combined(rule: Rule, points: Sequence[Fraction]) -> Fraction:
    if rule in ("min", "max"):
        return min(points) if rule == "min" else max(points)
    return sum(points, Fraction()) / (len(points) if rule == "avg" else 1)


def summed(groups: Sequence[Group]) -> Group:
    return Group(rule="sum", members=tuple(groups), points=combined("sum", [group.points for group in groups]))


def all_or_nothing(test_count: int, points: Fraction) -> Group:
    return Group(rule="all", members=tuple(Case(index, Fraction()) for index in range(test_count)), points=points)
