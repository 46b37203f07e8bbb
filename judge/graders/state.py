"""Tracks which tests of one job have run, and which are still needed."""

from fractions import Fraction

from msgspec.structs import replace

from judge.graders.scoring import Grade, Grading, Scorer, Tally, outcome
from judge.model.job import Job
from judge.model.results import Result, TestResult, Verdict


class JudgingState:
    """Takes results in any order, and gives the result that running one test at a time would."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._results: dict[int, TestResult] = {}
        self._claimed = set(job.known)
        self._counted: set[int] = set()
        same: dict[object, list[int]] = {}  # tests that are the very same files run once
        self._duplicates = [same.setdefault((test.input, test.answer, test.setup), []) for test in job.problem.tests]
        for index, duplicates in enumerate(self._duplicates):
            duplicates.append(index)
        self._ahead = 0
        self._grading_is_claimed = False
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

    def claim(self) -> int | Grading | None:
        """The test or the grading that is needed next, or if that is running, a later test that may be needed."""
        if self.finished:
            return None
        index = self._wanted
        if isinstance(index, Grading) and not self._grading_is_claimed:
            self._grading_is_claimed = True
            return index
        if isinstance(index, Grading) or index in self._claimed:
            reached = max(self._counted) if isinstance(index, Grading) else index
            self._ahead = max(self._ahead, 0 if self.job.all_tests else reached)
            while self._ahead in self._claimed:
                self._ahead += 1
            index = self._ahead
        if index >= len(self.job.problem.tests):
            return None
        self._claimed.update(self._duplicates[index])
        return index

    def record(self, index: int, result: TestResult) -> None:
        self._results[index] = result
        for duplicate in set(self._duplicates[index]).difference(self._results):
            test = self.job.problem.tests[duplicate]
            self._results[duplicate] = replace(result, name=test.name, sample=test.sample)
            self._claimed.add(duplicate)
        self._use_results()

    def record_grade(self, grade: Grade) -> None:
        """The answer to the grading that was claimed."""
        self._send(grade)
        self._use_results()

    def _use_results(self) -> None:
        while self._tally is None and isinstance(self._wanted, int) and self._wanted in self._results:
            self._counted.add(self._wanted)
            self._send(self._results[self._wanted])

    def _send(self, answer: TestResult | Grade) -> None:
        try:
            self._wanted = self._walk.send(answer)
            self._grading_is_claimed = False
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
        failure = tally.failure
        # A test can pass by itself and still fail its group, by the points that the checker gave it.
        failed_test = failure.test if failure and tests[failure.test].verdict is verdict else None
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
            failed_test=failed_test,
            groups=() if self._stopped else self._scorer.group_results(),
        )
