"""The scoreboard of a contest that was served here, or of an event feed."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest, replay
from judge.errors import UsageError
from judge.importers.contest_file import read_contest_file
from judge.importers.event_feed import is_feed_or_package, read_objects
from judge.importers.feed_contest import feed_changes
from judge.model.live import Scoreboard
from judge.storage.database import Database
from judge.storage.journal import JournalStore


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
        contest = _served(path, db, warn)
    board = Ranking(contest, public).scoreboard(contest.phase(now))
    if public and board.phase.thawed:
        warn("the scoreboard has been thawed, so the public's is no longer frozen")
    return board


def _served(path: Path | None, db: Path | None, warn: Callable[[str], None]) -> Contest:
    file = read_contest_file(path, warn) if path else None
    db = db or (file and file.db) or Path("results.db")
    remedy = "run `judge serve` first, or name its database with --db"
    if not db.exists():
        raise UsageError(f"{db}: no such database; {remedy}")
    with Database(db, writable=False) as database:
        contest = replay(JournalStore(database).changes())
    if not contest:
        raise UsageError(f"{db}: holds no contest; {remedy}. For what was graded, use `judge report`")
    if file and file.settings.id != contest.settings.id:
        raise UsageError(f"{db}: holds the contest '{contest.settings.id}', not '{file.settings.id}'; {remedy}")
    if file and replace(file.settings, extensions={}) != replace(contest.lineup.settings, extensions={}):
        warn(f"{file.path} has changed since it was last served; the standings follow what was served")
    return contest
