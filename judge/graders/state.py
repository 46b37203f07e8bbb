"""One submission's way through a problem's tests."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from judge.graders.scoring import Scorer, Tally, outcome
from judge.model.problem import Problem, Source
from judge.model.results import Result, TestResult, Verdict


class Job(Struct, frozen=True):
    problem: Problem
    source: Source  # its language is settled
    all_tests: bool = False
    runs_ahead: bool = True  # idle workers may start on tests that could turn out not to be needed
    known: dict[int, TestResult] = {}  # earlier results, by test


class JudgingState:
    """Hands out tests and takes their results in any order, and ends as a one-at-a-time run would."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._results: dict[int, TestResult] = {}
        self._claimed = set(job.known)
        self._counted: set[int] = set()
        same: dict[object, list[int]] = {}  # tests that are the very same files run once
        self._twins = [same.setdefault((test.input, test.answer, test.setup), []) for test in job.problem.tests]
        for index, twins in enumerate(self._twins):
            twins.append(index)
        self._ahead = 0
        self._tally: Tally | None = None
        self._stopped: tuple[Verdict, str] | None = None
        self._scorer = Scorer(job.problem.scoring)
        self._walk = self._scorer.walk()
        self._wanted = next(self._walk)
        for index, result in job.known.items():
            self.record(index, result)

    @property
    def finished(self) -> bool:
        complete = len(self._results) == len(self.job.problem.tests)
        return self._stopped is not None or (self._tally is not None and (complete or not self.job.all_tests))

    def claim(self) -> int | None:
        """The test that is needed next, or if someone has that, a later one that may be."""
        if self.finished:
            return None
        index = self._wanted
        if index in self._claimed:
            if not (self.job.runs_ahead or self.job.all_tests):
                return None
            self._ahead = max(self._ahead, 0 if self.job.all_tests else index)
            while self._ahead in self._claimed:
                self._ahead += 1
            index = self._ahead
        if index >= len(self.job.problem.tests):
            return None
        self._claimed.update(self._twins[index])
        return index

    def record(self, index: int, result: TestResult) -> None:
        self._results[index] = result
        for twin in set(self._twins[index]).difference(self._results):
            test = self.job.problem.tests[twin]
            self._results[twin] = replace(result, name=test.name, sample=test.sample)
            self._claimed.add(twin)
        while self._tally is None and self._wanted in self._results:
            self._counted.add(self._wanted)
            try:
                self._wanted = self._walk.send(self._results[self._wanted])
            except StopIteration as end:
                self._tally = end.value

    def stop(self, verdict: Verdict, message: str) -> None:
        """Ends it before any test, as when it does not compile."""
        self._stopped = verdict, message

    def result(self) -> Result:
        problem = self.job.problem
        shown = self._results.keys() if self.job.all_tests else self._counted
        tests = tuple(
            self._results[index] if index in shown else TestResult(test.name, Verdict.SKIPPED, sample=test.sample)
            for index, test in enumerate(problem.tests)
        )
        tally = self._tally or Tally(Fraction(), None)
        verdict, message = self._stopped or outcome(problem.scoring, tally)
        return Result(
            problem=problem.name,
            submission=self.job.source.name,
            path=self.job.source.path,
            language=self.job.source.language,
            verdict=verdict,
            message=message,
            score=None if verdict is Verdict.JE else tally.score,
            max_score=problem.scoring.points,
            tests=tests,
            groups=() if self._stopped else self._scorer.group_results(),
        )
