"""The contest in memory, kept in step with the database. Every change goes through `writing`."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from msgspec.structs import replace

from judge.contest.feed import Feed
from judge.contest.recorded_marks import recorded_marks
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.errors import JudgeError, Refused, UsageError
from judge.model import journal
from judge.model.contest import Phase
from judge.model.live import BoardRow, Scoreboard, Update
from judge.storage.database import Database
from judge.storage.journal import JournalStore
from judge.storage.record import RecordStore

CANNOT_SAVE = "the judge cannot write to its disk, which may be full, so this was not saved; tell the jury"


def now() -> datetime:
    """To the millisecond, like the Contest API's times."""
    time = datetime.now(UTC)
    return time.replace(microsecond=time.microsecond // 1000 * 1000)


class Ledger:
    """Hold `lock` to read `contest` or `feed`. It is never held while the disk is used, so reads do not wait."""

    def __init__(self, database: Database) -> None:
        """The journal must have its first change."""
        self.records, self.journal = RecordStore(database), JournalStore(database)
        self.lock = threading.RLock()
        self.disk_error: str | None = None  # why the last write failed
        self._write_lock = threading.RLock()
        self._subscribers: tuple[Callable[[Update], None], ...] = ()
        changes = self.journal.changes()
        first = next(changes)
        assert isinstance(first, journal.FilesRead)
        self.contest = Contest(first)
        self.feed = Feed(self.contest)
        self._rankings = {public: Ranking(self.contest, public) for public in (False, True)}
        for change in changes:
            self._apply(change)
        self._data_version: int | None = None
        self.follow_other_commands()

    def follow_other_commands(self) -> None:
        """Takes in what `judge mark` and `judge grade` have added to the database."""
        if (version := self.records.database.data_version()) == self._data_version:
            return
        marks, self._data_version = recorded_marks(self.records.load()), version
        with self.lock:
            if marks == self.contest.recorded:
                return
            self.contest.recorded = marks
            for ranking in self._rankings.values():
                ranking.forget()
        self.notify(Update("scoreboard", public=True))

    def phase(self) -> Phase:
        with self.lock:
            return self.contest.phase(now())

    def scoreboard(self, public: bool) -> Scoreboard:
        with self.lock:
            return self._rankings[public].scoreboard(self.phase())

    def own_row(self, team: str) -> BoardRow:
        """With the verdicts of the freeze. The rank is the public's, since the true one tells of other teams."""
        with self.lock:
            board, row = self.scoreboard(public=True), self._rankings[False].row(self.contest.teams[team])
        rank = next((each.rank for each in board.rows if each.team.id == team), 0)
        return replace(row, rank=rank, cells=row.cells if board.problems else ())

    @contextlib.contextmanager
    def writing(self) -> Iterator[list[journal.Change]]:
        """Add changes to the list. They are saved with the block's other writes, all or none, and then applied.

        One block runs at a time, so it may read `contest` without `lock`.
        """
        changes: list[journal.Change] = []
        with self._write_lock:
            try:
                with self.journal.synced():
                    yield changes
                    for change in changes:
                        self.journal.add(change)
            except (JudgeError, UsageError) as error:
                self.disk_error = str(error)
                self.notify(Update("jury"))
                raise Refused("disk full", CANNOT_SAVE) from error
            self.disk_error = None
            with self.lock:
                updates = dict.fromkeys(update for change in changes for update in self._apply(change))
        for update in updates:
            self.notify(update)

    def subscribe(self, callback: Callable[[Update], None]) -> Callable[[], None]:
        def unsubscribe() -> None:
            with self.lock:
                self._subscribers = tuple(each for each in self._subscribers if each is not callback)

        with self.lock:
            self._subscribers += (callback,)
        return unsubscribe

    def notify(self, update: Update) -> None:
        for callback in self._subscribers:
            callback(update)

    def _apply(self, change: journal.Change) -> list[Update]:
        contest, phase = self.contest, self.feed.phase
        contest.apply(change)
        self.feed.follow(change)
        updates = [Update("contest", public=True)] * (phase != self.feed.phase)
        match change:
            case journal.Submitted():
                return updates + self._touched(change.entry.id, is_verdict=False)
            case journal.Ruled() | journal.Ignored() | journal.Restored():
                return updates + self._touched(change.submission, isinstance(change, journal.Ruled))
            case journal.Clarified(clarification=sent):
                return [*updates, Update("clarification", sent.team is None, sent.team, sent.id)]
            case journal.PasswordReset() | journal.ProblemMended() | journal.RejudgeApplied():
                return [*updates, Update("jury")]
        for ranking in self._rankings.values():
            ranking.forget()
        return [Update("contest", public=True), Update("scoreboard", public=True)]

    def _touched(self, number: int, is_verdict: bool) -> list[Update]:
        entry = self.contest.entries[number]
        is_public = not (is_verdict and self.contest.is_frozen(entry))
        for public in {False, is_public}:
            self._rankings[public].forget(entry.team)
        return [Update("submission", team=entry.team, id=number), Update("scoreboard", is_public)]
