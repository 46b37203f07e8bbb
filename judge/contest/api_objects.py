"""Each object of the Contest API as the jury, the public and its own team may see it."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from judge.contest import api, visibility
from judge.contest.api import Object
from judge.contest.awards import awards
from judge.contest.marks import is_after, mark
from judge.contest.state import Contest
from judge.model.contest import JURY, PUBLIC, Account, ContestLanguage, Phase, Team
from judge.model.live import Scoreboard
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
KINDS = (*CONFIG_KINDS, "submissions", "judgements", "clarifications", "awards")


class Versions(NamedTuple):
    """One object as the jury, the public and the team that it belongs to see it. None where it is hidden.

    What depends on `scoreboard` or on a team's window is left to the feed, which asks as each viewer reads.
    """

    jury: Object | None = None
    public: Object | None = None
    person: int = 0
    own: Object | None = None
    readers: Mapping[int, Object] | None = None  # by person, of a message

    def seen_by(self, viewer: Account) -> Object | None:
        if viewer.is_jury:
            return self.jury
        if self.readers and viewer.person in self.readers:
            return self.readers[viewer.person]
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

        yield for_all("contest", api.contest_object(settings, contest.schedule.last_end), None)
        yield for_all("state", api.state_object(self._phase), None)
        yield from (for_all("judgement-types", each, str(each["id"])) for each in api.judgement_type_objects(settings))
        yield from map(self.language, contest.languages.values())
        for ordinal, problem in enumerate(contest.problems.values()):
            data = api.problem_object(settings, problem, ordinal)
            yield "problems", problem.id, Versions(data, data if self._phase.started else None)
        yield from (for_all("groups", api.group_object(each), each.id) for each in contest.config.groups)
        for each in contest.config.organizations:
            yield for_all("organizations", api.organization_object(each), each.id)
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
            with_files = visibility.sees_work(viewer, self._contest, submission, self._phase)
            return api.submission_object(self._contest.alone(submission), submission, with_files)

        return "submissions", str(submission.id), _versions(seen, submission.person)

    def judgement(self, submission: Submission) -> Item | None:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_verdict(viewer, contest, submission, self._phase):
                return None
            by_hand = visibility.shown_mark_by_hand(viewer, contest, submission.cell)
            return api.judgement_object(work._replace(by_hand=by_hand), submission, so_far, viewer.is_jury)

        if not submission.judging or not contest.counts(submission):
            return None
        work, so_far = contest.alone(submission), None
        if contest.settings.rule == "ioi" and submission.score:
            scored = (each for each in contest.work(submission.cell).submissions if each.score)
            so_far = mark(work._replace(submissions=[each for each in scored if not is_after(each, submission)])).score
        return "judgements", api.judgement_id(submission.judging), _versions(seen, submission.person)

    def clarification(self, clarification: Clarification) -> Item:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            is_early = clarification.problem and not (self._phase.started or viewer.is_jury)
            if is_early or not visibility.may_read(viewer, contest, clarification):
                return None
            shown = visibility.shown_clarification(viewer, contest, clarification)
            teams = [contest.teams[person] for person in shown.people]
            return api.clarification_object(contest.settings, shown, teams, contest.problems.get(shown.problem))

        question = contest.clarifications.get(clarification.reply_to or 0, clarification)
        people = {*contest.readers(clarification), *contest.readers(question)}
        readers = {person: data for person in people if (data := seen(_team_account(person)))}
        return "clarifications", str(clarification.id), Versions(seen(JURY), seen(PUBLIC), readers=readers)

    def uncounted(self, viewer: Account, kind: str) -> Iterator[Object]:
        """The `submissions` or `judgements` of practice and of the solutions that the jury has sent.

        They are in no feed, which must be able to end, and where other tools would wait for their verdicts.
        """
        contest = self._contest
        sent = contest.submissions.values() if viewer.is_jury else contest.submissions_of(viewer.person)
        solutions = map(contest.solutions.__getitem__, contest.expected)
        for each in (*solutions, *(each for each in sent if each.practice and not each.ignored)):
            if each.problem not in contest.problems or not visibility.sees_work(viewer, contest, each, self._phase):
                continue
            work = contest.alone(each)._replace(settings=contest.settings)
            if kind == "submissions":
                yield api.submission_object(work, each, with_files=True)
            elif each.judging and (viewer.is_jury or not each.is_pending):
                yield api.judgement_object(work, each, None, with_run_time=viewer.is_jury)


def award_items(jury: Scoreboard, public: Scoreboard) -> Iterator[Item]:
    shown = {each.id: api.award_object(each) for each in awards(public)}
    return (("awards", each.id, Versions(api.award_object(each), shown.get(each.id))) for each in awards(jury))


def _team_account(person: int) -> Account:
    return Account("", type="team", person=person)


def _versions(seen: Callable[[Account], Object | None], person: int) -> Versions:
    if (jury := seen(JURY)) is None:
        return ABSENT
    public, own = seen(PUBLIC), seen(_team_account(person)) if person else None
    public = jury if public == jury else public  # equal objects share their memory
    return Versions(jury, public, person, jury if own == jury else public if own == public else own)
