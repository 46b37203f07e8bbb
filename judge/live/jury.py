"""What the jury can do. Each change is kept in the journal, with who made it."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from fractions import Fraction

from judge import text
from judge.contest.files.values import as_id
from judge.contest.lateness import is_within_contest
from judge.contest.log import describe
from judge.contest.scoreboard import Ranking
from judge.contest.to_judge import outdated_verdicts
from judge.errors import Refused
from judge.live.intake import Unconfirmed, checked_text, clarify, require_not_final
from judge.live.judging import LiveJudge
from judge.live.logins import Logins, hash_password, new_password
from judge.live.rejudging import Rejudging
from judge.live.solutions import Solutions
from judge.model import record
from judge.model.contest import ADDED_BY_JURY, Account, ContestProblem, Login, Settings, Team
from judge.model.live import Alert, Queued, RejudgePreview, Scoreboard, Solution
from judge.model.people import Author, Identity
from judge.model.record import Clarification, Edition, Submission, now
from judge.model.results import Verdict
from judge.record.people import identify

_MAX_NAME, _MAX_USERNAME, _MIN_PASSWORD = 100, 36, 8
_NOT_FINAL_VERDICTS = (Verdict.JE, Verdict.SKIPPED, Verdict.UNJUDGED)


class Jury:
    def __init__(
        self, member: Account, judge: LiveJudge, logins: Logins, rejudging: Rejudging, solutions: Solutions
    ) -> None:
        if not member.is_jury:
            raise Refused("forbidden", "only the jury can do this")
        self._by, self._judge, self._logins, self._rejudging = member.username, judge, logins, rejudging
        self._state, self._contest, self._solutions = judge.state, judge.state.contest, solutions

    def queue(self) -> list[Queued]:
        return self._judge.queue()

    def alerts(self) -> list[Alert]:
        return self._judge.alerts()

    def accounts(self) -> list[Account]:
        return self._logins.accounts()

    def log(self) -> list[tuple[datetime, str, str]]:
        """When, who and what. Oldest first."""
        with self._state.lock:
            return [(change.time, change.by, describe(self._contest, change)) for change in self._contest.jury_changes]

    def answer(
        self,
        message: str,
        reply_to: int | None = None,
        to_teams: Sequence[str] = (),
        to_groups: Sequence[str] = (),
        problem: str | None = None,
        to_all: bool = False,
        with_question: bool = False,
    ) -> Clarification:
        """A reply that names nobody goes to the team that asked, unless `to_all`.

        With no question, team or group, it goes to everyone.
        `with_question` puts the question into the answer's text, where the Contest API's clients find it too.
        """
        contest, message = self._contest, checked_text(message, "message")
        people = [self._team(name).person for name in to_teams]
        groups = tuple(dict.fromkeys(map(self._group, to_groups)))
        about = next((each.number for each in contest.config.problems if each.id == problem), 0)
        if problem and not about:
            raise Refused("missing", "there is no such problem")
        if reply_to is not None:
            if not (question := contest.clarifications.get(reply_to)):
                raise Refused("missing", "there is no such question")
            about = about or question.problem
            if not (people or groups or to_all):
                people, groups = list(question.people), question.to_groups
            if with_question:
                message = f"Question: {question.text}\n\nAnswer: {message}"
        draft = Clarification(
            time=now(),
            by=self._by,
            text=message,
            problem=about,
            to_people=tuple(dict.fromkeys(people)),
            to_groups=groups,
            reply_to=reply_to,
        )
        return clarify(self._state, draft)

    def add_team(self, name: str, username: str, group: str | None = None) -> Login:
        name = " ".join(checked_text(name, "team's name", _MAX_NAME).split())
        username = checked_text(username, "username", _MAX_USERNAME)
        if as_id(username) != username:
            raise Refused("invalid", "a username may have only letters from A to Z, digits, _, - and .")
        known = self._contest.config.groups
        groups = (self._group(group),) if group else ()
        hidden = any(each.hidden for each in known if each.id == group)
        if (
            not group
            and (shown := [each for each in known if not each.hidden])
            and all(each.category for each in shown)
        ):
            raise Refused(
                "invalid", "choose the team's group; with none, it would be ranked apart, ahead of every group"
            )
        hashed, state = hash_password(password := new_password()), self._state
        with state.writing():
            require_not_final(state)
            ids = {team.id.casefold() for team in self._contest.teams.values()}
            if self._logins.account(username) or username.casefold() in ids:
                raise Refused("conflict", f"the username {username} is taken; choose another")
            author = Author(name, username, (Identity(name),), team=username)
            (person,) = identify(state.store, [author], lambda _: None, apart_from=self._contest.teams)
            team = Team(username, name, groups=groups, hidden=hidden, person=person, listed_in=ADDED_BY_JURY)
            state.add(Edition(config=self._contest.config, teams=(team,)))
            state.add(record.TeamAdded(name, username, time=now(), by=self._by))
            account = Account(username, name, "team", username, person)
            login = Login(account, password)
            if shared := self._logins.made_elsewhere(account):  # it keeps the slip that it has
                login, take_effect = shared
            else:
                take_effect = self._logins.save_password(login, hashed, is_made=True, by=self._by)
        take_effect()
        return login

    def reset_password(self, username: str, password: str | None = None) -> Login:
        """It ends the account's sessions. With no password, one is made."""
        if not (account := self._logins.account(username)):
            raise Refused("missing", "there is no such account")
        if password and len(password) < _MIN_PASSWORD:
            raise Refused("invalid", f"a password needs at least {_MIN_PASSWORD} characters")
        if password and password != password.strip():
            raise Refused("invalid", "a password cannot begin or end with a space, which a slip would not show")
        login = Login(account, password or new_password())
        hashed = hash_password(login.password)
        with self._state.writing():
            take_effect = self._logins.save_password(login, hashed, is_made=not password, by=self._by)
            self._state.add(record.PasswordReset(account.username, time=now(), by=self._by))
        take_effect()
        return login

    def reschedule(self, start: datetime, end: datetime | None, confirmed: bool = False) -> None:
        """Raises Unconfirmed if submissions would stop counting."""
        with self._state.writing():
            require_not_final(self._state)
            if not all(time.tzinfo and 1970 < time.year < 2900 for time in (start, end or start)):
                raise Refused("invalid", "write each time with its zone, as in 2027-01-15T18:00:00+01:00")
            if end and end <= start:
                raise Refused("invalid", "the end must come after the start")
            contest = self._contest
            if (start, end) == (contest.settings.start, contest.settings.end):
                return
            freeze, duration = contest.schedule.freeze_after_moving(start, end), end - start if end else None
            move = record.Rescheduled(start, duration, freeze, time=now(), by=self._by)
            after = contest.schedule.settings_after(move)
            self._require_freeze_kept(after)
            if not confirmed:
                if after.window and self._state.phase().ended and (not end or end > now()):
                    raise Unconfirmed("Everyone can have read the problems since the end. Let windows begin again?")
                self._require_none_dropped(lambda person: contest.schedule.settings_of(person, after))
                began = filter(None, map(contest.schedule.window_start, contest.teams))
                if earlier := sum(time < start for time in began):
                    raise Unconfirmed(
                        f"{text.count(earlier, 'team')} began before this start, and could begin anew. Go on?"
                    )
            self._state.add(move)

    def set_extra_time(self, team: str, extra: timedelta, confirmed: bool = False) -> None:
        """In place of what the team had. Raises Unconfirmed if submissions would stop counting, or after the end."""
        with self._state.writing():
            require_not_final(self._state)
            contest, person = self._contest, self._team(team).person
            if not (contest.settings.end or contest.settings.window):
                raise Refused("conflict", "there is no end to add time to; set one on the Overview")
            own = contest.schedule.settings_of(person, extra=extra)
            if not confirmed:
                self._require_none_dropped(lambda each: own if each == person else contest.settings_of(each))
                if self._state.phase().ended and own.end and own.end > now():
                    raise Unconfirmed(f"{team} can have seen what was shown after the end. Let it compete again?")
            self._state.add(record.ExtraTimeSet(person, extra, time=now(), by=self._by))

    def _require_freeze_kept(self, after: Settings) -> None:
        """An end before the freeze leaves none, and with extra time, a frozen submission may count all the same."""
        contest = self._contest
        for each in () if after.freeze else filter(contest.is_frozen, contest.submissions.values()):
            if contest.counts(each) and is_within_contest(contest.schedule.settings_of(each.person, after), each):
                raise Refused("conflict", "this end would show frozen verdicts; keep it after the start of the freeze")

    def _require_none_dropped(self, settings_of: Callable[[int], Settings]) -> None:
        counted = filter(self._contest.counts, self._contest.submissions.values())
        if dropped := sum(not is_within_contest(settings_of(each.person), each) for each in counted):
            count = text.count(dropped, "submission")
            raise Unconfirmed(f"{count} would be outside these times, and stop counting. Go on?")

    def ignore(self, submission: int, reason: str) -> None:
        with self._state.writing():
            self._submission(submission)
            self._state.add(record.Ignored(submission, checked_text(reason, "reason"), time=now(), by=self._by))

    def restore(self, submission: int, reason: str) -> None:
        with self._state.writing():
            if not self._submission(submission).ignored:
                raise Refused("conflict", "this submission is not ignored")
            self._state.add(record.Restored(submission, checked_text(reason, "reason"), time=now(), by=self._by))
        self._judge.judge(self._contest.submissions[submission])

    def set_verdict(self, submission: int, verdict: Verdict, reason: str, score: Fraction | None = None) -> None:
        """With no score, AC earns every point and any other verdict none."""
        reason = checked_text(reason, "reason")
        with self._state.writing():
            problem = self._contest.problems[self._submission(submission).problem]
            if verdict in _NOT_FINAL_VERDICTS:
                raise Refused("invalid", f"{verdict} is not a verdict that the jury can give")
            if score is None:
                score = problem.max_score if verdict is Verdict.AC else Fraction()
            _require_fitting(verdict, score, problem)
            self._state.add(record.VerdictByHand(submission, verdict, score, reason, time=now(), by=self._by))

    def rejudge(self, problem: str, submission: int | None = None) -> RejudgePreview:
        """Reads the problem from disk again, and judges all of its submissions, or one, for a preview."""
        number = next((each.number for each in self._contest.config.problems if each.id == problem), None)
        if not number or (submission and self._submission(submission).problem != number):
            raise Refused("missing", "there is no such problem")
        preview = self._rejudging.start(number, submission, self._by)
        self._solutions.resume()
        return preview

    def rejudges(self) -> list[RejudgePreview]:
        return self._rejudging.previews()

    def apply(self, rejudge: int) -> None:
        self._rejudging.apply(rejudge, self._by)

    def discard(self, rejudge: int) -> None:
        self._rejudging.discard(rejudge)

    def retry(self) -> None:
        """Judges each submission with JE again, on its problem as that now is on disk."""
        problems = {alert.problem for alert in self.alerts() if alert.submission}
        try:
            self._rejudging.load(sorted(problems), self._by)
        finally:
            self._judge.judge_pending()
            self._solutions.resume()

    def solutions(self) -> list[Solution]:
        return self._solutions.results()

    def solutions_left_out(self) -> dict[int, list[str]]:
        return self._solutions.left_out()

    def judge_solutions(self, problem: str | None = None) -> None:
        """Those that come with one problem, or with each, as it now is on disk."""
        if not (numbers := [each.number for each in self._contest.config.problems if problem in (None, each.id)]):
            raise Refused("missing", "there is no such problem")
        self._rejudging.load(numbers, self._by)
        self._solutions.send_examples(numbers)

    def ceremony(self) -> tuple[Scoreboard, Scoreboard]:
        """The scoreboard as it froze, also after the thaw, and as it ends."""
        with self._state.lock:
            self._require_over()
            frozen = Ranking(self._contest, public=True, thaws=False).scoreboard(self._state.phase())
            return frozen, self._state.scoreboard(public=False)

    def thaw(self) -> None:
        with self._state.writing():
            phase = self._state.phase()
            if not (phase.is_frozen and phase.ended):
                raise Refused(
                    "conflict", "the contest has not ended" if phase.is_frozen else "the scoreboard is not frozen"
                )
            self._state.add(record.Thawed(time=now(), by=self._by))

    def finalize(self, confirmed: bool = False) -> None:
        """Declares the results final. The public scoreboard stays frozen until the thaw, as the resolver needs.

        Raises Unconfirmed if verdicts are outdated. A jury may mean to keep those, as after adding tests.
        """
        with self._state.writing():
            require_not_final(self._state)
            self._require_over()
            if self.rejudges():
                raise Refused("conflict", "a rejudge is open; apply it or discard it")
            if not confirmed and (outdated := outdated_verdicts(self._contest)):
                raise Unconfirmed(f"{'. '.join(outdated.values())}. Make the outdated verdicts final as they are?")
            self._state.add(record.Finalized(time=now(), by=self._by))

    def _require_over(self) -> None:
        if not self._state.phase().ended:
            raise Refused("conflict", "the contest has not ended; wait, or move the end")
        sent = self._contest.submissions.values()
        if pending := sum(each.is_pending and self._contest.counts(each) for each in sent):
            raise Refused("conflict", f"no verdict yet for {text.count(pending, 'submission')}; wait, or give one")

    def _team(self, name: str) -> Team:
        with self._state.lock:
            team = next((each for each in self._contest.teams.values() if each.id == name), None)
        if not team:
            raise Refused("missing", f"there is no team with the id {text.printable(name[:60])}")
        return team

    def _group(self, name: str) -> str:
        if all(each.id != name for each in self._contest.config.groups):
            raise Refused("missing", f"there is no group with the id {text.printable(name[:60])}")
        return name

    def _submission(self, number: int) -> Submission:
        """One that may still change."""
        require_not_final(self._state)
        submission = self._contest.submissions.get(number)
        if not submission or submission.withdrawn or submission.problem not in self._contest.problems:
            raise Refused("missing", "there is no such submission")
        return submission


def _require_fitting(verdict: Verdict, score: Fraction, problem: ContestProblem) -> None:
    """A verdict and its points must not contradict each other. Some problems have no most that can be earned."""
    top = text.decimal(problem.max_score, 2)
    if score < 0 or (score > problem.max_score and not problem.unbounded):
        raise Refused("invalid", f"give from 0 to {top} points")
    if verdict is Verdict.PA and not score:
        raise Refused("invalid", "a partly accepted submission earns some points; say how many")
    if problem.unbounded or not problem.max_score:
        return
    if verdict is Verdict.AC and score < problem.max_score:
        raise Refused("invalid", f"an accepted submission earns all {top} points; for fewer, choose partly accepted")
    if verdict is not Verdict.AC and score == problem.max_score:
        raise Refused("invalid", f"only an accepted submission earns all {top} points; give fewer, or accept it")
