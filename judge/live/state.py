"""The contest in memory, kept in step with the database. Every change goes through `writing`."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence

from judge.contest import visibility
from judge.contest.feed import Feed
from judge.contest.state import Contest
from judge.errors import JudgeError, Refused, UsageError, cause_of
from judge.model import record
from judge.model.contest import PUBLIC, Phase
from judge.model.live import Scoreboard, Update
from judge.model.record import Change, Row, now
from judge.record.store import Assignment, Store

CANNOT_SAVE = "the judge cannot write to its disk, which may be full, so this was not saved; tell the jury"
_TEAMS_FOR_A_SECOND = 1000


class LiveState:
    """Hold `lock` to read `contest` or `feed`. It is never held while the disk is used, so reads do not wait."""

    def __init__(self, store: Store, assignment: int) -> None:
        self.store = store
        self.lock = threading.RLock()
        self.disk_error: str | None = None  # why the last write failed
        self._write_lock = threading.RLock()
        self._subscribers: tuple[Callable[[Update], None], ...] = ()
        self._updates: dict[Update, None] = {}  # that the subscribers have yet to be told of
        self.assignment = Assignment(store, assignment, catches_up=False)
        self.contest: Contest = self.assignment.contest
        self.feed = Feed(self.contest)
        self.rankings = self.feed.rankings
        self._recent: dict[bool, tuple[Scoreboard, float]] = {}  # each with until when it will do
        self._ranks: tuple[Scoreboard | None, dict[int, int]] = None, {}
        self.feed.follow(self.assignment.last_change, None)
        for change in self.assignment.news():
            self._apply(change)

    def phase(self) -> Phase:
        with self.lock:
            return self.contest.phase(now())

    def scoreboard(self, public: bool) -> Scoreboard:
        with self.lock:
            return self.rankings[public].scoreboard(self.phase())

    def recent_scoreboard(self, public: bool) -> Scoreboard:
        """For pages. Ranking takes long where there are many teams, so it may lag a second for each thousand."""
        with self.lock:
            board, until = self._recent.get(public, (None, 0.0))
            if not board or time.monotonic() >= until or board.phase != self.phase():
                board = self.scoreboard(public)
                self._recent[public] = board, time.monotonic() + len(board.rows) // _TEAMS_FOR_A_SECOND
            return board

    def public_rank(self, person: int) -> int:
        """0 if the team has none."""
        with self.lock:
            if (board := self.recent_scoreboard(public=True)) is not self._ranks[0]:
                self._ranks = board, {row.team.person: row.rank for row in board.rows}
            return self._ranks[1].get(person, 0)

    @contextlib.contextmanager
    def writing(self, synced: bool = True) -> Iterator[None]:
        """What the block adds is saved, all or none, and then applied. If `synced`, it outlasts a power cut.

        One block runs at a time, so it may read `contest` without `lock`.
        """
        database = self.store.database
        try:
            with self._write_lock:
                with database.synced() if synced else database.transaction():
                    self._catch_up()
                    yield
                self.disk_error = None
                self._catch_up()
        except (JudgeError, UsageError) as error:
            self.disk_error = cause_of(error)
            self.notify(Update("jury"))
            raise Refused("disk full", CANNOT_SAVE) from error
        finally:
            self._tell_subscribers()

    def add(self, row: Row) -> int:
        """Call it within `writing`. Gives the row's id."""
        return self.assignment.add(row)

    def follow_other_commands(self) -> None:
        """Takes in what `grade`, `mark` and the others have added."""
        with self._write_lock:
            self._catch_up()
        self._tell_subscribers()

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

    def _catch_up(self) -> None:
        if changes := list(self.assignment.news()):
            with self.lock:
                for change in changes:
                    self._apply(change)

    def _tell_subscribers(self) -> None:
        with self.lock:
            updates, self._updates = self._updates, {}
        for update in updates:
            self.notify(update)

    def _apply(self, change: Change) -> None:
        phase, touched = self.feed.phase, self.assignment.apply(change)
        self.feed.follow(change, touched)
        if phase != self.feed.phase:
            self._updates[Update("contest", public=True)] = None
        self._updates |= dict.fromkeys(self._updates_after(change.row, touched))

    def _updates_after(self, row: Row, touched: Sequence[int] | None) -> Iterator[Update]:
        """Who may be told of the row. A frozen verdict tells no other team."""
        contest = self.contest
        if touched is None:
            yield from (Update("contest", public=True), Update("scoreboard", public=True))
            return
        is_verdict = isinstance(row, record.Judging | record.VerdictByHand | record.RejudgeApplied)
        is_open = visibility.sees_other_teams(PUBLIC, contest.settings, self.feed.phase)
        for submission in map(contest.submissions.__getitem__, touched):
            yield Update("submission", people=(submission.person,))
            if not submission.practice:
                yield Update("scoreboard", is_open and not (is_verdict and contest.is_frozen(submission)))
        if isinstance(row, record.Clarification):
            sent = contest.clarifications[row.id]
            yield Update("clarification", sent.is_for_everyone, contest.readers(sent))
        elif isinstance(row, record.WindowStarted):
            yield Update("contest", people=(contest.person(row.person),))
        elif not touched:
            yield Update("jury")
