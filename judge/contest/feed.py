"""The Contest API's collections and its event feed, as each viewer may see them.

Events follow from the journal alone, so a token names the same event after a restart.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.contest import api, visibility
from judge.contest.api import Object
from judge.contest.state import Contest
from judge.errors import Refused
from judge.model import journal
from judge.model.contest import JURY, PUBLIC, Account, Team
from judge.model.live import Clarification, Entry

# An object refers only to those of earlier kinds.
KINDS = ("contest", "state", "judgement-types", "languages", "problems", "groups", "organizations", "teams",
         "submissions", "judgements", "clarifications")  # fmt: skip


class _Versions(NamedTuple):
    """One object as the jury, the public and the team that it belongs to see it. None where it is hidden."""

    jury: Object | None = None
    public: Object | None = None
    team: str | None = None
    own: Object | None = None

    def seen_by(self, viewer: Account) -> Object | None:
        if viewer.is_jury:
            return self.jury
        return self.own if self.team and viewer.team == self.team else self.public


_ABSENT = _Versions()
_Item = tuple[str, str | None, _Versions]  # its kind, its id, and the object


class _Event(NamedTuple):
    kind: str
    id: str | None
    before: _Versions
    after: _Versions


class FeedPage(NamedTuple):
    events: list[Object]
    token: str  # where the next page starts
    ended: bool  # nothing more will ever come


class Feed:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._prefix = f"{int(contest.opened.timestamp()):x}-"  # so that another contest's token is refused
        self._objects: dict[str, dict[str | None, _Versions]] = {kind: {} for kind in KINDS}
        self._events: list[_Event] = []
        self._judgement_of: dict[int, str] = {}
        self.phase = contest.phase(contest.opened)  # as of the last change
        self._publish_everything()

    def follow(self, change: journal.Change) -> None:
        """Call it with each change, once the contest has applied it."""
        before, self.phase = self.phase, self._contest.phase(change.time)
        match change:
            case journal.Submitted(entry=Entry(id=number)) | journal.Ruled(submission=number) if before == self.phase:
                self._publish_entry(number)
            case journal.Ignored(submission=number) | journal.Restored(submission=number) if before == self.phase:
                self._publish_entry(number)
            case journal.Clarified(clarification=clarification) if before == self.phase:
                self._publish(*self._clarification(clarification))
            case journal.TeamAdded(team=team) if before == self.phase:
                self._publish(*self._team(team))
            case journal.PasswordReset() | journal.ProblemMended() | journal.RejudgeApplied() if before == self.phase:
                pass
            case _:
                self._publish_everything()

    def objects(self, viewer: Account, kind: str) -> list[Object]:
        return [seen for versions in self._objects[kind].values() if (seen := versions.seen_by(viewer))]

    def object(self, viewer: Account, kind: str, name: str | None) -> Object | None:
        return self._objects[kind].get(name, _ABSENT).seen_by(viewer)

    def page(self, viewer: Account, since_token: str | None, limit: int) -> FeedPage:
        position = 0 if since_token is None else self._position(since_token)
        events: list[Object] = []
        while position < len(self._events) and len(events) < limit:
            kind, name, before, after = self._events[position]
            position += 1
            if (data := after.seen_by(viewer)) != before.seen_by(viewer):
                events.append({"type": kind, "id": name, "data": data, "token": f"{self._prefix}{position}"})
        ended = position == len(self._events) and self.phase.end_of_updates is not None
        return FeedPage(events, f"{self._prefix}{position}", ended)

    def _position(self, token: str) -> int:
        digits = token.removeprefix(self._prefix)
        if digits == token or not digits.isdecimal() or len(digits) > 18 or int(digits) > len(self._events):
            raise Refused("invalid", "since_token is not a token of this feed; read it again from the start")
        return int(digits)

    def _publish(self, kind: str, name: str | None, after: _Versions) -> None:
        before = self._objects[kind].get(name, _ABSENT)
        if after != before:
            self._events.append(_Event(kind, name, before, after))
            self._objects[kind][name] = after
            if after == _ABSENT:
                del self._objects[kind][name]

    def _publish_entry(self, number: int) -> None:
        """Version 2023-06 cannot mark a judgement as replaced, so the earlier one is deleted."""
        entry = self._contest.entries[number]
        judgement = self._judgement(entry)
        if (old := self._judgement_of.get(number)) and not (judgement and judgement[1] == old):
            self._publish("judgements", old, _ABSENT)
        self._publish(*self._submission(entry))
        if judgement:
            self._publish(*judgement)
            self._judgement_of[number] = str(judgement[1])

    def _publish_everything(self) -> None:
        items = list(self._everything())
        if self.phase.end_of_updates:  # that state must be the last event
            items.sort(key=lambda item: item[0] == "state")
        kept = {(kind, name) for kind, name, versions in items if versions != _ABSENT}
        for kind in reversed(KINDS):
            for name in [name for name in self._objects[kind] if (kind, name) not in kept]:
                self._publish(kind, name, _ABSENT)
        for item in items:
            self._publish(*item)
        self._judgement_of = {each.id: str(each.ruling.id) for each in self._contest.entries.values() if each.ruling}

    def _everything(self) -> Iterator[_Item]:
        contest, settings = self._contest, self._contest.settings

        def for_all(kind: str, data: Object, name: str | None) -> _Item:
            return kind, name, _Versions(data, data)

        yield for_all("contest", api.contest_object(settings), None)
        yield for_all("state", api.state_object(self.phase), None)
        yield from (for_all("judgement-types", each, str(each["id"])) for each in api.JUDGEMENT_TYPES)
        yield from (for_all("languages", api.language_object(each), each.id) for each in contest.languages.values())
        for ordinal, problem in enumerate(contest.problems.values()):
            data = api.problem_object(settings, problem, ordinal)
            yield (
                "problems",
                problem.id,
                _Versions(data, data if visibility.sees_problems(PUBLIC, self.phase) else None),
            )
        for kind, listed in ("groups", contest.lineup.groups), ("organizations", contest.lineup.organizations):
            yield from (for_all(kind, api.affiliation_object(each), each.id) for each in listed)
        yield from map(self._team, contest.teams.values())
        yield from map(self._submission, contest.entries.values())
        yield from filter(None, map(self._judgement, contest.entries.values()))
        yield from map(self._clarification, contest.clarifications.values())

    def _team(self, team: Team) -> _Item:
        def seen(viewer: Account) -> Object | None:
            return api.team_object(team) if visibility.sees_team(viewer, team) else None

        return "teams", team.id, _versions(seen, team.id)

    def _submission(self, entry: Entry) -> _Item:
        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_submission(viewer, self._contest, entry, self.phase):
                return None
            return api.submission_object(self._contest.settings, entry, visibility.sees_work(viewer, entry, self.phase))

        return "submissions", str(entry.id), _versions(seen, entry.team)

    def _judgement(self, entry: Entry) -> _Item | None:
        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_verdict(viewer, self._contest, entry, self.phase):
                return None
            return api.judgement_object(self._contest.settings, entry, with_run_time=viewer.is_jury)

        if not entry.ruling or not self._contest.counts(entry):
            return None
        return "judgements", str(entry.ruling.id), _versions(seen, entry.team)

    def _clarification(self, clarification: Clarification) -> _Item:
        contest = self._contest

        def seen(viewer: Account) -> Object | None:
            if not visibility.sees_clarification(viewer, clarification, self.phase):
                return None
            shown = visibility.shown_clarification(viewer, contest, clarification, self.phase)
            data = api.clarification_object(contest.settings, shown)
            return data if shown.problem in contest.problems else data | {"problem_id": None}

        question = contest.clarifications.get(clarification.reply_to or 0, clarification)
        return "clarifications", str(clarification.id), _versions(seen, clarification.team or question.team)


def _versions(seen: Callable[[Account], Object | None], team: str | None) -> _Versions:
    jury, public, own = seen(JURY), seen(PUBLIC), seen(Account("", type="team", team=team)) if team else None
    if jury is None:
        return _ABSENT
    public = jury if public == jury else public  # equal objects share their memory
    return _Versions(jury, public, team, jury if own == jury else public if own == public else own)
