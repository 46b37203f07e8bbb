"""Grades a class or a contest, and keeps the results."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.engine.cluster.address import Cluster
from judge.errors import JudgeError, UsageError
from judge.graders.keys import program_key
from judge.graders.state import Job
from judge.importers.collect import collect
from judge.languages.sources import read_files
from judge.languages.toolchain import MissingToolchain
from judge.model.events import Advanced, Judged, Listener, Notice, Started
from judge.model.package import Package
from judge.model.problem import Problem, Source
from judge.model.results import Report, Result, Verdict
from judge.model.submissions import FoundSubmission
from judge.storage.cache import Cache
from judge.storage.results import Row, Store
from judge.workflows.batch import Batch, Task
from judge.workflows.cluster import connection_to
from judge.workflows.options import Options, as_paths
from judge.workflows.session import Session

_NOT_YET = "not judged yet; run the same `judge grade` command to carry on"


class Grading(Struct, frozen=True, kw_only=True):
    """Each field is the flag of the same name."""

    db: str | Path = "results.db"
    pattern: str | None = None
    roster: str | Path | None = None
    keep: Literal["best", "last"] = "best"
    rerun: bool = False
    cluster: Cluster | None = None
    ignore: tuple[str | Path, ...] = ()  # paths that are not submissions, such as reports


def grade(
    problems: Package | Iterable[Package],
    paths: str | Path | Iterable[str | Path],
    grading: Grading | None = None,
    options: Options | None = None,
    listener: Listener | None = None,
) -> Report:
    """Gives one result for each author and problem, running only what the database cannot answer."""
    grading, options = grading or Grading(), options or Options()
    packages, places = [problems] if isinstance(problems, Package) else list(problems), as_paths(paths)
    private = [*places, *_ignored(grading)]
    with Session(options, listener, packages, private) as session, contextlib.ExitStack() as stack:
        join = stack.enter_context(connection_to(grading.cluster, session)) if grading.cluster else None
        if not join and options.sandbox is None and "read" not in session.executor.containment.enforced:
            raise UsageError(
                "this system cannot hide the answers or the other submissions from a submission. "
                "Grade on Linux with Landlock, or pass --sandbox auto to accept that"
            )
        with found(packages, places, grading, options, session.emit) as submissions, Store(Path(grading.db)) as store:
            grader = _Grader(session, store, packages)
            if join:
                join(grader.problems_for(submissions), submissions)
            results = grader.grade(submissions, [os.path.realpath(place) for place in places], grading)
            return replace(session.report(results), changes=tuple(store.announce(results)))


@contextlib.contextmanager
def found(
    packages: Sequence[Package], paths: Sequence[Path], grading: Grading, options: Options, listener: Listener
) -> Iterator[list[FoundSubmission]]:
    """Who handed in what. Files from zips last as long as the block."""
    titles = {package.name: package.title for package in packages}
    if len(titles) < len(packages):
        raise UsageError("two of the problems have the same name; rename one")
    ignore = [*map(os.path.realpath, _ignored(grading)), *(path for each in packages for path in each.folders)]
    with Cache(options.cache).workspace() as workdir:
        submissions = collect(
            paths,
            titles,
            options.catalog().extensions,
            workdir,
            pattern=grading.pattern,
            roster=Path(grading.roster) if grading.roster else None,
            any_extension=options.lang is not None,
            ignore=ignore,
            warn=lambda message: listener(Notice(message)),
        )
        if not submissions:
            raise UsageError(f"{', '.join(map(str, paths))}: holds no submissions")
        yield submissions


def read_results(db: str | Path = "results.db", listener: Listener | None = None) -> Report:
    """Everything that has been graded into the database."""
    with Store(Path(db), create=False) as store:
        if listener and (waiting := store.waiting()):
            rows = text.count(waiting, "result")
            listener(Notice(f"{rows} may be out of date, since `judge grade` has not finished; run it again"))
        return Report(results=tuple(sorted(store.results(), key=_order)))


def _ignored(grading: Grading) -> list[str | Path]:
    database = [f"{grading.db}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
    return [*database, *grading.ignore, *filter(None, [grading.roster])]


def _order(result: Result) -> tuple[object, ...]:
    author = text.natural_key(result.author or ""), result.author_id or ""
    return author, result.problem is None, text.natural_key(result.problem or result.submission)


class _Grader:
    def __init__(self, session: Session, store: Store, packages: Sequence[Package]) -> None:
        self._session = session
        self._store = store
        self._packages = {package.name: package for package in packages}
        self._problems: dict[str, Problem | str] = {}  # or why it is broken
        self._results: list[Result] = []
        self._warned: set[str] = set()

    def grade(self, submissions: Sequence[FoundSubmission], origins: Sequence[str], grading: Grading) -> list[Result]:
        entries: dict[object, list[FoundSubmission]] = {}
        for each in submissions:
            entries.setdefault((each.author, each.problem, each.problem or each.name), []).append(each)
        self._enter((attempts[-1] for attempts in entries.values()), origins)
        self.problems_for(submissions)
        self._session.emit(Started("grading", len(entries)))
        # One problem after another, so that the workers' checkers stay warm.
        ordered = sorted(entries.values(), key=lambda attempts: attempts[0].problem or "")
        tasks = (task for attempts in ordered for task in self._tasks(attempts, grading.keep))
        Batch(self._session, self._store, grading.rerun).judge(tasks)
        return sorted(self._results, key=_order)

    def problems_for(self, submissions: Sequence[FoundSubmission]) -> list[Problem]:
        """Prepares those that anyone has handed in code for."""
        wanted = {each.problem for each in submissions if each.files}
        for name, package in self._packages.items():
            if name in wanted and name not in self._problems:
                try:
                    self._problems[name] = self._session.prepare(package)
                except JudgeError as error:
                    self._problems[name] = str(error)
        return [problem for problem in self._problems.values() if isinstance(problem, Problem)]

    def _enter(self, submissions: Iterable[FoundSubmission], origins: Sequence[str]) -> None:
        rows = [Row(self._unjudged(each, _NOT_YET), each.origin) for each in submissions]
        if gone := self._store.withdraw(rows, self._packages, origins):
            self._session.emit(Notice(f"removed {text.count(gone, 'earlier result')} whose files are no longer found"))
        self._store.begin(rows)

    def _tasks(self, attempts: list[FoundSubmission], keep: str) -> Iterator[Task]:
        with_code = [each for each in attempts if each.files] or attempts[-1:]
        candidates = with_code if keep == "best" else with_code[-1:]
        outcomes: dict[int, tuple[Result, Source | None]] = {}

        def deliver(index: int, source: Source | None, result: Result) -> None:
            outcomes[index] = result, source
            if len(outcomes) == len(candidates):
                kept = max(outcomes, key=lambda index: (_merit(outcomes[index][0]), index))
                self._save(candidates[kept], *outcomes[kept], attempts=len(with_code))

        for index, submission in enumerate(candidates):
            source, reason = self._source(submission)
            if reason or not source:
                deliver(index, source, replace(self._unjudged(submission, reason), language=source and source.language))
            elif isinstance(problem := self._problems[submission.problem or ""], str):
                deliver(index, source, replace(self._unjudged(submission, problem), verdict=Verdict.JE))
            else:
                job = Job(problem, source, self._session.options.all_tests, runs_ahead=False)
                yield Task(job, partial(deliver, index, source))

    def _source(self, submission: FoundSubmission) -> tuple[Source | None, str]:
        """The source if it can be read, and the reason if it cannot be judged. Its language is set if that is why."""
        if not submission.files:
            return None, submission.reason
        source = None
        try:
            source = Source(submission.name, read_files(submission.name, submission.files), self._session.options.lang)
            source = self._session.with_language(source)
            if isinstance(problem := self._problems[submission.problem or ""], Problem) and problem.rules.included:
                program_key(source, problem.rules, self._session.builder)  # it must fit the problem's own files too
            return source, ""
        except UsageError as error:
            if source:
                missing = isinstance(error, MissingToolchain)
                source = replace(source, language=self._session.catalog.of(source).id if missing else None)
            if isinstance(error, MissingToolchain) and str(error) not in self._warned:
                self._warned.add(str(error))
                self._session.emit(Notice(str(error)))
            return source, str(error).removeprefix(f"{submission.name}: ")

    def _save(self, submission: FoundSubmission, result: Result, source: Source | None, attempts: int) -> None:
        author = submission.author
        result = replace(result, author=author.name, author_id=author.id, late=submission.late, attempts=attempts)
        self._results.append(self._store.save(Row(result, submission.origin), source))
        self._session.emit(Judged(self._results[-1]))
        self._session.emit(Advanced())

    def _unjudged(self, submission: FoundSubmission, reason: str) -> Result:
        return Result(
            problem=submission.problem,
            submission=submission.name,
            author=submission.author.name,
            author_id=submission.author.id,
            language=None,
            verdict=Verdict.UNJUDGED,
            message=reason,
            score=None,
            max_score=self._packages[submission.problem].scoring.points if submission.problem else Fraction(),
        )


def _merit(result: Result) -> tuple[object, ...]:
    """An attempt that met a judge error or a missing toolchain might have been the best, unless another is perfect."""
    perfect = result.verdict is Verdict.AC and result.score == result.max_score
    score = -1 if result.score is None else result.score
    return perfect, result.score is None and result.language is not None, score, result.verdict is not Verdict.CE
