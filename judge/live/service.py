"""One contest that is being served: all that the web server calls."""

import contextlib
from collections.abc import Callable, Iterator

from judge.errors import Refused
from judge.live import intake
from judge.live.files import ContestFiles
from judge.live.judging import LiveJudge
from judge.live.jury import Jury
from judge.live.logins import Logins
from judge.live.rejudging import Rejudging
from judge.live.solutions import Solutions
from judge.live.trials import Trials
from judge.live.view import View
from judge.model.contest import Account
from judge.model.live import Scoreboard, Trial, Update
from judge.model.problem import Files
from judge.model.record import BalloonDelivered, Clarification, Submission, now
from judge.model.results import Verdict


class LiveContest:
    """Any thread may call any method, and a request that is turned down raises Refused."""

    def __init__(self, judge: LiveJudge, logins: Logins, files: ContestFiles) -> None:
        self._judge, self._state, self.logins, self.db = judge, judge.state, logins, files.db
        self._trials, self._rejudging = Trials(judge), Rejudging(judge, files)
        self._solutions = Solutions(judge)

    @contextlib.contextmanager
    def judging(self) -> Iterator[None]:
        """It begins with whatever has no verdict yet."""
        self._judge.judge_pending()
        self._rejudging.resume()
        self._solutions.resume()
        self._judge.dispatcher.open()
        try:
            yield
        finally:
            self._judge.dispatcher.close()

    def view(self, viewer: Account) -> View:
        return View(viewer, self._judge, self.logins, self._trials)

    def scoreboard(self, public: bool) -> Scoreboard:
        """With every team, for all who may see those."""
        return self._state.recent_scoreboard(public)

    def jury(self, member: Account) -> Jury:
        return Jury(member, self._judge, self.logins, self._rejudging, self._solutions)

    def subscribe(self, callback: Callable[[Update], None]) -> Callable[[], None]:
        """`callback` is called on any thread, and must neither block nor raise. Gives the way to unsubscribe."""
        return self._state.subscribe(callback)

    def start_window(self, account: Account) -> None:
        intake.start_window(self._state, intake.person_of(account))

    def submit(
        self,
        account: Account,
        problem: str,
        files: Files,
        language: str | None = None,
        entry_point: str | None = None,
        may_repeat: bool = True,
        expected: Verdict = Verdict.AC,
    ) -> Submission:
        """When it returns, the submission is on the disk. With no language, the files' extensions give it.

        What the jury sends is one of its solutions, with the verdict that is `expected`.
        """
        if not account.is_jury:
            with self._state.lock:
                intake.require_open(self._state.contest, intake.person_of(account), now())
        served = self.view(account).problem(problem)
        source = intake.checked_source(self._judge, served, files, language, entry_point)
        if account.is_jury:
            return self._solutions.send(served, source, expected)
        return intake.submit(self._judge, account.person, served, source, may_repeat)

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

    def deliver(self, account: Account, team: str, problem: str, delivered: bool) -> None:
        """Ticks a balloon off the list, or puts it back."""
        found = (each for each in self.view(account).balloons() if (each.team.id, each.problem.id) == (team, problem))
        if not (balloon := next(found, None)):
            raise Refused("missing", "there is no such balloon")
        with self._state.writing():
            self._state.add(BalloonDelivered(balloon.team.person, balloon.problem.number, delivered, time=now()))
