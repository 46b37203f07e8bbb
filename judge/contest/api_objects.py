"""Each object of the Contest API as the jury, the public and its own team may see it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.contest import api, visibility
from judge.contest.api import Object
from judge.contest.state import Contest
from judge.model.contest import JURY, PUBLIC, Account, Phase, Team
from judge.model.live import Clarification, Entry

# An object refers only to those of earlier kinds.
LINEUP_KINDS: tuple[str, ...] = (
    "contest",
    "state",
    "judgement-types",
    "languages",
    "problems",
    "groups",
    "organizations",
    "teams",
)
KINDS = (*LINEUP_KINDS, "submissions", "judgements", "clarifications")


class Versions(NamedTuple):
    """One object as the jury, the public and the team that it belongs to see it. None where it is hidden."""

    jury: Object | None = None
    public: Object | None = None
    team: str | None = None
    own: Object | None = None

    def seen_by(self, viewer: Account) -> Object | None:
        if viewer.is_jury:
            return self.jury
        return self.own if self.team and viewer.team == self.team else self.public


ABSENT = Versions()
Item = tuple[str, str | None, Versions]  # its kind, its id, and the object


class ApiObjects:
    def __init__(self, contest: Contest, phase: Phase) -> None:
        self._contest, self._phase = contest, phase

    def lineup(self) -> Iterator[Item]:
        contest, settings = self._contest, self._contest.settings

        def for_all(kind: str, data: Object, name: str | None) -> Item:
            return kind, name, Versions(data, data)

        yield for_all("contest", api.contest_object(settings), None)
        yield for_all("state", api.state_object(self._phase), None)
        yield from (for_all("judgement-types", each, str(each["id"])) for each in api.JUDGEMENT_TYPES)
        yield from (for_all("languages", api.language_object(each), each.id) for each in contest.languages.values())
        for ordinal, problem in enumerate(contest.problems.values()):
            data = api.problem_object(settings, problem, ordinal)
            yield (
                "problems",
                problem.id,
                Versions(data, data if visibility.sees_problems(PUBLIC, self._phase) else None),
            )
        for kind, listed in ("groups", contest.lineup.groups), ("organizations", contest.lineup.organizations):
            yield from (for_all(kind, api.affiliation_object(each), each.id) for each in listed)
        yield from map(self.team, contest.teams.values())

    def work(self) -> Iterator[Item]:
        contest = self._contest
        yield from map(self.submission, contest.entries.values())
        yield from filter(None, map(self.judgement, contest.entries.values()))
        yield from map(self.clarification, contest.clarifications.values())

    def team(self, team: Team) -> Item:
        def seen(viewer: Account) -> Object | None:
            return api.team_object(team) if visibility.sees_team(viewer, team) else None

        return "teams", team.id, _versions(seen, team.id)

    def submission(self, entry: Entry) -> Item:
        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_submission(viewer, self._contest, entry, self._phase):
                return None
            return api.submission_object(
                self._contest.settings, entry, visibility.sees_work(viewer, entry, self._phase)
            )

        return "submissions", str(entry.id), _versions(seen, entry.team)

    def judgement(self, entry: Entry) -> Item | None:
        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_verdict(viewer, self._contest, entry, self._phase):
                return None
            return api.judgement_object(self._contest.settings, entry, with_run_time=viewer.is_jury)

        if not entry.ruling or not self._contest.counts(entry):
            return None
        return "judgements", str(entry.ruling.id), _versions(seen, entry.team)

    def clarification(self, clarification: Clarification) -> Item:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_clarification(viewer, clarification, self._phase):
                return None
            shown = visibility.shown_clarification(viewer, contest, clarification, self._phase)
            data = api.clarification_object(contest.settings, shown)
            return data if shown.problem in contest.problems else data | {"problem_id": None}

        question = contest.clarifications.get(clarification.reply_to or 0, clarification)
        return "clarifications", str(clarification.id), _versions(seen, clarification.team or question.team)


def _versions(seen: Callable[[Account], Object | None], team: str | None) -> Versions:
    jury, public, own = seen(JURY), seen(PUBLIC), seen(Account("", type="team", team=team)) if team else None
    if jury is None:
        return ABSENT
    public = jury if public == jury else public  # equal objects share their memory
    return Versions(jury, public, team, jury if own == jury else public if own == public else own)
