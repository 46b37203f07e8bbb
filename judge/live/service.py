"""The one object behind `judge serve`."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Self

from judge.errors import Refused, UsageError
from judge.live import intake, opening, problems
from judge.live.files import ContestFiles, Serving
from judge.live.judging import LiveJudge
from judge.live.jury import Jury
from judge.live.ledger import Ledger, now
from judge.live.logins import Logins
from judge.live.passwords import passwords_path, with_made_passwords
from judge.live.rejudging import Rejudging
from judge.live.trials import Trials
from judge.live.view import View
from judge.model.contest import Account, Login
from judge.model.events import Event, Listener, Notice
from judge.model.live import Clarification, Entry, Trial, Update
from judge.model.problem import Files
from judge.storage.database import Database
from judge.storage.runs import RunStore
from judge.workflows.options import Options
from judge.workflows.session import Session


class LiveContest:
    """A context manager. Any thread may call any method, and a request that is turned down raises Refused."""

    def __init__(self, serving: Serving, options: Options, listener: Listener) -> None:
        self._serving, self._options, self._listener = serving, options, listener
        self._stack = contextlib.ExitStack()
        self._is_open = False
        self._files = ContestFiles(serving, options, lambda message: listener(Notice(message)))
        self.db = self._files.db

    def __enter__(self) -> Self:
        """Prepares every problem, and starts to judge what is owed. Raises UsageError or JudgeError if it cannot."""
        with contextlib.ExitStack() as stack:
            self._open(stack)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def made_logins(self) -> list[Login]:
        return self.logins.made()

    def view(self, viewer: Account) -> View:
        return View(viewer, self._judge, self.logins, self._trials)

    def jury(self, member: Account) -> Jury:
        return Jury(member, self._judge, self.logins, self._rejudging)

    def subscribe(self, callback: Callable[[Update], None]) -> Callable[[], None]:
        """`callback` is called on any thread, and must neither block nor raise. Gives the way to unsubscribe."""
        return self._ledger.subscribe(callback)

    def submit(
        self, account: Account, problem: str, files: Files, language: str | None = None, entry_point: str | None = None
    ) -> Entry:
        """When it returns, the submission is on the disk. With no language, the files' extensions give it."""
        team = intake.team_of(account)
        intake.require_running(self._ledger.phase())
        served = self.view(account).problem(problem)
        source = intake.checked_source(self._judge, served, files, language, entry_point)
        return intake.submit(self._judge, team, served, source)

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
        team, about = intake.team_of(account), self.view(account).problem(problem).listed.id if problem else None
        draft = Clarification(id=0, time=now(), text=message, problem=about, from_team=team)
        return intake.clarify(self._ledger, draft)

    def _open(self, stack: contextlib.ExitStack) -> None:
        files, listed = self._files, self._files.problems()
        database = stack.enter_context(contextlib.ExitStack())  # closed after the engine, which writes to it
        packages = [each.package for each in listed]
        session = stack.enter_context(
            Session(self._options, self._tell, packages, self._private(), self._serving.cluster)
        )
        if self._options.sandbox is None and (missing := session.engine.pool.containment.missing):
            raise UsageError(
                f"the sandbox lacks these guards here: {', '.join(missing)}; `judge doctor` says more. "
                "Serve on Linux with Landlock and seccomp, or pass --sandbox auto to accept that"
            )
        served = [problems.prepare(session, each) for each in listed]
        named, path = (files.file.languages, files.file.path) if files.file else ([], None)
        languages = problems.start_languages(session, named, served, path)
        opened = database.enter_context(Database(self.db, writable=True))
        database.enter_context(opening.lock_database(self.db))
        earlier = opening.earlier_lineups(opened, self.db, files.settings.id)
        by_id = opening.record_files(opened, files, earlier, served, languages)
        session.engine.reuse_results(RunStore(opened))
        self._ledger = Ledger(opened)
        self._open_logins()
        self._judge = LiveJudge(session, self._ledger, by_id)
        self._trials, self._rejudging = Trials(self._judge), Rejudging(self._judge, files)
        for notice in opening.notices(self._ledger.contest, files):
            session.warn_once(notice)
        self._is_open = True
        self._judge.judge_pending()
        self._judge.dispatcher.open()
        stack.callback(self._judge.dispatcher.close)

    def _open_logins(self) -> None:
        teams = self._ledger.contest.teams
        logins = [each for each in self._files.people.logins if each.account.team in (None, *teams)]
        made = with_made_passwords([each for each in logins if not each.password], passwords_path(self.db))
        self.logins = Logins(self._ledger, logins, made)

    def _private(self) -> list[str | Path]:
        beside_db = [f"{self.db}{suffix}" for suffix in ("", "-wal", "-shm", "-journal")]
        others = [passwords_path(self.db), self._files.roster, self._files.file and self._files.file.folder]
        return [*beside_db, *filter(None, others), *self._serving.private]

    def _tell(self, event: Event) -> None:
        """Progress is shown only while it starts."""
        if not self._is_open or isinstance(event, Notice):
            self._listener(event)
