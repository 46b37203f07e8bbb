"""Gives the engine the submissions that need judging, and records each judging as it arrives."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence

from judge.contest.assignments import assignment_of
from judge.contest.marks import is_up_to_date, owed, standing_judging
from judge.contest.rules import subtask_scores
from judge.errors import JudgeError, UsageError
from judge.languages.toolchain import MissingToolchain
from judge.model.events import Advanced, Judged, Started
from judge.model.job import Job
from judge.model.package import Package
from judge.model.problem import Problem, Source
from judge.model.record import Cell, Submission
from judge.model.results import Result, Verdict
from judge.workflows.gradebook import Gradebook
from judge.workflows.missing_packages import had_package, missing_package
from judge.workflows.recording import Batch, unjudged
from judge.workflows.session import Session


class BatchJudge:
    """Brings the marks of a batch's cells up to date, from the stored sources."""

    def __init__(self, session: Session, book: Gradebook, batch: Batch, packages: Sequence[Package]) -> None:
        self.results: dict[Cell, Result] = {}
        self._session, self._book, self._record, self._batch = session, book, book.record, batch
        self._packages = {batch.versions[package.name].problem: package for package in packages}
        self._problems: dict[int | None, Problem | JudgeError] = {}
        self._judged: set[int] = set()

    def run(self) -> None:
        # One problem after another, so that the workers' checkers stay loaded.
        cells = sorted(filter(self._record.hand_ins.get, self._batch.cells), key=lambda cell: cell.problem or 0)
        self._keep_marks_of_the_absent()
        self._prepare(cells)
        self._session.emit(Started("grading", len(cells)))
        # A second round is needed only where the latest hand-in cannot be judged, and an earlier one counts.
        while cells := [cell for cell in cells if not self._settle(cell)]:
            submissions = [each for cell in cells for each in owed(self._record, cell, self._judged)]
            self._session.builder.warm_java.expect(len(submissions))
            with contextlib.closing(self._session.judge(self._jobs(submissions))) as outcomes:
                for submission, outcome in outcomes:
                    self._save(submission, self._unless_python_forgotten(submission, outcome))

    def _keep_marks_of_the_absent(self) -> None:
        """This command's flags, such as --time-limit, must not change the marks of students whom it did not find."""
        live = list(self._record.live_submissions())
        absent = set(self._batch.cells) - {each.cell for each in live if each.path in self._batch.paths}
        for each in live:
            if each.cell in absent and is_up_to_date(
                self._record, each.id, self._book.versions[each.cell.problem or 0]
            ):
                self._judged.add(each.id)

    def _prepare(self, cells: Sequence[Cell]) -> None:
        """Prepares the problems that anyone has handed in code for, and then the cluster, if there is one."""
        wanted = set(cells)
        submissions = [each for each in self._record.live_submissions() if each.source and each.cell in wanted]
        with_code = {each.cell.problem for each in submissions}
        for number, package in self._packages.items():
            try:
                if number in with_code:
                    self._problems[number] = self._session.prepare(package)
            except JudgeError as error:
                self._problems[number] = error
        ready = [problem for problem in self._problems.values() if isinstance(problem, Problem)]
        self._session.start_cluster(ready, map(self._source, submissions))

    def _jobs(self, submissions: Iterable[Submission]) -> Iterator[tuple[Submission, Job]]:
        all_tests = self._session.options.all_tests
        for submission in submissions:
            if isinstance(problem := self._problems[submission.cell.problem], JudgeError):
                self._save(submission, problem)
                continue
            try:
                source = self._session.engine.with_language(self._allowed(submission, self._source(submission)))
            except UsageError as error:
                self._save(submission, error)
            else:
                yield submission, Job(problem, source, all_tests, parallel=all_tests)

    def _allowed(self, submission: Submission, source: Source) -> Source:
        assignment, language = assignment_of(self._record, submission.cell), self._session.catalog.of(source)
        if assignment and assignment.languages and language.id not in assignment.languages:
            raise UsageError(f"the assignment allows only {', '.join(assignment.languages)}, not {language.id}")
        return source

    def _source(self, submission: Submission) -> Source:
        """`--lang` is for the paths of this command. Work from other paths keeps the language that it had."""
        language = self._session.options.lang
        if submission.path not in self._batch.paths:
            judgings = reversed(self._record.judgings.get(submission.id, []))
            language = next((each.language for each in judgings if each.language), None)
        return Source(submission.name, self._book.store.source(submission.id), language)

    def _unless_python_forgotten(self, submission: Submission, outcome: Result | UsageError) -> Result | UsageError:
        """A regrade that lacks a package which the submission had before does not lower its mark."""
        if isinstance(outcome, UsageError) or not (package := missing_package(outcome)):
            return outcome
        if f"{package}.py" in self._packages[submission.cell.problem or 0].rules.file_names:  # the student's to write
            return outcome
        earlier = standing_judging(self._record, submission.id)
        if earlier and not self._session.options.python and had_package(self._book.store.result(earlier.id), outcome):
            return MissingToolchain(f"{package} is missing from this Python; name the one that has it with --python")
        self._session.warn_once(
            "some submissions import a module that is missing; if the course allows it, "
            "name a Python that has it with --python"
        )
        return outcome

    def _save(self, submission: Submission, outcome: Result | UsageError | JudgeError) -> None:
        if isinstance(outcome, JudgeError):
            result = unjudged(submission.name, str(outcome), verdict=Verdict.JE)
        elif isinstance(outcome, MissingToolchain):
            self._session.warn_once(str(outcome))
            result = unjudged(submission.name, str(outcome), self._session.catalog.of(self._source(submission)).id)
        elif isinstance(outcome, UsageError):
            result = unjudged(submission.name, str(outcome).removeprefix(f"{submission.name}: "))
        else:
            result = outcome
        retryable = result.verdict is Verdict.JE or isinstance(outcome, MissingToolchain)
        version = self._book.versions[submission.cell.problem or 0].id
        judgings = self._record.judgings.setdefault(submission.id, [])
        last, problem = judgings[-1] if judgings else None, self._problems.get(submission.cell.problem)
        subtasks = subtask_scores(problem.scoring, result) if isinstance(problem, Problem) else {}
        if added := self._book.store.add_judging(submission.id, version, result, retryable, last, subtasks):
            judgings.append(added)
        self._judged.add(submission.id)
        self._settle(submission.cell)

    def _settle(self, cell: Cell) -> bool:
        """Whether the cell's mark is final. The listener is told when it first is."""
        if cell in self.results:
            return True
        if owed(self._record, cell, self._judged):
            return False
        if result := self._book.result(cell):
            self.results[cell] = result
            self._session.emit(Judged(result))
        self._session.emit(Advanced())
        return True
