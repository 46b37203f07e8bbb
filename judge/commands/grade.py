"""Grades a class or a contest: import, record, judge, report."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.cache.cache import Cache
from judge.commands.judging import BatchJudge
from judge.contest.files.contest_file import ContestFile, read_contest_file
from judge.downloads.collect import collect
from judge.downloads.roster import load_roster
from judge.engine.cluster.address import Cluster
from judge.engine.containment import require_guards
from judge.errors import UsageError
from judge.graders.sources import telling_language
from judge.model.contest import RosterFile
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.problem import NO_RULES, Files, Source
from judge.model.record import Cell
from judge.model.results import Change, Report, Result
from judge.model.submissions import FoundSubmission
from judge.record import unfinished
from judge.record.batch import Batch, Request, python_for, record_batch
from judge.record.database import Database, files_of
from judge.record.gradebook import Gradebook, assignment_names
from judge.record.listed_problems import allowed_languages
from judge.record.reporting import Part, part_of, report_on, warn_of_marks
from judge.record.runs import RunStore
from judge.record.store import Store
from judge.session.options import Options, as_paths
from judge.session.session import Session


class Grading(Struct, frozen=True, kw_only=True):
    """Each field but the last two is the flag of the same name."""

    db: str | Path = "results.db"
    pattern: str | None = None
    roster: str | Path | None = None
    roster_columns: str | None = None
    encoding: str | None = None
    keep: Literal["best", "last"] = "best"
    rerun: bool = False
    cluster: Cluster | None = None
    ignore: tuple[str | Path, ...] = ()  # paths that are not submissions, such as reports
    assignment: str | Path | None = None  # the file that gives the deadline, the rule and the languages


class Graded(NamedTuple):
    report: Report  # on the people whom the command found, and on its problems
    whole: Part  # the assignment
    results: dict[Cell, Result]  # those that have been read already


def grade(
    problems: Package | Iterable[Package],
    paths: str | Path | Iterable[str | Path],
    grading: Grading | None = None,
    options: Options | None = None,
    listener: Listener | None = None,
) -> Report:
    """Gives one result for each author and problem, running only what the database cannot answer."""
    packages = [problems] if isinstance(problems, Package) else list(problems)
    with graded(packages, as_paths(paths), grading or Grading(), options or Options(), listener) as done:
        return done.report


@contextlib.contextmanager
def graded(
    packages: Sequence[Package], paths: Sequence[Path], grading: Grading, options: Options, listener: Listener | None
) -> Iterator[Graded]:
    """The database stays open as long as the block."""
    db, tell = Path(grading.db), listener or (lambda _: None)
    file = read_contest_file(Path(grading.assignment), lambda _: None) if grading.assignment else None
    roster = RosterFile(str(grading.roster), grading.encoding, grading.roster_columns) if grading.roster else None
    request = Request(packages, list(map(os.path.realpath, paths)), file, roster, options.python, grading.keep)
    with contextlib.ExitStack() as stack:
        store = None
        if os.path.exists(db):  # if not, it is made only once there is something to keep
            store = Store(stack.enter_context(Database(db, True, lambda message: tell(Notice(message)))))
            options = replace(options, python=options.python or python_for(store, request, Cache(options.cache)))
        with Session(options, listener, packages, [*paths, *_ignored(grading)], grading.cluster) as session:
            if not grading.cluster:
                require_guards("grade", options.sandbox, session.engine.pool.containment)
            request = request._replace(packages=list(map(session.with_points, packages)))
            with find_submissions(packages, paths, grading, options, session.emit, _needs_times(store, file)) as found:
                store = store or Store(stack.enter_context(Database(db, writable=True)))
                batch = _record(session, store, request, found)
            del found  # judging reads the stored sources
            session.engine.reuse_results(RunStore(store.database), grading.rerun)
            book = Gradebook(batch.assignment, batch.authors, assignment_names(store.configs())[batch.assignment.id])
            results = BatchJudge(session, book, batch).run()
            book.refresh()
            done = _report(session, book, batch, results, whole_class=roster is not None)
        yield done


@contextlib.contextmanager
def find_submissions(
    packages: Sequence[Package],
    paths: Sequence[Path],
    grading: Grading,
    options: Options,
    listener: Listener,
    needs_times: bool,
) -> Iterator[list[FoundSubmission]]:
    """Who handed in what. Files from zips last as long as the block."""
    titles = {package.name: package.title for package in packages}
    if len(titles) < len(packages):
        raise UsageError("two of the problems have the same name; rename one")
    ignore = [*map(os.path.realpath, _ignored(grading)), *(path for each in packages for path in each.folders)]

    def warn(message: str) -> None:
        listener(Notice(message))

    roster = None
    if grading.roster:
        roster = load_roster(Path(grading.roster), grading.encoding, grading.roster_columns, warn)
    elif grading.encoding or grading.roster_columns:
        raise UsageError("--encoding and --roster-columns describe the roster; name it with --roster")
    with Cache(options.cache).workspace() as workdir:
        submissions = collect(
            paths,
            titles,
            options.catalog().extensions,
            workdir,
            pattern=grading.pattern,
            roster=roster,
            any_extension=options.lang is not None,
            ignore=ignore,
            file_names={package.name: package.rules.file_names for package in packages},
            outputs={package.name: package.output_names() for package in packages if package.rules.output_only},
            made={package.name: package.rules.make for package in packages if package.rules.make},
            warn=warn,
        )
        if not submissions:
            raise UsageError(f"{', '.join(map(str, paths))}: holds no submissions")
        if roster and (roster.columns["submitted_at"] or roster.columns["status"]):
            from judge.downloads.sheet_times import with_sheet_times

            submissions = with_sheet_times(submissions, roster, needs_times, warn)
        yield submissions


def _needs_times(store: Store | None, file: ContestFile | None) -> bool:
    """Whether a mark may depend on when work was handed in. Without a file, the assignment is not known yet."""
    settings = [file.settings] if file else [each.settings for each in store.configs().values()] if store else []
    return any(each.due or each.start or each.end or each.rule == "last" for each in settings)


def _record(session: Session, store: Store, request: Request, found: Sequence[FoundSubmission]) -> Batch:
    rules = {package.name: package.rules for package in request.packages}

    def language_of(files: Files, problem: str | None) -> str:
        source = telling_language(Source("", files, session.options.lang), rules.get(problem or "", NO_RULES))
        try:
            return session.catalog.of(source).id
        except UsageError:  # judging it says why
            return ""

    file, warn = request.file, session.warn_once
    languages = allowed_languages(file.languages, session.catalog.languages, file.path, warn) if file else ()
    return record_batch(store, request, found, tuple(languages), language_of, session.cache, session.emit)


def _ignored(grading: Grading) -> list[str | Path]:
    return [grading.db, *files_of(Path(grading.db)), *grading.ignore, *filter(None, [grading.roster])]


def _report(session: Session, book: Gradebook, batch: Batch, results: dict[Cell, Result], whole_class: bool) -> Graded:
    contest, whole = book.contest, part_of(book)
    people = _with_classmates(book, batch.people) if whole_class else batch.people
    cells = [cell for cell in whole.cells if cell.person in people and cell.problem in (*batch.packages, 0)]
    warn_of_marks([whole], session.warn_once)
    changes = [
        Change(results.get(cell) or book.result(cell), *before)
        for cell in whole.cells
        if (before := batch.before.get(cell)) and unfinished.outcome_of(contest, cell) != before
    ]
    changes.sort(key=lambda change: (change.result.problem or "", change.result.author or ""))
    on_marks, on_runs = report_on([Part(book, list(batch.packages), cells)], results), session.report(())
    unfinished.finish(batch.assignment, {cell for cell in batch.before if cell.problem in (*batch.packages, 0)})
    report = replace(
        on_marks,
        changes=tuple(changes),
        executed=on_runs.executed,
        reused=on_runs.reused,
        warnings=on_runs.warnings,
        derived_limits=on_runs.derived_limits,
        sandbox=on_runs.sandbox,
    )
    return Graded(report, whole, results)


def _with_classmates(book: Gradebook, people: set[int]) -> set[int]:
    """A whole class includes those who are not on the roster. Without a file, it may be one section of several."""
    if book.contest.config.file:
        return set(book.contest.teams)
    work = [each for each in book.contest.submissions.values() if not each.withdrawn]
    downloads = {each.path for each in work if each.person in people}
    return people | {each.person for each in work if each.path in downloads}
