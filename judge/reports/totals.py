"""Results, summed up by author and by test."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from judge.model.results import Report, Result, Verdict


class Standing(Struct, frozen=True):
    rank: int | None  # shared by equal totals; None without a total
    author: str
    author_id: str | None
    total: Fraction | None  # None when none of the author's results has a score
    results: tuple[Result, ...]  # at most one for each problem, and any that match no problem

    def total_of(self, assignment: str) -> Fraction | None:
        scores = [each.score for each in self.results if each.assignment == assignment and each.score is not None]
        return sum(scores, Fraction()) if scores else None

    def on(self, problem: str) -> Result | None:
        return next((result for result in self.results if result.problem == problem), None)


class TestTally(Struct, frozen=True):
    name: str
    passed: int
    ran: int  # without the runs that gave JE, which say nothing of the submission

    @property
    def failed(self) -> int:
        return self.ran - self.passed

    @property
    def difficulty(self) -> Fraction:
        """The share who failed it, since fewer reach a late test. Two passes are added, so one run proves little."""
        return Fraction(self.failed, self.ran + 2)


class ProblemTally(Struct, frozen=True):
    name: str
    max_score: Fraction
    tests: tuple[TestTally, ...]

    def most_failed(self) -> list[TestTally]:
        """The tests that anyone failed, the worst first."""
        return sorted((test for test in self.tests if test.failed), key=lambda test: -test.difficulty)


def standings(results: Sequence[Result]) -> list[Standing]:
    """The best total first, then by name."""
    by_author: dict[tuple[str, str | None], list[Result]] = {}
    for result in results:
        by_author.setdefault((result.author or result.submission, result.author_id), []).append(result)
    totals = {
        author: sum(scores, Fraction())
        for author, own in by_author.items()
        if (scores := [result.score for result in own if result.score is not None])
    }
    order = sorted(by_author, key=lambda author: (author[0].casefold(), author[1] or ""))
    order.sort(key=lambda author: totals.get(author, -1), reverse=True)
    ranks: dict[Fraction | None, int | None] = {None: None}
    return [
        Standing(ranks.setdefault(totals.get(author), place), *author, totals.get(author), tuple(by_author[author]))
        for place, author in enumerate(order, 1)
    ]


def with_own_columns(report: Report) -> Report:
    """Where assignments share a problem, it is called `Exam: sum` in each, so that each has its own column."""
    uses = Counter(each.name for each in report.problems)
    if max(uses.values(), default=1) == 1:
        return report

    def name(problem: str, assignment: str | None) -> str:
        return f"{assignment}: {problem}" if uses[problem] > 1 else problem

    return replace(
        report,
        results=tuple(
            replace(each, problem=each.problem and name(each.problem, each.assignment)) for each in report.results
        ),
        problems=tuple(replace(each, name=name(each.name, each.assignment)) for each in report.problems),
        same_sources=tuple(replace(each, problem=name(each.problem, each.assignment)) for each in report.same_sources),
    )


def max_scores(report: Report) -> dict[str, Fraction]:
    """By problem. Their sum is the most that a student's total can be."""
    found = {each.problem: each.max_score for each in report.results if each.problem is not None}
    return found | {each.name: each.max_score for each in report.problems}


def problem_tallies(results: Sequence[Result]) -> list[ProblemTally]:
    by_problem: dict[str, list[Result]] = {}
    for result in results:
        if result.problem is not None:
            by_problem.setdefault(result.problem, []).append(result)
    return [_tally(name, own) for name, own in by_problem.items()]


def _tally(name: str, results: Sequence[Result]) -> ProblemTally:
    seen = Counter((test.name, test.verdict) for result in results for test in result.tests)
    ran: Counter[str] = Counter()
    for (test, verdict), times in seen.items():
        ran[test] += 0 if verdict in (Verdict.SKIPPED, Verdict.JE) else times
    tests = tuple(TestTally(test, seen[test, Verdict.AC], times) for test, times in ran.items())
    return ProblemTally(name, max(result.max_score for result in results), tests)
