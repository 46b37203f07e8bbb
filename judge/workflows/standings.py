"""The scoreboard of a contest that was served or graded here, or of an event feed."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from judge.contest.recorded_marks import graded_contest, recorded_marks
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest, replay
from judge.errors import UsageError
from judge.importers.contest_file import ContestFile, read_contest_file
from judge.importers.event_feed import is_feed_or_package, read_objects
from judge.importers.feed_contest import feed_changes
from judge.model.contest import Settings
from judge.model.live import Scoreboard
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.workflows import selection
from judge.workflows.assignment import graded_with
from judge.workflows.gradebook import Gradebook
from judge.workflows.reporting import settings_of

_UNNAMED = Settings(id="results", name="Results")


def standings(
    path: Path | None, db: Path | None, public: bool, now: datetime, warn: Callable[[str], None]
) -> Scoreboard:
    """With no `path`, those of the contest that the database holds."""
    if path and not path.exists():
        raise UsageError(f"{path}: no such contest, event feed or contest package")
    if path and is_feed_or_package(path) and not (db and path.is_dir()):
        contest = replay(feed_changes(read_objects(path, warn), str(path)))
        assert contest
    else:
        contest = _recorded(path, db, now, warn)
    board = Ranking(contest, public).scoreboard(contest.phase(now))
    if public and board.phase.thawed:
        warn("the scoreboard has been thawed, so the public's is no longer frozen")
    return board


def _recorded(path: Path | None, db: Path | None, now: datetime, warn: Callable[[str], None]) -> Contest:
    """The contest that was served, or else what was graded."""
    file = read_contest_file(path, warn) if path else None
    db = db or (file and file.db) or Path("results.db")
    if not db.exists():
        raise UsageError(f"{db}: no such database; run `judge serve` first, or `judge grade`, or name it with --db")
    with Database(db, writable=False) as database:
        book = Gradebook(RecordStore(database))
        assignment = file and graded_with(book, file)
        served = book.live.contest if book.live else None
        if served and (not assignment or set(book.served) & set(assignment.problems)):
            contest = served
            _compare(file, served, db, warn)
        else:
            cells = (selection.of_file(book, file, warn) if file else selection.everything(book)).cells
            settings = (assignment and assignment.settings) or settings_of(book, cells) or _UNNAMED
            contest = graded_contest(book.record, settings, cells, book.labels, now)
    contest.recorded = recorded_marks(book.record)
    return contest


def _compare(file: ContestFile | None, contest: Contest, db: Path, warn: Callable[[str], None]) -> None:
    if file and file.settings.id != contest.settings.id:
        held, wanted = contest.settings.id, file.settings.id
        raise UsageError(f"{db}: holds the contest '{held}', not '{wanted}'; name its database with --db")
    if file and replace(file.settings, extensions={}) != replace(contest.lineup.settings, extensions={}):
        warn(f"{file.path} has changed since it was last served; the standings follow what was served")
