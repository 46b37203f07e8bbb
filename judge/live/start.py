"""Starts the contests of one server, on one database and one engine."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.cache.cache import Cache
from judge.engine.containment import require_guards
from judge.errors import UsageError
from judge.live import opening, problems
from judge.live.files import ContestFiles, Serving, read_contests
from judge.live.judging import LiveJudge
from judge.live.logins import Logins, SharedLogins
from judge.live.service import LiveContest
from judge.live.state import LiveState
from judge.model.contest import RosterFile
from judge.model.events import Event, Listener, Notice
from judge.model.people import Student
from judge.record.assignments import remembered_python, same_problem
from judge.record.database import Database, files_of, folder_of
from judge.record.listed_problems import allowed_languages, as_stored
from judge.record.runs import RunStore
from judge.record.server_lock import ServerLock
from judge.record.store import Store
from judge.session.options import Options
from judge.session.session import Session


@contextlib.contextmanager
def live_contests(serving: Serving, options: Options, listener: Listener) -> Iterator[list[LiveContest]]:
    """Prepares every problem, and starts judging. Raises UsageError or JudgeError if it cannot."""
    contests: list[LiveContest] = []

    def warn(message: str) -> None:
        listener(Notice(message))

    def tell(event: Event) -> None:
        if not contests or isinstance(event, Notice):  # progress is shown only while it starts
            listener(event)

    starting = [_Starting(files, Cache(options.cache)) for files in read_contests(serving, options, warn)]
    db = starting[0].files.db
    with contextlib.ExitStack() as stack:
        lock = stack.enter_context(contextlib.closing(ServerLock(db)))
        database = stack.enter_context(contextlib.ExitStack())  # closed after the engine, which writes to it

        def open_store() -> Store:
            lock.take()  # first, since opening a hard link to a database that is in use would damage it
            return Store(database.enter_context(Database(db, True, warn)))

        store = open_store() if os.path.exists(db) else None  # a new one is made once the problems are sound
        for each in starting:
            each.recall(store, bool(options.python), warn)
        packages = [own.package for each in starting for own in each.listed]
        private = [*files_of(db), *serving.private, *(path for each in starting for path in each.private())]
        with_python = replace(options, python=options.python or _remembered_python(starting))
        session = stack.enter_context(Session(with_python, tell, packages, private, serving.cluster))
        require_guards("serve", options.sandbox, session.engine.pool.containment)
        for each in starting:
            each.prepare(session)
        languages = {language.id for each in starting for language in each.wanted}
        session.start_cluster_for(languages, [own.problem for each in starting for own in each.served])
        store = store or open_store()
        with store.database.synced():
            for each in starting:
                each.record(store, session, options.python)
                lock.announce(each.assignment)
        session.engine.reuse_results(RunStore(store.database))
        shared = SharedLogins(store)
        contests += [each.live(store, session, shared, is_alone=len(starting) == 1) for each in starting]
        for contest in contests:
            stack.enter_context(contest.judging())
        yield contests


class _Starting:
    """One contest on its way from its files to being served. Call its methods in their order."""

    def __init__(self, files: ContestFiles, cache: Cache) -> None:
        self.files, self.listed = files, files.problems()
        self.path = files.file.path if files.file else None
        self._stored = [as_stored(each, folder_of(files.db), cache) for each in self.listed]

    def recall(self, store: Store | None, has_python: bool, warn: Callable[[str], None]) -> None:
        """Takes the roster and the Python that an earlier command was given, where this one names none."""
        self._roster: RosterFile | None = self.files.roster
        self.python: Path | None = None
        if store and (number := opening.stored_assignment(store, self.files, self._stored)):
            earlier = store.configs()[number]
            self.python = None if has_python else remembered_python(store.database, earlier)
            self._roster = self._roster or opening.remembered_roster(store, earlier)
        self._students: list[Student] | None = None
        if self._roster and not self.files.roster and not os.path.exists(self._roster.path):
            warn(f"{self._roster.path} is gone, so the students are those whom it last listed")
        elif self._roster:
            self._students = opening.read_students(self._roster, warn)

    def private(self) -> list[str | Path]:
        paths = [self._roster.path if self._roster else None, self.files.file.folder if self.files.file else None]
        return list(filter(None, paths))

    def prepare(self, session: Session) -> None:
        pairs = zip(self._stored, self.listed, strict=True)
        self.served = [problems.prepare(session, stored, each.package) for stored, each in pairs]
        named = self.files.file.languages if self.files.file else []
        self._allowed = tuple(allowed_languages(named, session.catalog.languages, self.path, session.warn_once))
        self.wanted = problems.wanted_languages(session, self._allowed, self.served)

    def record(self, store: Store, session: Session, python: str | Path | None) -> None:
        languages = problems.usable_languages(session, self.wanted, bool(self._allowed), self.path)
        prepared = [each.listed for each in self.served]
        assignment, self._logins = opening.record_files(
            store, self.files, self._students, prepared, languages, self._allowed, python, session.warn_once
        )
        self.assignment = assignment.id

    def live(self, store: Store, session: Session, shared: SharedLogins, is_alone: bool) -> LiveContest:
        state, by_number = LiveState(store, self.assignment), {}
        config, logins = state.contest.config, Logins(state, self._logins, shared)
        for each in self.served:
            listed = same_problem(store.database, config, each.listed, is_own_file=True)
            if listed := listed or next((own for own in config.problems if own.id == each.listed.id), None):
                by_number[listed.number] = each._replace(listed=replace(each.listed, number=listed.number))
        for notice in opening.notices(state.contest, logins.reset):
            session.warn_once(notice if is_alone else f"{self.path}: {notice}")
        return LiveContest(LiveJudge(session, state, by_number), logins, self.files)


def _remembered_python(starting: Sequence[_Starting]) -> Path | None:
    """One engine judges them all, so none may get another's Python unasked."""
    with_python = next((each for each in starting if each.python), starting[0])
    if other := next((each for each in starting if each.python != with_python.python), None):
        raise UsageError(
            f"{with_python.path} was last judged with --python {with_python.python}, but {other.path} was not; "
            "name the Python for all of them with --python"
        )
    return with_python.python
