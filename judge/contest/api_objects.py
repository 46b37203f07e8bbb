"""Each object of the Contest API as the jury, the public and its own team may see it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.contest import api, visibility
from judge.contest.api import Object
from judge.contest.state import Contest
from judge.model.contest import JURY, PUBLIC, Account, ContestLanguage, Phase, Team
from judge.model.record import Clarification, Submission

# An object refers only to those of earlier kinds.
CONFIG_KINDS: tuple[str, ...] = (
    "contest",
    "state",
    "judgement-types",
    "languages",
    "problems",
    "groups",
    "organizations",
    "teams",
)
KINDS = (*CONFIG_KINDS, "submissions", "judgements", "clarifications")


class Versions(NamedTuple):
    """One object as the jury, the public and the team that it belongs to see it. None where it is hidden."""

    jury: Object | None = None
    public: Object | None = None
    person: int = 0
    own: Object | None = None

    def seen_by(self, viewer: Account) -> Object | None:
        if viewer.is_jury:
            return self.jury
        return self.own if self.person and viewer.person == self.person else self.public


ABSENT = Versions()
Item = tuple[str, str | None, Versions]  # its kind, its id, and the object


class ApiObjects:
    def __init__(self, contest: Contest, phase: Phase) -> None:
        self._contest, self._phase = contest, phase

    def config(self) -> Iterator[Item]:
        contest, settings = self._contest, self._contest.settings

        def for_all(kind: str, data: Object, name: str | None) -> Item:
            return kind, name, Versions(data, data)

        yield for_all("contest", api.contest_object(settings), None)
        yield for_all("state", api.state_object(self._phase), None)
        yield from (for_all("judgement-types", each, str(each["id"])) for each in api.JUDGEMENT_TYPES)
        yield from map(self.language, contest.languages.values())
        for ordinal, problem in enumerate(contest.problems.values()):
            data = api.problem_object(settings, problem, ordinal)
            yield (
                "problems",
                problem.id,
                Versions(data, data if visibility.sees_problems(PUBLIC, self._phase) else None),
            )
        for kind, listed in ("groups", contest.config.groups), ("organizations", contest.config.organizations):
            yield from (for_all(kind, api.affiliation_object(each), each.id) for each in listed)
        yield from map(self.team, contest.participants())

    def work(self) -> Iterator[Item]:
        contest = self._contest
        yield from map(self.submission, contest.submissions.values())
        yield from filter(None, map(self.judgement, contest.submissions.values()))
        yield from map(self.clarification, contest.clarifications.values())

    def language(self, language: ContestLanguage) -> Item:
        data = api.language_object(language)
        return "languages", language.id, Versions(data, data)

    def team(self, team: Team) -> Item:
        def seen(viewer: Account) -> Object | None:
            is_there = self._contest.takes_part(team.person) and visibility.sees_team(viewer, team)
            return api.team_object(team) if is_there else None

        return "teams", team.id, _versions(seen, team.person)

    def submission(self, submission: Submission) -> Item:
        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_submission(viewer, self._contest, submission, self._phase):
                return None
            with_files = visibility.sees_work(viewer, submission, self._phase)
            return api.submission_object(self._contest.alone(submission), submission, with_files)

        return "submissions", str(submission.id), _versions(seen, submission.person)

    def judgement(self, submission: Submission) -> Item | None:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_verdict(viewer, contest, submission, self._phase):
                return None
            by_hand = visibility.shown_mark_by_hand(viewer, contest, submission.cell)
            return api.judgement_object(contest.alone(submission), submission, by_hand, with_run_time=viewer.is_jury)

        if not submission.judging or not contest.counts(submission):
            return None
        return "judgements", api.judgement_id(submission.judging), _versions(seen, submission.person)

    def clarification(self, clarification: Clarification) -> Item:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_clarification(viewer, clarification, self._phase):
                return None
            shown = visibility.shown_clarification(viewer, contest, clarification, self._phase)
            team, problem = contest.teams.get(shown.person), contest.problems.get(shown.problem)
            return api.clarification_object(contest.settings, shown, team, problem)

        question = contest.clarifications.get(clarification.reply_to or 0, clarification)
        return "clarifications", str(clarification.id), _versions(seen, clarification.person or question.person)


def _versions(seen: Callable[[Account], Object | None], person: int) -> Versions:
    if (jury := seen(JURY)) is None:
        return ABSENT
    public, own = seen(PUBLIC), seen(Account("", type="team", person=person)) if person else None
    public = jury if public == jury else public  # equal objects share their memory
    return Versions(jury, public, person, jury if own == jury else public if own == public else own)
