"""The Contest API's collections and its event feed, as each viewer may see them.

Events follow from the journal alone, so a token names the same event after a restart.
"""

from typing import NamedTuple

from judge.contest.api import Object
from judge.contest.api_objects import ABSENT, KINDS, LINEUP_KINDS, ApiObjects, Versions
from judge.contest.state import Contest
from judge.errors import Refused
from judge.model import journal
from judge.model.contest import Account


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
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._prefix = f"{int(contest.opened.timestamp()):x}-"  # so that another contest's token is refused
        self._objects: dict[str, dict[str | None, Versions]] = {kind: {} for kind in KINDS}
        self._events: list[_Event] = []
        self._judgement_of: dict[int, str] = {}
        self._basis: object = None  # what the submissions, judgements and clarifications were last made from
        self.phase = contest.phase(contest.opened)  # as of the last change
        self._publish_everything()

    def follow(self, change: journal.Change) -> None:
        """Call it with each change, once the contest has applied it."""
        before, self.phase = self.phase, self._contest.phase(change.time)
        if before != self.phase or isinstance(change, journal.FilesRead | journal.Rescheduled):
            self._publish_everything()
        match change:
            case journal.Submitted():
                self._publish_entry(change.entry.id)
            case journal.Ruled() | journal.Ignored() | journal.Restored():
                self._publish_entry(change.submission)
            case journal.Clarified():
                self._publish(*self._current().clarification(change.clarification))
            case journal.TeamAdded():
                self._publish(*self._current().team(change.team))

    def objects(self, viewer: Account, kind: str) -> list[Object]:
        return [seen for versions in self._objects[kind].values() if (seen := versions.seen_by(viewer))]

    def object(self, viewer: Account, kind: str, name: str | None) -> Object | None:
        return self._objects[kind].get(name, ABSENT).seen_by(viewer)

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

    def _current(self) -> ApiObjects:
        return ApiObjects(self._contest, self.phase)

    def _publish(self, kind: str, name: str | None, after: Versions) -> None:
        before = self._objects[kind].get(name, ABSENT)
        if after != before:
            self._events.append(_Event(kind, name, before, after))
            self._objects[kind][name] = after
            if after == ABSENT:
                del self._objects[kind][name]

    def _publish_entry(self, number: int) -> None:
        """Version 2023-06 cannot mark a judgement as replaced, so the earlier one is deleted."""
        entry = self._contest.entries[number]
        judgement = self._current().judgement(entry)
        if (old := self._judgement_of.get(number)) and not (judgement and judgement[1] == old):
            self._publish("judgements", old, ABSENT)
        self._publish(*self._current().submission(entry))
        if judgement:
            self._publish(*judgement)
            self._judgement_of[number] = str(judgement[1])

    def _publish_everything(self) -> None:
        """Going through every submission is slow, so they are skipped if nothing that they depend on has changed."""
        contest, items, kinds = self._contest, list(self._current().lineup()), LINEUP_KINDS
        hidden = {team.id for team in contest.teams.values() if team.hidden}
        basis = contest.settings, set(contest.problems), hidden, self.phase.started, contest.thawed
        if basis != self._basis:
            self._basis, items, kinds = basis, [*items, *self._current().work()], KINDS
            self._judgement_of = {each.id: str(each.ruling.id) for each in contest.entries.values() if each.ruling}
        if self.phase.end_of_updates:  # that state must be the last event
            items.sort(key=lambda item: item[0] == "state")
        kept = {(kind, name) for kind, name, versions in items if versions != ABSENT}
        for kind in reversed(kinds):
            for name in [name for name in self._objects[kind] if (kind, name) not in kept]:
                self._publish(kind, name, ABSENT)
        for item in items:
            self._publish(*item)
