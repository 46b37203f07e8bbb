"""A contest's times: those in its file, with the jury's changes laid over them, and each team's own."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from msgspec.structs import replace

from judge.errors import Refused
from judge.model.contest import ContestConfig, Phase, Settings, Team
from judge.model.record import Rescheduled


class Schedule:
    """A freeze that hides a verdict keeps its start when the end moves, so that a later end does not show it."""

    def __init__(self, config: ContestConfig) -> None:
        self.in_files = self.settings = _with_start(config)
        self.rescheduled: Rescheduled | None = None
        self.thawed: datetime | None = None
        self.finalized: datetime | None = None
        self.last_submission: datetime | None = None  # the time of the latest
        self.last_update: datetime | None = None  # when a file or a mark by hand was last added to final results
        self._kept_freeze_start: datetime | None = None  # from before the end was moved
        self.last_end = self.settings.end  # when every team's time is over
        self.extra_in_files: dict[int, timedelta] = {}  # like the next two, by person
        self.extra_by_jury: dict[int, timedelta] = {}
        self.starts: dict[int, list[datetime]] = {}  # one that lies before the contest's start was a rehearsal's

    def read(self, config: ContestConfig, teams: Iterable[Team]) -> None:
        """If the file gives the freeze a new length, that is taken as it is."""
        in_files = _with_start(config)
        if in_files.freeze != self.in_files.freeze:
            self._kept_freeze_start = None
        else:
            self._keep_freeze_start()
        self.in_files = in_files
        self.extra_in_files = {team.person: team.extra_time for team in teams if team.extra_time}
        self._combine()

    def move(self, decision: Rescheduled) -> None:
        self._keep_freeze_start()
        self.rescheduled = decision
        self._combine()

    def set_extra_time(self, person: int, extra: timedelta) -> None:
        self.extra_by_jury[person] = extra
        self._combine()

    def begin(self, person: int, time: datetime) -> None:
        self.starts.setdefault(person, []).append(time)
        if self.extra_time(person):
            self._combine()

    def merge(self, person: int, into: int) -> None:
        for extra in self.extra_in_files, self.extra_by_jury:
            if person in extra:
                extra[into] = extra.pop(person)
        if person in self.starts:
            self.starts[into] = sorted(self.starts.get(into, []) + self.starts.pop(person))
        self._combine()

    def extra_time(self, person: int) -> timedelta:
        return self.extra_by_jury.get(person, self.extra_in_files.get(person, timedelta()))

    def window_start(self, person: int, settings: Settings | None = None) -> datetime | None:
        """When the team's window began, if the contest has windows."""
        settings = settings or self.settings
        if not (settings.window and settings.start):
            return None
        return next((time for time in self.starts.get(person, ()) if time >= settings.start), None)

    def settings_of(self, person: int, settings: Settings | None = None, extra: timedelta | None = None) -> Settings:
        """With the team's own start and end. The other arguments stand in for the real ones, to try out a change."""
        settings, extra = settings or self.settings, self.extra_time(person) if extra is None else extra
        began = self.window_start(person, settings)
        if not (began or extra):
            return settings
        start, end = began or settings.start, settings.end and settings.end + extra
        if began and settings.window:
            end = min(filter(None, (end, began + settings.window + extra)))
        return replace(
            settings,
            start=start,
            starts_when_served=settings.starts_when_served and not began,
            duration=end - start if start and end else None,
            end_time=end,
            freeze=None,  # `hides` says what is frozen
        )

    def settings_after(self, decision: Rescheduled) -> Settings:
        """What `move` would make of them."""
        return replace(
            self.in_files,
            start=decision.start,
            starts_when_served=self.in_files.starts_when_served and decision.start == self.in_files.start,
            duration=decision.duration,
            end_time=None,
            freeze=decision.freeze,
        )

    def phase(self, now: datetime) -> Phase:
        def passed(time: datetime | None) -> datetime | None:
            return time if time and time <= now else None

        frozen = passed(self.settings.freeze_start)
        thawed = self.thawed if frozen else None
        is_over = self.finalized and (thawed or not frozen)
        return Phase(
            started=passed(self.settings.start),
            frozen=frozen,
            ended=passed(self.last_end),
            thawed=thawed,
            finalized=self.finalized,
            end_of_updates=max(filter(None, (self.finalized, thawed, self.last_update))) if is_over else None,
        )

    def hides(self, time: datetime | None, person: int = 0) -> bool:
        """Whether the freeze hides the verdict of a submission from this time."""
        return not self.thawed and self.is_in_freeze(time, person)

    def is_in_freeze(self, time: datetime | None, person: int = 0) -> bool:
        """Also after the thaw. With windows, it is the last part of this person's."""
        settings, freeze_start = self.settings, self.settings.freeze_start
        if freeze_start and settings.start and (began := self.window_start(person)):
            assert settings.end and settings.freeze  # the end may cut the window short
            freeze_start = min(freeze_start + (began - settings.start), settings.end - settings.freeze)
        return bool(freeze_start and time and time >= freeze_start)

    def freeze_after_moving(self, start: datetime, end: datetime | None) -> timedelta | None:
        if self.settings.window:  # the freeze goes with each window
            return self.in_files.freeze
        frozen = self.settings.freeze_start or self._kept_freeze_start  # an earlier end may have left no freeze
        if frozen and not self.thawed and self.last_submission and start <= frozen <= self.last_submission:
            if end is None:
                raise Refused("conflict", "the scoreboard is frozen, so the contest needs an end")
            return max(end - frozen, timedelta())
        freeze = self.settings.freeze or self.in_files.freeze
        return min(freeze, end - start) if freeze and end else None

    def _keep_freeze_start(self) -> None:
        if self.hides(self.last_submission) and not self.settings.window:
            self._kept_freeze_start = self.settings.freeze_start

    def _combine(self) -> None:
        settings, kept = self.in_files, self._kept_freeze_start
        start, frozen, end = settings.start, settings.freeze_start, settings.end
        if kept and start and frozen and end and start <= kept < frozen and not settings.window:
            settings = replace(settings, freeze=end - kept)
        self.settings = self.settings_after(self.rescheduled) if self.rescheduled else settings
        ends = (self.settings_of(person).end for person in (*self.extra_in_files, *self.extra_by_jury))
        self.last_end = self.settings.end and max([self.settings.end, *filter(None, ends)])
        # A thaw from before the new end, such as that of a rehearsal, must not switch the freeze off.
        if self.thawed and not self.phase(self.thawed).ended:
            self.thawed = None


def _with_start(config: ContestConfig) -> Settings:
    settings, start = config.settings, config.first_served
    if settings.start or not start:
        return settings
    if end := settings.end_time:
        start = min(start, end - timedelta(seconds=1))
        settings = replace(settings, duration=end - start)
    return replace(settings, start=start, starts_when_served=True)
