"""What one viewer may see of the contest. Only `result` and `source` use the disk."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from fractions import Fraction

from msgspec.structs import replace

from judge.contest import admission, api, lateness, marks, visibility
from judge.contest.admission import Allowance, Stage
from judge.contest.api import Object, access_object
from judge.contest.api_objects import KINDS, ApiObjects
from judge.contest.awards import awards
from judge.contest.balloons import balloons
from judge.contest.feed import FeedPage
from judge.contest.marks import Mark
from judge.contest.scoreboard import only_own_row
from judge.errors import Refused
from judge.live.judging import LiveJudge
from judge.live.logins import Logins
from judge.live.problems import ServedProblem
from judge.live.trials import Trials
from judge.model.contest import Account, ContestLanguage, ContestProblem, Phase, Settings, Team, TeamGroup
from judge.model.live import Balloon, BoardRow, Scoreboard, Trial
from judge.model.problem import Files, Limits, header_extensions
from judge.model.record import Cell, Clarification, Judging, Submission, now
from judge.model.results import Lateness, Result, Verdict

_TRIAL_FAILED = "the judge could not run this; tell the jury"


class View:
    """What is hidden is refused in the same words as what does not exist."""

    def __init__(self, viewer: Account, judge: LiveJudge, logins: Logins, trials: Trials) -> None:
        self._viewer, self._judge, self._logins, self._trials = viewer, judge, logins, trials
        self._state, self._contest = judge.state, judge.state.contest

    def settings(self) -> Settings:
        return self._contest.settings

    def phase(self) -> Phase:
        return self._state.phase()

    def times(self, person: int | None = None) -> Settings:
        """With the viewer's own start and end, or for the jury, with that team's."""
        return self._contest.settings_of(person if person and self._viewer.is_jury else self._viewer.person)

    def extra_time(self, person: int | None = None) -> timedelta:
        return self._contest.schedule.extra_time(person if person and self._viewer.is_jury else self._viewer.person)

    def window_start(self, person: int) -> datetime | None:
        return self._contest.schedule.window_start(person if self._viewer.is_jury else self._viewer.person)

    def last_end(self) -> datetime | None:
        """When every team's time is over."""
        return self._contest.schedule.last_end

    def stage(self) -> Stage:
        return admission.stage(self._contest, self._viewer.person, now())

    def allowance(self, problem: str) -> Allowance:
        cell = Cell(self._viewer.person, self.problem(problem).listed.number)
        with self._state.lock:
            return admission.allowance(self._contest, cell, now())

    def is_end_moved(self) -> bool:
        """Whether the jury has set another end than the file's."""
        return self._contest.settings.end != self._contest.schedule.in_files.end

    def due(self) -> datetime | None:
        return lateness.due_for(self._contest.settings, self._contest.teams.get(self._viewer.person))

    def languages(self) -> tuple[ContestLanguage, ...]:
        return self._contest.config.languages

    def languages_of(self, problem: str) -> list[ContestLanguage]:
        rules = self.problem(problem).problem.rules
        headers = tuple(sorted(header_extensions(rules.file_names)))
        taken = (each for each in self.languages() if rules.takes(each.id))
        return [replace(each, extensions=headers + each.extensions) if each.id == "cpp" else each for each in taken]

    def sees_other_teams(self) -> bool:
        return visibility.sees_other_teams(self._viewer, self._contest.settings, self.phase())

    def sees_problems(self) -> bool:
        return visibility.sees_problems(self._viewer, self._contest, self.phase())

    def groups(self) -> tuple[TeamGroup, ...]:
        return self._contest.config.groups if self.sees_other_teams() else ()

    def group(self, name: str) -> TeamGroup:
        if not (found := next((each for each in self.groups() if each.id == name), None)):
            raise Refused("missing", "there is no such group")
        return found

    def teams(self) -> dict[int, Team]:
        """By person."""
        viewer, sees_others = self._viewer, self.sees_other_teams()
        with self._state.lock:
            teams = [each for each in self._contest.participants() if visibility.sees_team(viewer, each)]
        return {each.person: each for each in teams if sees_others or each.person == viewer.person}

    def problems(self) -> tuple[ContestProblem, ...]:
        return self._contest.config.problems if self.sees_problems() else ()

    def problem(self, name: str) -> ServedProblem:
        """By its id, or else by its label."""
        problems = self.problems()
        found = [each for each in problems if each.id == name]
        found = found or [each for each in problems if each.label.casefold() == name.casefold()]
        if not found:
            raise Refused("missing", "there is no such problem")
        return self._judge.problems[found[0].number]

    def served(self) -> list[ServedProblem]:
        return [self._judge.problems[each.number] for each in self.problems()]

    def limits(self) -> dict[int, Limits]:
        return {each.listed.number: each.problem.limits for each in self.served()}

    def scoreboard(self) -> Scoreboard:
        board = self._state.recent_scoreboard(public=not self._viewer.is_jury)
        return board if self.sees_other_teams() else only_own_row(board, self.own_row(), self.problems())

    def own_row(self) -> BoardRow | None:
        """With the verdicts of the freeze, and no rank."""
        if not (person := self._viewer.person):
            return None
        with self._state.lock:
            row = self._state.rankings[False].row(self._contest.teams[person])
        return row if self.sees_problems() else replace(row, cells=())

    def own_rank(self) -> int:
        """The public's, since the true one tells of other teams. 0 if there is none to see."""
        return self._state.public_rank(self._viewer.person) if self.sees_other_teams() else 0

    def balloons(self) -> list[Balloon]:
        if not visibility.sees_balloons(self._viewer):
            raise Refused("forbidden", "only the jury and the balloon runners can see this")
        with self._state.lock:
            return balloons(self._contest, self._state.recent_scoreboard(public=True)) if self.sees_problems() else []

    def mark(self, problem: str) -> Mark | None:
        """The viewer's own, with its submissions as they may see them."""
        if not (person := self._viewer.person):
            return None
        number = self.problem(problem).listed.number
        with self._state.lock:
            found = self._contest.mark(Cell(person, number))
        counted, awaited = (each and self._shown(each) for each in (found.submission, found.awaited))
        return replace(found, submission=counted, awaited=awaited)

    def submissions(self, team: str | None = None, problem: str | None = None) -> list[Submission]:
        """Newest first: a team's own, or for the jury, everyone's."""
        viewer, phase, contest = self._viewer, self.phase(), self._contest
        with self._state.lock:
            if viewer.is_jury and not team:
                found = list(contest.submissions.values())
            else:
                named = (each.person for each in contest.teams.values() if each.id == team)
                found = contest.submissions_of(next(named, 0) if team else viewer.person)
        found = [each for each in reversed(found) if not problem or contest.problem(each.problem).id == problem]
        return [self._shown(each) for each in found if visibility.sees_work(viewer, contest, each, phase)]

    def submission(self, number: int) -> Submission:
        submission = self._contest.submissions.get(number) or self._contest.solutions.get(number)
        if not submission or not visibility.sees_work(self._viewer, self._contest, submission, self.phase()):
            raise Refused("missing", "there is no such submission")
        return self._shown(submission)

    def points(self, submission: Submission) -> Fraction | None:
        return marks.points(self._contest.alone(submission), submission)

    def how_late(self, submission: Submission) -> Lateness:
        work = self._contest.alone(submission)
        return lateness.lateness(work.settings, work.team, submission)

    def result(self, number: int) -> Result | None:
        """Under a verdict by hand, the jury gets what the tests last gave."""
        shown = self.submission(number)
        if not shown.judging or not (served := self._judge.problems.get(shown.problem)):
            return None
        judging: Judging | None = shown.judging
        if shown.judging.by_hand and self._viewer.is_jury:
            with self._state.lock:
                judging = next((each for each in reversed(self._contest.judgings_of(shown)) if not each.by_hand), None)
        if not judging:
            return None
        result = self._state.store.result(shown, judging, served.listed.max_score)
        if judging.by_hand:
            result = replace(result, message="")
        return visibility.shown_result(self._viewer, result, self._contest.settings.rule, served.problem)

    def source(self, number: int) -> Files:
        return self._state.store.source(self.submission(number))

    def trial(self) -> Trial | None:
        trial = self._trials.latest.get(self._viewer.username)
        if not trial or not self.sees_problems():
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
        with self._state.lock:
            return [
                visibility.shown_clarification(viewer, self._contest, each)
                for each in self._contest.clarifications.values()
                if visibility.sees_clarification(viewer, self._contest, each, phase)
            ]

    def api(self, endpoint: str) -> Object | list[Object]:
        viewer = self._viewer
        match endpoint:
            case "contest":
                return api.contest_object(self._contest.settings, self.last_end())
            case "state":
                return api.state_object(self.phase())
            case "scoreboard":
                return api.scoreboard_object(self.scoreboard(), now())
            case "awards":
                return list(map(api.award_object, awards(self.scoreboard()) if self.sees_other_teams() else []))
            case "access":
                return access_object(viewer)
            case "account" if viewer.username:
                return api.account_object(viewer)
            case "accounts":
                accounts = self._logins.accounts() if viewer.is_jury else [viewer] if viewer.username else []
                return list(map(api.account_object, accounts))
        if endpoint not in KINDS:
            raise Refused("missing", "there is no such endpoint")
        with self._state.lock:
            return [*self._state.feed.objects(viewer, endpoint), *self._uncounted(endpoint)]

    def api_object(self, endpoint: str, name: str) -> Object:
        if endpoint in ("accounts", "awards"):
            found = next((each for each in self.api(endpoint) if isinstance(each, dict) and each["id"] == name), None)
        else:
            with self._state.lock:
                found = self._state.feed.object(self._viewer, endpoint, name) if endpoint in KINDS else None
                found = found or next((each for each in self._uncounted(endpoint) if each["id"] == name), None)
        if not found:
            raise Refused("missing", "there is no such object")
        return found

    def feed(self, since_token: str | None = None, limit: int = 500) -> FeedPage:
        with self._state.lock:
            return self._state.feed.page(self._viewer, since_token, limit)

    def _uncounted(self, endpoint: str) -> Iterable[Object]:
        has_any = endpoint in ("submissions", "judgements")
        return ApiObjects(self._contest, self.phase()).uncounted(self._viewer, endpoint) if has_any else ()

    def _shown(self, submission: Submission) -> Submission:
        return visibility.shown_submission(self._viewer, submission, self._contest.settings.rule)
