"""Drains the list of what needs judging, and records each judging as it arrives."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from judge import text
from judge.contest.to_judge import submissions_to_judge
from judge.errors import JudgeError, Reason, UsageError
from judge.graders.sources import telling_language
from judge.languages.blame import missing_module
from judge.languages.toolchain import MissingToolchain
from judge.model.events import Advanced, Judged, Started
from judge.model.job import Job
from judge.model.problem import Problem, Rules, Source
from judge.model.record import Cell, Submission
from judge.model.results import Result, Verdict
from judge.record.batch import Batch
from judge.record.gradebook import Gradebook
from judge.record.hand_ins import unjudged
from judge.session.session import Session


class BatchJudge:
    """Brings an assignment's marks on a batch's problems up to date, from the stored sources."""

    def __init__(self, session: Session, book: Gradebook, batch: Batch) -> None:
        self._session, self._book, self._contest, self._batch = session, book, book.contest, batch
        self._found = set(batch.cells)
        self._problems: dict[int, Problem | JudgeError] = {}
        self._results: dict[Cell, Result] = {}
        self._judged: set[int] = set()

    def run(self) -> dict[Cell, Result]:
        """Gives the result of each cell that it has looked at."""
        others = (cell for cell in self._contest.cells if cell not in self._found and self._to_judge(cell))
        absent = (cell for cell in self._book.cells(self._batch.packages) if cell not in self._contest.cells)
        cells = [*self._batch.cells, *others, *(cell for cell in absent if cell.person in self._batch.people)]
        cells.sort(key=lambda cell: cell.problem)  # one problem after another, so that the checkers stay loaded
        self._warn_of_what_is_left()
        self._prepare(cells)
        self._session.emit(Started("grading", len(cells)))
        # A second round is needed only where the latest hand-in cannot be judged, and an earlier one counts.
        while cells := [cell for cell in cells if not self._settle(cell)]:
            submissions = [each.id for cell in cells for each in self._to_judge(cell)]
            self._session.builder.warm_java.expect(len(submissions))
            with contextlib.closing(self._session.judge(self._jobs(submissions))) as outcomes:
                for submission, outcome in outcomes:
                    self._save(submission, outcome)
        return self._results

    def _to_judge(self, cell: Cell) -> list[Submission]:
        """A running server judges what was sent to it."""
        if cell.problem not in self._batch.packages:
            return []
        found = submissions_to_judge(self._contest, cell, self._is_judged_again, self._judged)
        return [each for each in found if each.path or not self._batch.is_served]

    def _is_judged_again(self, submission: Submission) -> bool:
        """This command's flags, such as --time-limit, change only the marks of files of students whom it found."""
        if submission.score is None:
            return True
        if self._contest.is_outdated(submission):
            return not self._batch.is_served or submission.cell in self._found
        return bool(submission.path) and submission.cell in self._found and not self._contest.is_final

    def _warn_of_what_is_left(self) -> None:
        contest = self._contest
        if self._batch.is_served:
            outdated = (
                each for each in contest.submissions.values() if contest.counts(each) and contest.is_outdated(each)
            )
            if count := sum(not (each.path and each.cell in self._found) for each in outdated):
                self._session.warn_once(
                    f"a server is running on this assignment, so the jury is left to rejudge "
                    f"{text.count(count, 'submission')} to an older version of a problem"
                )

    def _prepare(self, cells: Sequence[Cell]) -> None:
        """Prepares the problems that anyone has handed in code for, and then the cluster, if there is one."""
        submissions = [each for cell in cells for each in self._contest.work(cell).submissions if each.source]
        with_code = {each.problem for each in submissions if not each.withdrawn}
        for number, package in self._batch.packages.items():
            try:
                if number in with_code:
                    self._problems[number] = self._session.prepare(package)
            except JudgeError as error:
                self._problems[number] = error
        ready = [problem for problem in self._problems.values() if isinstance(problem, Problem)]
        self._session.start_cluster(ready, (self._source(each) for each in submissions if not each.withdrawn))

    def _jobs(self, numbers: Iterable[int]) -> Iterator[tuple[Submission, Job]]:
        all_tests = self._session.options.all_tests
        for submission in filter(None, map(self._contest.submissions.get, numbers)):
            if isinstance(problem := self._problems[submission.problem], JudgeError):
                self._save(submission, problem)
                continue
            try:
                source, allowed = self._source(submission), self._contest.config.allowed_languages
                source = source if problem.rules.output_only else self._allowed(submission, source, problem.rules)
                source = self._session.engine.with_language(source, problem.rules, allowed)
            except UsageError as error:
                self._save(submission, error)
            else:
                yield submission, Job(problem, source, all_tests, parallel=all_tests)

    def _allowed(self, submission: Submission, source: Source, rules: Rules) -> Source:
        allowed = self._contest.config.allowed_languages
        language = self._session.catalog.of(telling_language(source, rules))
        if submission.path and allowed and language.id not in allowed:
            raise UsageError(f"the assignment allows only {', '.join(allowed)}, not {language.id}")
        return source

    def _source(self, submission: Submission) -> Source:
        """`--lang` is for the paths of this command. Other work keeps the language that it had."""
        language = (
            self._session.options.lang
            if submission.path in self._batch.paths
            else self._contest.language_of(submission)
        )
        return Source(submission.name, self._book.store.source(submission), language, submission.entry_point)

    def _save(self, submission: Submission, outcome: Result | UsageError | JudgeError) -> None:
        if isinstance(outcome, JudgeError):
            result = unjudged(Reason(str(outcome)), verdict=Verdict.JE)
        elif isinstance(outcome, MissingToolchain):
            self._session.warn_once(str(outcome))
            result = unjudged(
                outcome.reason_for(submission.name), self._session.catalog.of(self._source(submission)).id
            )
        elif isinstance(outcome, UsageError):
            result = unjudged(outcome.reason_for(submission.name))
        else:
            result = outcome
            self._warn_of_missing_module(submission, result)
        problem, earlier = self._problems[submission.problem], self._contest.judgings_of(submission)
        self._book.store.add_judging(
            submission,
            self._batch.versions[submission.problem],
            result,
            scoring=problem.scoring if isinstance(problem, Problem) else None,
            retryable=isinstance(outcome, MissingToolchain),
            last=earlier[-1] if earlier else None,
        )
        self._batch.assignment.catch_up()
        self._judged.add(submission.id)
        self._settle(submission.cell)

    def _warn_of_missing_module(self, submission: Submission, result: Result) -> None:
        modules = {missing_module(test.message) for test in result.tests if result.language == "python"} - {None}
        to_write = self._batch.packages[submission.problem].rules.file_names
        if any(f"{module}.py" not in to_write for module in modules):
            self._session.warn_once(
                "some submissions import a module that is missing; if the course allows it, "
                "name a Python that has it with --python"
            )

    def _settle(self, cell: Cell) -> bool:
        """Whether nothing of the cell is left to judge. The listener is told when that is first so."""
        if cell in self._results or cell.person not in self._contest.teams:
            return True
        if self._to_judge(cell):
            return False
        self._results[cell] = self._book.result(cell)
        self._session.emit(Judged(self._results[cell]))
        self._session.emit(Advanced())
        return True
