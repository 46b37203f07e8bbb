"""What the jury can do. Each change is kept in the journal, with who made it."""

from datetime import datetime
from fractions import Fraction

from msgspec.structs import replace

from judge import text
from judge.contest.log import describe
from judge.errors import Refused
from judge.importers.contest_values import as_id
from judge.live.intake import checked_text, clarify, require_not_final
from judge.live.judging import LiveJudge, source_name
from judge.live.ledger import now
from judge.live.logins import Logins, hash_password
from judge.live.passwords import new_password
from judge.live.recording import record_result, record_teams
from judge.live.rejudging import Rejudging
from judge.model import journal
from judge.model.contest import Account, Login, Team
from judge.model.live import Alert, Clarification, Entry, Queued, Rejudge
from judge.model.results import Result, Verdict

_MAX_NAME, _MAX_USERNAME, _MIN_PASSWORD = 100, 36, 8
_NOT_FINAL_VERDICTS = (Verdict.JE, Verdict.SKIPPED, Verdict.UNJUDGED)


class Jury:
    def __init__(self, member: Account, judge: LiveJudge, logins: Logins, rejudging: Rejudging) -> None:
        if not member.is_jury:
            raise Refused("forbidden", "only the jury can do this")
        self._by, self._judge, self._logins, self._rejudging = member.username, judge, logins, rejudging
        self._ledger, self._contest = judge.ledger, judge.ledger.contest

    def queue(self) -> list[Queued]:
        return self._judge.queue()

    def alerts(self) -> list[Alert]:
        return self._judge.alerts()

    def accounts(self) -> list[Account]:
        return self._logins.accounts()

    def log(self) -> list[tuple[datetime, str, str]]:
        """When, who and what. Oldest first."""
        with self._ledger.lock:
            return [(change.time, change.by, describe(change)) for change in self._contest.jury_changes]

    def answer(
        self,
        message: str,
        reply_to: int | None = None,
        to_team: str | None = None,
        problem: str | None = None,
        to_all: bool = False,
    ) -> Clarification:
        """A reply goes to the team that asked, unless `to_all`. With no question and no team, it is an announcement."""
        if reply_to is not None:
            if not (question := self._contest.clarifications.get(reply_to)):
                raise Refused("missing", "there is no such question")
            to_team, problem = question.team or to_team, problem or question.problem
        if to_team and to_team not in self._contest.teams:
            raise Refused("missing", "there is no such team")
        if problem and problem not in self._contest.problems:
            raise Refused("missing", "there is no such problem")
        to_team = None if to_all else to_team or None
        draft = Clarification(
            id=0, time=now(), text=message, problem=problem or None, to_team=to_team, reply_to=reply_to
        )
        return clarify(self._ledger, draft, self._by)

    def add_team(self, name: str, username: str) -> Login:
        name = " ".join(checked_text(name, "team's name", _MAX_NAME).split())
        username = checked_text(username, "username", _MAX_USERNAME)
        if as_id(username) != username:
            raise Refused("invalid", "a username may have only letters from A to Z, digits, _, - and .")
        hashed = hash_password(password := new_password())
        with self._ledger.writing() as changes:
            require_not_final(self._ledger)
            if self._logins.account(username) or username.casefold() in map(str.casefold, self._contest.teams):
                raise Refused("conflict", f"the username {username} is taken; choose another")
            (team,) = record_teams(self._ledger.records, [Team(username, name)], {}, {})
            self._ledger.journal.set_password_hash(username.casefold(), hashed)
            changes.append(journal.TeamAdded(team, username, time=now(), by=self._by))
        self._logins.changed(login := Login(Account(username, name, "team", team.id), password), hashed, is_made=True)
        return login

    def reset_password(self, username: str, password: str | None = None) -> Login:
        """It ends the account's sessions. With no password, one is made."""
        if not (account := self._logins.account(username)):
            raise Refused("missing", "there is no such account")
        if password and len(password) < _MIN_PASSWORD:
            raise Refused("invalid", f"a password needs at least {_MIN_PASSWORD} characters")
        login = Login(account, password or new_password())
        hashed = hash_password(login.password)
        with self._ledger.writing() as changes:
            self._ledger.journal.set_password_hash(account.username.casefold(), hashed)
            changes.append(journal.PasswordReset(account.username, time=now(), by=self._by))
        self._logins.changed(login, hashed, is_made=not password)
        return login

    def reschedule(self, start: datetime, end: datetime | None) -> None:
        with self._ledger.writing() as changes:
            require_not_final(self._ledger)
            if not all(time.tzinfo and 1970 < time.year < 2900 for time in (start, end or start)):
                raise Refused("invalid", "write each time with its zone, as in 2027-01-15T18:00:00+01:00")
            if end and end <= start:
                raise Refused("invalid", "the end must come after the start")
            freeze = self._contest.freeze_after_moving(start, end)
            duration = end - start if end else None
            changes.append(journal.Rescheduled(start, duration, freeze, time=now(), by=self._by))

    def ignore(self, submission: int, reason: str) -> None:
        with self._ledger.writing() as changes:
            self._entry(submission)
            changes.append(journal.Ignored(submission, checked_text(reason, "reason"), time=now(), by=self._by))

    def restore(self, submission: int, reason: str) -> None:
        with self._ledger.writing() as changes:
            if not (entry := self._entry(submission)).ignored:
                raise Refused("conflict", "this submission is not ignored")
            changes.append(journal.Restored(submission, checked_text(reason, "reason"), time=now(), by=self._by))
        if entry.is_pending:
            self._judge.judge(entry)

    def set_verdict(self, submission: int, verdict: Verdict, reason: str, score: Fraction | None = None) -> None:
        """With no score, AC earns every point and any other verdict none."""
        reason = checked_text(reason, "reason")
        with self._ledger.writing() as changes:
            entry = self._entry(submission)
            served = self._judge.problems[entry.problem]
            top = served.listed.max_score
            if verdict in _NOT_FINAL_VERDICTS:
                raise Refused("invalid", f"{verdict} is not a verdict that the jury can give")
            if (score is None and verdict is Verdict.PA) or not 0 <= (score or 0) <= top:
                raise Refused("invalid", f"give a score from 0 to {float(top):g}")
            result = Result(
                problem=entry.problem,
                submission=source_name(self._ledger.records.source(submission)),
                language=entry.language,
                verdict=verdict,
                message=f"set by {self._by}: {reason}",
                score=top * (verdict is Verdict.AC) if score is None else score,
                max_score=top,
                failed_test=None,
            )
            changes.append(
                replace(record_result(self._ledger.records, served, submission, result, reason), by=self._by)
            )

    def rejudge(self, problem: str, submission: int | None = None) -> Rejudge:
        """Reads the problem from disk again, and judges all of its submissions, or one, for a preview."""
        if problem not in self._judge.problems or (submission and self._entry(submission).problem != problem):
            raise Refused("missing", "there is no such problem")
        return self._rejudging.start(problem, submission, self._by)

    def rejudges(self) -> list[Rejudge]:
        return self._rejudging.previews()

    def apply(self, rejudge: int) -> None:
        self._rejudging.apply(rejudge, self._by)

    def drop(self, rejudge: int) -> None:
        self._rejudging.drop(rejudge)

    def retry(self) -> None:
        """Judges each submission with JE again."""
        self._judge.judge_pending()

    def thaw(self) -> None:
        with self._ledger.writing() as changes:
            phase = self._ledger.phase()
            if not (phase.is_frozen and phase.ended):
                raise Refused(
                    "conflict", "the contest has not ended" if phase.is_frozen else "the scoreboard is not frozen"
                )
            changes.append(journal.Thawed(time=now(), by=self._by))

    def finalize(self) -> None:
        """Declares the results final. The public scoreboard stays frozen until the thaw, as the resolver needs."""
        with self._ledger.writing() as changes:
            require_not_final(self._ledger)
            if not self._ledger.phase().ended:
                raise Refused("conflict", "the contest has not ended; wait, or move the end")
            if pending := sum(
                each.is_pending and self._contest.counts(each) for each in self._contest.entries.values()
            ):
                raise Refused("conflict", f"no verdict yet for {text.count(pending, 'submission')}; wait, or give one")
            if self.rejudges():
                raise Refused("conflict", "a rejudge is open; apply it or discard it")
            changes.append(journal.Finalized(time=now(), by=self._by))

    def _entry(self, submission: int) -> Entry:
        """One that may still change."""
        require_not_final(self._ledger)
        entry = self._contest.entries.get(submission)
        if not entry or entry.problem not in self._judge.problems:
            raise Refused("missing", "there is no such submission")
        return entry
