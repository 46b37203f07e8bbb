"""What one viewer may see of the contest. Only `result` and `source` use the disk."""

from datetime import datetime
from fractions import Fraction

from msgspec.structs import replace

from judge.contest import api, lateness, rules, visibility
from judge.contest.access import access_object
from judge.contest.api import Object
from judge.contest.api_objects import KINDS
from judge.contest.feed import FeedPage
from judge.errors import Refused
from judge.live.judging import LiveJudge
from judge.live.ledger import now
from judge.live.logins import Logins
from judge.live.problems import ServedProblem
from judge.live.trials import Trials
from judge.model.contest import Account, ContestLanguage, ContestProblem, Phase, Settings, Team
from judge.model.live import BoardRow, Clarification, Entry, RecordedMark, Scoreboard, Trial
from judge.model.problem import Files
from judge.model.results import Lateness, Result, Verdict

_TRIAL_FAILED = "the judge could not run this; tell the jury"


class View:
    """What is hidden is refused in the same words as what does not exist."""

    def __init__(self, viewer: Account, judge: LiveJudge, logins: Logins, trials: Trials) -> None:
        self._viewer, self._judge, self._logins, self._trials = viewer, judge, logins, trials
        self._ledger, self._contest = judge.ledger, judge.ledger.contest

    def settings(self) -> Settings:
        return self._contest.settings if self._viewer.is_jury else replace(self._contest.settings, extensions={})

    def phase(self) -> Phase:
        return self._ledger.phase()

    def due(self) -> datetime | None:
        return lateness.due_for(self._contest.settings, self._viewer.team or "")

    def languages(self) -> tuple[ContestLanguage, ...]:
        return self._contest.lineup.languages

    def teams(self) -> dict[str, Team]:
        with self._ledger.lock:
            return {key: team for key, team in self._contest.teams.items() if visibility.sees_team(self._viewer, team)}

    def problems(self) -> tuple[ContestProblem, ...]:
        return self._contest.lineup.problems if visibility.sees_problems(self._viewer, self.phase()) else ()

    def problem(self, name: str) -> ServedProblem:
        """By its id, or else by its label."""
        found = [each for each in self.problems() if each.id == name]
        found += [each for each in self.problems() if each.label.casefold() == name.casefold()]
        if not found:
            raise Refused("missing", "there is no such problem")
        return self._judge.problems[found[0].id]

    def scoreboard(self, public: bool = False) -> Scoreboard:
        return self._ledger.scoreboard(public or not self._viewer.is_jury)

    def own_row(self) -> BoardRow | None:
        return self._ledger.own_row(self._viewer.team) if self._viewer.team else None

    def mark_by_hand(self, problem: str) -> RecordedMark | None:
        """The viewer's own."""
        team = self._contest.teams.get(self._viewer.team or "")
        mark = self._contest.recorded.get((team.person, self.problem(problem).listed.number)) if team else None
        return mark if mark and mark.reason else None

    def submissions(self, team: str | None = None, problem: str | None = None) -> list[Entry]:
        """Newest first: a team's own, or for the jury, everyone's."""
        viewer, phase = self._viewer, self.phase()
        with self._ledger.lock:
            team = team or (None if viewer.is_jury else viewer.team or "")
            entries = list(self._contest.entries.values()) if team is None else self._contest.entries_of(team)
        entries = [each for each in reversed(entries) if problem in (None, each.problem)]
        if viewer.is_jury:
            return entries
        return [self._shown(each) for each in entries if visibility.sees_work(viewer, each, phase)]

    def submission(self, number: int) -> Entry:
        entry = self._contest.entries.get(number)
        if not entry or not visibility.sees_work(self._viewer, entry, self.phase()):
            raise Refused("missing", "there is no such submission")
        return self._shown(entry)

    def points(self, entry: Entry) -> Fraction:
        return rules.points(self._contest.settings, entry)

    def how_late(self, entry: Entry) -> Lateness:
        return lateness.lateness(self._contest.settings, entry.team, entry.time)

    def result(self, number: int) -> Result | None:
        entry = self.submission(number)
        if not entry.ruling or not (served := self._judge.problems.get(entry.problem)):
            return None
        result = self._ledger.records.result(entry.ruling.id)
        if entry.ruling.reason and not self._viewer.is_jury:
            result = replace(result, message="")
        return visibility.shown_result(self._viewer, result, self._contest.settings.rule, served.problem)

    def source(self, number: int) -> Files:
        return self._ledger.records.source(self.submission(number).id)

    def trial(self) -> Trial | None:
        trial = self._trials.latest.get(self._viewer.username)
        if not trial or not visibility.sees_problems(self._viewer, self.phase()):
            return None
        if not (result := trial.result):
            return trial
        if trial.input is None:
            problem = self._judge.problems[trial.problem].problem
            result = replace(visibility.shown_result(self._viewer, result, "icpc", problem), score=None)
        if result.verdict is Verdict.JE and not self._viewer.is_jury:
            result = replace(result, message=_TRIAL_FAILED)
        return replace(trial, result=result)

    def clarifications(self) -> list[Clarification]:
        viewer, phase = self._viewer, self.phase()
        with self._ledger.lock:
            return [
                visibility.shown_clarification(viewer, self._contest, each, phase)
                for each in self._contest.clarifications.values()
                if visibility.sees_clarification(viewer, each, phase)
            ]

    def api(self, endpoint: str) -> Object | list[Object]:
        viewer = self._viewer
        match endpoint:
            case "contest":
                return api.contest_object(self._contest.settings)
            case "state":
                return api.state_object(self.phase())
            case "scoreboard":
                return api.scoreboard_object(self.scoreboard(), now())
            case "access":
                return access_object(viewer)
            case "account" if viewer.username:
                return api.account_object(viewer)
            case "accounts":
                accounts = self._logins.accounts() if viewer.is_jury else [viewer] * bool(viewer.username)
                return list(map(api.account_object, accounts))
        if endpoint not in KINDS:
            raise Refused("missing", "there is no such endpoint")
        with self._ledger.lock:
            return self._ledger.feed.objects(viewer, endpoint)

    def api_object(self, endpoint: str, name: str) -> Object:
        if endpoint == "accounts":
            found = next((each for each in self.api(endpoint) if isinstance(each, dict) and each["id"] == name), None)
        else:
            found = self._ledger.feed.object(self._viewer, endpoint, name) if endpoint in KINDS else None
        if not found:
            raise Refused("missing", "there is no such object")
        return found

    def feed(self, since_token: str | None = None, limit: int = 500) -> FeedPage:
        with self._ledger.lock:
            return self._ledger.feed.page(self._viewer, since_token, limit)

    def _shown(self, entry: Entry) -> Entry:
        return visibility.shown_entry(self._viewer, entry, self._contest.settings.rule)
