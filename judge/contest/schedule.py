"""A contest's times: those in its file, with the jury's changes laid over them."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from judge.errors import Refused
from judge.model.contest import ContestConfig, Phase, Settings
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

    def read(self, config: ContestConfig) -> None:
        """If the file gives the freeze a new length, that is taken as it is."""
        in_files = _with_start(config)
        if in_files.freeze != self.in_files.freeze:
            self._kept_freeze_start = None
        else:
            self._keep_freeze_start()
        self.in_files = in_files
        self._combine()

    def move(self, decision: Rescheduled) -> None:
        self._keep_freeze_start()
        self.rescheduled = decision
        self._combine()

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
            ended=passed(self.settings.end),
            thawed=thawed,
            finalized=self.finalized,
            end_of_updates=max(filter(None, (self.finalized, thawed, self.last_update))) if is_over else None,
        )

    def hides(self, time: datetime | None) -> bool:
        """Whether the freeze hides the verdict of a submission from this time."""
        freeze_start = self.settings.freeze_start
        return bool(freeze_start and time and time >= freeze_start and not self.thawed)

    def freeze_after_moving(self, start: datetime, end: datetime | None) -> timedelta | None:
        frozen = self.settings.freeze_start or self._kept_freeze_start  # an earlier end may have left no freeze
        if frozen and not self.thawed and self.last_submission and start <= frozen <= self.last_submission:
            if end is None:
                raise Refused("conflict", "the scoreboard is frozen, so the contest needs an end")
            return max(end - frozen, timedelta())
        freeze = self.settings.freeze or self.in_files.freeze
        return min(freeze, end - start) if freeze and end else None

    def _keep_freeze_start(self) -> None:
        if self.hides(self.last_submission):
            self._kept_freeze_start = self.settings.freeze_start

    def _combine(self) -> None:
        settings, kept = self.in_files, self._kept_freeze_start
        start, frozen, end = settings.start, settings.freeze_start, settings.end
        if kept and start and frozen and end and start <= kept < frozen:
            settings = replace(settings, freeze=end - kept)
        self.settings = self.settings_after(self.rescheduled) if self.rescheduled else settings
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
