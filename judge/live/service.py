"""The one object behind `judge serve`."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.cache.cache import Cache
from judge.engine.containment import require_guards
from judge.errors import Refused
from judge.live import intake, opening, problems
from judge.live.files import ContestFiles, Serving
from judge.live.judging import LiveJudge
from judge.live.jury import Jury
from judge.live.logins import Logins
from judge.live.rejudging import Rejudging
from judge.live.state import LiveState
from judge.live.trials import Trials
from judge.live.view import View
from judge.model.contest import Account, ContestConfig, RosterFile
from judge.model.events import Event, Listener, Notice
from judge.model.live import Scoreboard, Trial, Update
from judge.model.people import Student
from judge.model.problem import Files
from judge.model.record import Clarification, Submission, now
from judge.record.assignments import remembered_python, same_problem
from judge.record.database import Database, files_of, folder_of
from judge.record.listed_problems import allowed_languages, as_stored
from judge.record.runs import RunStore
from judge.record.server_lock import ServerLock
from judge.record.store import Store
from judge.session.options import Options
from judge.session.session import Session


class LiveContest:
    """A context manager. Any thread may call any method, and a request that is turned down raises Refused."""

    def __init__(self, serving: Serving, options: Options, listener: Listener) -> None:
        self._serving, self._options, self._listener = serving, options, listener
        self._stack = contextlib.ExitStack()
        self._is_open = False
        self._files = ContestFiles(serving, options, self._warn)
        self.db = self._files.db

    def __enter__(self) -> Self:
        """Prepares every problem, and starts judging. Raises UsageError or JudgeError if it cannot."""
        with contextlib.ExitStack() as stack:
            self._open(stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def view(self, viewer: Account) -> View:
        return View(viewer, self._judge, self.logins, self._trials)

    def scoreboard(self, public: bool) -> Scoreboard:
        """With every team, for all who may see those."""
        return self._state.scoreboard(public)

    def jury(self, member: Account) -> Jury:
        return Jury(member, self._judge, self.logins, self._rejudging)

    def subscribe(self, callback: Callable[[Update], None]) -> Callable[[], None]:
        """`callback` is called on any thread, and must neither block nor raise. Gives the way to unsubscribe."""
        return self._state.subscribe(callback)

    def submit(
        self,
        account: Account,
        problem: str,
        files: Files,
        language: str | None = None,
        entry_point: str | None = None,
        may_repeat: bool = True,
    ) -> Submission:
        """When it returns, the submission is on the disk. With no language, the files' extensions give it."""
        person = intake.person_of(account)
        intake.require_running(self._state.contest.settings, self._state.phase())
        served = self.view(account).problem(problem)
        source = intake.checked_source(self._judge, served, files, language, entry_point)
        return intake.submit(self._judge, person, served, source, may_repeat)

    def try_out(
        self,
        account: Account,
        problem: str,
        files: Files,
        language: str | None = None,
        input: bytes | None = None,
        entry_point: str | None = None,
    ) -> Trial:
        """Runs it on `input`, or with None, on the samples."""
        if not (account.team or account.is_jury):
            raise Refused("forbidden", "only a team or the jury can do this")
        served = self.view(account).problem(problem)
        source = intake.checked_source(self._judge, served, files, language, entry_point)
        return self._trials.start(account, served, source, input)

    def ask(self, account: Account, message: str, problem: str | None = None) -> Clarification:
        person, about = intake.person_of(account), self.view(account).problem(problem).listed.number if problem else 0
        draft = Clarification(
            time=now(), text=intake.checked_text(message, "message"), problem=about, from_person=person
        )
        return intake.clarify(self._state, draft)

    def _open(self, stack: contextlib.ExitStack) -> None:
        files, listed, cache = self._files, self._files.problems(), Cache(self._options.cache)
        stored = [as_stored(each, folder_of(self.db), cache) for each in listed]
        lock = stack.enter_context(contextlib.closing(ServerLock(self.db)))
        database = stack.enter_context(contextlib.ExitStack())  # closed after the engine, which writes to it

        def open_store() -> Store:
            lock.take()  # first, since opening a hard link to a database that is in use would damage it
            return Store(database.enter_context(Database(self.db, True, self._warn)))

        store = open_store() if os.path.exists(self.db) else None  # a new one is made once the problems are sound
        number = store and opening.stored_assignment(store, files, stored)
        options, roster = self._remembered(store, store.configs()[number] if store and number else None)
        students = self._students(roster)
        packages, private = [each.package for each in listed], self._private(roster)
        session = stack.enter_context(Session(options, self._tell, packages, private, self._serving.cluster))
        require_guards("serve", options.sandbox, session.engine.pool.containment)
        served = [problems.prepare(session, *each) for each in zip(stored, packages, strict=True)]
        named, path = (files.file.languages, files.file.path) if files.file else ([], None)
        allowed = tuple(allowed_languages(named, session.catalog.languages, path, session.warn_once))
        languages = problems.start_languages(session, allowed, served, path)
        store = store or open_store()
        with store.database.synced():
            prepared, python = [each.listed for each in served], self._options.python
            assignment, logins = opening.record_files(
                store, files, students, prepared, languages, allowed, python, session.warn_once
            )
            lock.announce(assignment.id)
        session.engine.reuse_results(RunStore(store.database))
        self._state = LiveState(store, assignment.id)
        self.logins = Logins(self._state, logins)
        self._start_judging(session, served, stack)

    def _start_judging(
        self, session: Session, served: list[problems.ServedProblem], stack: contextlib.ExitStack
    ) -> None:
        state, by_number = self._state, {}
        for each in served:
            config = state.contest.config
            listed = same_problem(state.store.database, config, each.listed, is_own_file=True)
            if listed := listed or next((own for own in config.problems if own.id == each.listed.id), None):
                by_number[listed.number] = each._replace(listed=replace(each.listed, number=listed.number))
        self._judge = LiveJudge(session, state, by_number)
        self._trials, self._rejudging = Trials(self._judge), Rejudging(self._judge, self._files)
        for notice in opening.notices(state.contest):
            session.warn_once(notice)
        if self.logins.reset:
            session.warn_once(
                f"the jury reset the password of {', '.join(self.logins.reset)}; that wins over the files"
            )
        self._is_open = True
        self._judge.judge_pending()
        self._rejudging.resume()
        self._judge.dispatcher.open()
        stack.callback(self._judge.dispatcher.close)

    def _remembered(self, store: Store | None, earlier: ContestConfig | None) -> tuple[Options, RosterFile | None]:
        """The options and the roster, with what an earlier command was given where this one names none."""
        options, roster = self._options, self._files.roster
        if not store:
            return options, roster
        python = options.python or remembered_python(store.database, earlier)
        return replace(options, python=python), roster or opening.remembered_roster(store, earlier)

    def _students(self, roster: RosterFile | None) -> list[Student] | None:
        """None if there is no roster to read."""
        if roster and not self._files.roster and not os.path.exists(roster.path):
            self._warn(f"{roster.path} is gone, so the students are those whom it last listed")
            return None
        return opening.read_students(roster, self._warn) if roster else None

    def _private(self, roster: RosterFile | None) -> list[str | Path]:
        others = [roster.path if roster else None, self._files.file.folder if self._files.file else None]
        return [*files_of(self.db), *filter(None, others), *self._serving.private]

    def _warn(self, message: str) -> None:
        self._listener(Notice(message))

    def _tell(self, event: Event) -> None:
        """Progress is shown only while it starts."""
        if not self._is_open or isinstance(event, Notice):
            self._listener(event)
