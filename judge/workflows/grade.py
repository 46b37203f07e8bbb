"""Grades a class or a contest: import, record, judge, report."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from judge.contest.hand_ins import cells_with_work
from judge.engine.cluster.address import Cluster
from judge.errors import UsageError
from judge.importers.collect import collect
from judge.importers.contest_file import read_contest_file
from judge.importers.roster import load_roster
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.record import Cell, Record, RosterFile
from judge.model.results import Change, Report, Result
from judge.model.submissions import FoundSubmission
from judge.problems.fingerprint import fingerprint
from judge.storage.cache import Cache
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.storage.runs import RunStore
from judge.workflows.assignment import record_assignment
from judge.workflows.contest_problems import allowed_languages
from judge.workflows.gradebook import Gradebook, in_order
from judge.workflows.judging import BatchJudge
from judge.workflows.options import Options, as_paths
from judge.workflows.recording import Batch, Recorder, outcome
from judge.workflows.reporting import described, mark_warnings
from judge.workflows.session import Session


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
    with Session(options, listener, packages, private, grading.cluster) as session, contextlib.ExitStack() as stack:
        if not grading.cluster and options.sandbox is None and "read" not in session.engine.pool.containment.enforced:
            raise UsageError(
                "this system cannot hide the answers or the other submissions from a submission. "
                "Grade on Linux with Landlock, or pass --sandbox auto to accept that"
            )
        with find_submissions(packages, places, grading, options, session.emit) as found:
            fingerprints = [(package, fingerprint(package, session.cache)) for package in packages]
            store = RecordStore(stack.enter_context(Database(Path(grading.db), writable=True)))
            with store.database.transaction():
                recorder = Recorder(store, grading.keep, session.warn_once)
                batch = recorder.record(fingerprints, [os.path.realpath(place) for place in places], found)
                _record_assignment(session, store, batch, grading)
        del found  # judging reads the stored sources
        session.engine.reuse_results(RunStore(store.database), grading.rerun)
        book = Gradebook(store, {version.problem: name for name, version in batch.versions.items()})
        judge = BatchJudge(session, book, batch, packages)
        judge.run()
        return _report(session, book, batch, judge.results, whole_class=grading.roster is not None)


@contextlib.contextmanager
def find_submissions(
    packages: Sequence[Package], paths: Sequence[Path], grading: Grading, options: Options, listener: Listener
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
            warn=warn,
        )
        if not submissions:
            raise UsageError(f"{', '.join(map(str, paths))}: holds no submissions")
        yield submissions


def _record_assignment(session: Session, store: RecordStore, batch: Batch, grading: Grading) -> None:
    file = read_contest_file(Path(grading.assignment), lambda _: None) if grading.assignment else None
    known, warn = session.catalog.languages, session.warn_once
    languages = allowed_languages(file.languages, known, file.path, warn) if file else ()
    roster = RosterFile(str(grading.roster), grading.encoding, grading.roster_columns) if grading.roster else None
    record_assignment(store, batch, file, languages, roster, warn)


def _ignored(grading: Grading) -> list[str | Path]:
    database = [f"{grading.db}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
    return [*database, *grading.ignore, *filter(None, [grading.roster])]


def _report(session: Session, book: Gradebook, batch: Batch, judged: dict[Cell, Result], whole_class: bool) -> Report:
    def result(cell: Cell) -> Result | None:
        return judged.get(cell) or book.result(cell)

    cells = _cells_to_report(book.record, batch, whole_class)
    for warning in mark_warnings(book, cells):
        session.warn_once(warning)
    changes = [
        Change(now, *before)
        for cell, before in batch.before.items()
        if before and outcome(book.record, cell) != before and (now := result(cell))
    ]
    changes.sort(key=lambda change: (change.result.problem or "", change.result.author or ""))
    report = replace(session.report(in_order(filter(None, map(result, cells)))), changes=tuple(changes))
    book.store.finish(batch.before)
    return described(report, book, cells, [version.problem for version in batch.versions.values()])


def _cells_to_report(record: Record, batch: Batch, whole_class: bool) -> list[Cell]:
    """All that the batch's people have on its problems. A whole class includes classmates who are not on the roster."""
    problems = {version.problem for version in batch.versions.values()}
    work, people = cells_with_work(record, problems, batch.paths), {cell.person for cell in batch.cells}
    if whole_class:
        downloads = {path for cell, paths in work.items() if cell.person in people for path in paths}
        people |= {cell.person for cell, paths in work.items() if paths & downloads}
    return [cell for cell in record.cells() if cell.person in people and (cell.problem in problems or cell in work)]
