"""A contest as its changes have left it. Replaying the journal gives the same state after any restart."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import replace

from judge.errors import Refused
from judge.model import journal
from judge.model.contest import ContestLanguage, ContestProblem, Lineup, Phase, Settings, Team
from judge.model.live import Clarification, Entry, RecordedMark


class Contest:
    """Not thread-safe."""

    lineup: Lineup  # as the files have it
    settings: Settings  # with the jury's changes

    def __init__(self, first: journal.FilesRead) -> None:
        self.opened = first.time
        self.problems: dict[str, ContestProblem] = {}
        self.languages: dict[str, ContestLanguage] = {}  # also those that are no longer offered, but were used
        self.teams: dict[str, Team] = {}
        self.entries: dict[int, Entry] = {}
        self.by_team: dict[str, list[int]] = {}
        self.clarifications: dict[int, Clarification] = {}
        self.added_teams: dict[str, Team] = {}  # by the username that the jury gave each
        self.rescheduled: journal.Rescheduled | None = None
        self.thawed: datetime | None = None
        self.finalized: datetime | None = None
        self.jury_changes: list[journal.Change] = []
        self.recorded: dict[tuple[int, int | None], RecordedMark] = {}  # from the record, and not from the journal
        self._kept_freeze_start: datetime | None = None  # from before the end was moved
        self.lineup = first.lineup
        self._combine()

    def apply(self, change: journal.Change) -> None:
        if change.by:
            self.jury_changes.append(change)
        match change:
            case journal.FilesRead():
                self._keep_freeze_start(change.lineup.settings)
                self.lineup = change.lineup
                self._combine()
                self._forget_early_thaw()
            case journal.Submitted(entry=entry):
                self.entries[entry.id] = entry
                self.by_team.setdefault(entry.team, []).append(entry.id)
            case journal.Ruled(submission=number):
                self.entries[number] = replace(self.entries[number], ruling=change.ruling)
            case journal.Ignored(submission=number):
                self.entries[number] = replace(self.entries[number], ignored=change.reason)
            case journal.Restored(submission=number):
                self.entries[number] = replace(self.entries[number], ignored="")
            case journal.Clarified(clarification=clarification):
                self.clarifications[clarification.id] = clarification
            case journal.TeamAdded():
                self.added_teams[change.username] = change.team
                self._combine()
            case journal.Rescheduled():
                self._keep_freeze_start(self.lineup.settings)
                self.rescheduled = change
                self._combine()
                self._forget_early_thaw()
            case journal.Thawed():
                self.thawed = change.time
            case journal.Finalized():
                self.finalized = change.time

    def phase(self, now: datetime) -> Phase:
        def passed(time: datetime | None) -> datetime | None:
            return time if time and time <= now else None

        frozen, ended = passed(self.settings.freeze_start), passed(self.settings.end)
        thawed = self.thawed if frozen else None
        is_over = self.finalized and (thawed or not frozen)
        return Phase(
            started=passed(self.settings.start),
            frozen=frozen,
            ended=ended,
            thawed=thawed,
            finalized=self.finalized,
            end_of_updates=max(filter(None, (self.finalized, thawed))) if is_over else None,
        )

    def entries_of(self, team: str) -> list[Entry]:
        """Oldest first."""
        return [self.entries[number] for number in self.by_team.get(team, ())]

    def counts(self, entry: Entry) -> bool:
        start, end = self.settings.start, self.settings.end
        in_time = start is not None and start <= entry.time and (end is None or entry.time < end)
        return in_time and not entry.ignored and entry.problem in self.problems

    def is_frozen(self, entry: Entry | RecordedMark) -> bool:
        """Whether the freeze hides its verdict. That goes by when it was submitted, not by when it was judged."""
        freeze_start = self.settings.freeze_start
        return bool(freeze_start and entry.time >= freeze_start and not self.thawed)

    def freeze_after_moving(self, start: datetime, end: datetime | None) -> timedelta | None:
        """A freeze that hides a verdict keeps its start, so that a later end does not show that verdict."""
        frozen = self.settings.freeze_start or self._kept_freeze_start  # an earlier end may have left no freeze
        hides = frozen and not self.thawed and any(entry.time >= frozen for entry in self.entries.values())
        if frozen and hides and start <= frozen:
            if end is None:
                raise Refused("conflict", "the scoreboard is frozen, so the contest needs an end")
            return max(end - frozen, timedelta()) if end else None
        freeze = self.settings.freeze or self.lineup.settings.freeze
        return min(freeze, end - start) if freeze and end else None

    def _keep_freeze_start(self, in_files: Settings) -> None:
        """Call it before the end may move. If the files give the freeze a new length, that is taken as it is."""
        if in_files.freeze != self.lineup.settings.freeze:
            self._kept_freeze_start = None
        elif any(map(self.is_frozen, self.entries.values())):
            self._kept_freeze_start = self.settings.freeze_start

    def _forget_early_thaw(self) -> None:
        """A thaw from before the new end, such as that of a rehearsal, must not switch the freeze off."""
        if self.thawed and not self.phase(self.thawed).ended:
            self.thawed = None

    def _combine(self) -> None:
        """Lays the jury's changes over the files. A team that has submitted stays, even if the files drop it."""
        start, kept = self.lineup.settings.start or self.opened, self._kept_freeze_start
        self.settings = replace(self.lineup.settings, start=start)
        if kept and (frozen := self.settings.freeze_start) and (end := self.settings.end) and start <= kept < frozen:
            self.settings = replace(self.settings, freeze=end - kept)
        if moved := self.rescheduled:
            self.settings = replace(self.settings, start=moved.start, duration=moved.duration, freeze=moved.freeze)
        self.problems = {problem.id: problem for problem in self.lineup.problems}
        used = {entry.language for entry in self.entries.values()}
        languages = [*(each for each in self.languages.values() if each.id in used), *self.lineup.languages]
        self.languages = {language.id: language for language in languages}
        active = {*self.by_team, *(each.team for each in self.clarifications.values())}
        teams = [*(each for each in self.teams.values() if each.id in active), *self.lineup.teams]
        self.teams = {team.id: team for team in [*teams, *self.added_teams.values()]}


def replay(changes: Iterable[journal.Change]) -> Contest | None:
    """None if there are no changes."""
    contest = None
    for change in changes:
        if contest:
            contest.apply(change)
        elif isinstance(change, journal.FilesRead):
            contest = Contest(change)
    return contest
