"""The Contest API's collections and its event feed, as each viewer may see them.

Events follow from the journal alone, so a token names the same event after a restart.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from judge.contest import api, visibility
from judge.contest.api import Object
from judge.contest.api_objects import ABSENT, CONFIG_KINDS, KINDS, ApiObjects, Versions, award_items
from judge.contest.marks import is_after
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.errors import Refused
from judge.model.contest import Account, Phase
from judge.model.record import Change, Clarification, Edition

_ABOUT_TEAMS = ("teams", "groups", "organizations", "submissions", "judgements", "awards")


class _Event(NamedTuple):
    kind: str
    id: str | None
    before: Versions
    after: Versions


class FeedPage(NamedTuple):
    events: list[Object]
    token: str  # where the next page starts
    ended: bool  # nothing more will ever come


class Feed:
    """It begins where the assignment was first served. Work that was graded before that is in its first events.

    It has the awards once the results are final. Until then, each line of the journal would need a ranking.
    """

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._objects: dict[str, dict[str | None, Versions]] = {kind: {} for kind in KINDS}
        self._events: list[_Event] = []
        self._judgement_of: dict[int, str] = {}
        self._basis: object = None  # what the submissions, judgements and clarifications were last made from
        self.phase = Phase()  # as of the last change
        self.rankings = {public: Ranking(contest, public) for public in (False, True)}

    def follow(self, change: Change, touched: Sequence[int] | None) -> None:
        """Call it with each change once the contest has applied it, and with what that gave."""
        contest = self._contest
        if not contest.config.first_served or contest.is_outside(change.row):
            return
        for ranking in self.rankings.values():
            for person in [None] if touched is None else {contest.submissions[number].person for number in touched}:
                ranking.forget(person)
        before, self.phase = self.phase, contest.phase(change.time)
        is_over = bool(self.phase.end_of_updates)
        if touched is None and not isinstance(change.row, Edition):
            self._basis = None
        if touched is None or (before != self.phase and not is_over):
            self._publish_everything()
        for number in touched or ():
            self._publish_submission(number)
        if isinstance(change.row, Clarification):
            clarification = contest.clarifications[change.row.id]
            for person in clarification.people:
                self._publish(*self._current().team(contest.teams[person]))
            self._publish(*self._current().clarification(clarification))
        if (before != self.phase and is_over) or (touched and contest.is_final):  # that state must be the last event
            self._publish_everything()

    def objects(self, viewer: Account, kind: str) -> list[Object]:
        seen = self._reader(viewer)
        return [data for versions in self._objects[kind].values() if (data := seen(kind, versions))]

    def object(self, viewer: Account, kind: str, name: str | None) -> Object | None:
        return self._reader(viewer)(kind, self._objects[kind].get(name, ABSENT))

    def page(self, viewer: Account, since_token: str | None, limit: int) -> FeedPage:
        prefix, seen = self._token_prefix(viewer), self._reader(viewer)
        position = 0 if since_token is None else self._position(since_token, prefix)
        events: list[Object] = []
        while position < len(self._events) and len(events) < limit:
            kind, name, before, after = self._events[position]
            position += 1
            if (data := seen(kind, after)) != seen(kind, before):
                events.append({"type": kind, "id": name, "data": data, "token": f"{prefix}{position}"})
        ended = position == len(self._events) and self.phase.end_of_updates is not None
        return FeedPage(events, f"{prefix}{position}", ended)

    def _reader(self, viewer: Account) -> Callable[[str, Versions], Object | None]:
        """What the viewer may see today, by `scoreboard` and by their window, holds for the events of the past too."""
        sees_others = visibility.sees_other_teams(viewer, self._contest.settings, self.phase)
        is_waiting = visibility.waits_for_window(viewer, self._contest, self.phase)

        def seen(kind: str, versions: Versions) -> Object | None:
            if kind in _ABOUT_TEAMS and not (sees_others or 0 != versions.person == viewer.person):
                return None
            data = versions.seen_by(viewer)
            return None if is_waiting and data and self._is_about_problem(kind, data) else data

        return seen

    def _is_about_problem(self, kind: str, data: Object) -> bool:
        if kind == "clarifications":  # its `problem_id` is null once the problem has been removed
            return bool(self._contest.clarifications[int(str(data["id"]))].problem)
        return kind == "problems" or bool(data.get("problem_id"))

    def _token_prefix(self, viewer: Account) -> str:
        """A token is refused if it is from another contest, or from when the feed showed more or less."""
        contest, settings = self._contest, self._contest.settings
        assert contest.config.first_served
        shown: str = settings.scoreboard
        if visibility.waits_for_window(viewer, contest, self.phase):
            shown = "waiting"
        elif settings.window and not visibility.sees_other_teams(viewer, settings, self.phase):
            shown = "private"
        return f"{round(contest.config.first_served.timestamp() * 1000):x}-{shown}-"

    def _position(self, token: str, prefix: str) -> int:
        digits = token.removeprefix(prefix)
        if digits == token or not digits.isdecimal() or len(digits) > 18 or int(digits) > len(self._events):
            raise Refused("invalid", "since_token is not a token of this feed; read it again from the start")
        return int(digits)

    def _current(self) -> ApiObjects:
        return ApiObjects(self._contest, self.phase)

    def _publish(self, kind: str, name: str | None, after: Versions, even_unchanged: bool = False) -> None:
        """Nobody is sent an event that changes nothing. But it takes up a token, so that tokens tell nothing."""
        before = self._objects[kind].get(name, ABSENT)
        if after != before or even_unchanged:
            self._events.append(_Event(kind, name, before, after))
            self._objects[kind][name] = after
            if after == ABSENT:
                del self._objects[kind][name]

    def _publish_submission(self, number: int) -> None:
        """Version 2023-06 cannot mark a judgement as replaced, so the earlier one is deleted."""
        contest, current = self._contest, self._current()
        if (submission := contest.submissions[number]).practice:
            return
        team, judgement = contest.teams[submission.person], current.judgement(submission)
        if not submission.withdrawn:  # it may be the first that is seen of its team or its language
            if team.id not in self._objects["teams"]:
                self._publish(*current.team(team))
            if submission.language and submission.language not in self._objects["languages"]:
                self._publish(*current.language(contest.languages[submission.language]))
        if (old := self._judgement_of.get(number)) and not (judgement and judgement[1] == old):
            self._publish("judgements", old, ABSENT)
        self._publish(*current.submission(submission))
        if judgement:
            self._publish(*judgement)
            self._judgement_of[number] = str(judgement[1])
        if submission.withdrawn:
            self._publish(*current.team(team))
        if contest.settings.rule == "ioi":  # the later scores include this one's subtasks
            later = (each for each in contest.work(submission.cell).submissions if is_after(each, submission))
            for item in filter(None, map(current.judgement, later)):
                if item[1] in self._objects["judgements"]:
                    self._publish(*item, even_unchanged=True)

    def _publish_everything(self) -> None:
        """Going through every submission is slow, so they are skipped if nothing that they depend on has changed."""
        contest, items, kinds = self._contest, list(self._current().config()), (*CONFIG_KINDS, "awards")
        teams = [
            (team.id, team.hidden, team.extension, team.extra_time, team.groups) for team in contest.teams.values()
        ]
        problems = [(each.number, each.id, each.max_score) for each in contest.problems.values()]
        basis = contest.settings, contest.config.allowed_languages, problems, teams, self.phase.started
        if basis != self._basis:
            self._basis, items, kinds = basis, [*items, *self._current().work()], KINDS
            judged = (each.judging for each in contest.submissions.values() if each.judging)
            self._judgement_of = {each.submission: api.judgement_id(each) for each in judged}
        if contest.is_final:
            items += award_items(*(self.rankings[public].scoreboard(self.phase) for public in (False, True)))
        if self.phase.end_of_updates:  # that state must be the last event
            items.sort(key=lambda item: item[0] == "state")
        kept = {(kind, name) for kind, name, versions in items if versions != ABSENT}
        for kind in reversed(kinds):
            for name in [name for name in self._objects[kind] if (kind, name) not in kept]:
                self._publish(kind, name, ABSENT)
        for item in items:
            self._publish(*item)
