"""Progress and warnings on stderr: a live bar in a terminal, and a plain line now and then in a log."""

import sys
import time
from typing import TYPE_CHECKING, Self

from judge.model.events import Advanced, Event, Notice, Started, Tested
from judge.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_FIRST_DRAW_DELAY_S = 0.3  # a shorter job would end before its bar could be read
_REDRAW_S = 0.1
_LOG_LINE_S = 5.0


def warn(message: str) -> None:
    print(f"judge: warning: {printable(message)}", file=sys.stderr)


class ProgressDisplay:
    """An event listener that shows progress. As a context manager, it removes the bar on exit."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._bar: Progress | None = None
        self._stage = Started("", 0)
        self._latest = ""
        self._done = 0.0
        self._stage_started = time.monotonic()
        self._next_draw = self._stage_started + (_FIRST_DRAW_DELAY_S if self._live else _LOG_LINE_S)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def __call__(self, event: Event) -> None:
        now = time.monotonic()
        if isinstance(event, Notice) and event.is_warning:
            warn(event.message)
        elif isinstance(event, Notice):
            print(f"judge: {printable(event.message)}", file=sys.stderr)
        elif isinstance(event, Started):
            self._stage, self._done, self._stage_started, self._latest = event, 0, now, ""
        elif isinstance(event, Advanced):
            self._done += event.steps
        elif isinstance(event, Tested):
            self._latest = f"{event.test.verdict} {event.submission}"
        if self._stage.total and now >= self._next_draw:
            self._next_draw = now + (_REDRAW_S if self._live else _LOG_LINE_S)
            self._draw(now - self._stage_started)

    def _draw(self, elapsed: float) -> None:
        stage, total = printable(self._stage.stage), self._stage.total
        status = f"{min(int(self._done), total)}/{total}"
        if self._done and elapsed > 1:
            minutes, seconds = divmod(round(max(elapsed * (total / self._done - 1), 0)), 60)
            status += f", {minutes}:{seconds:02} left"
        if not self._live:
            print(f"{stage}: {status}", file=sys.stderr)
            return
        self._bar = self._bar or _started_bar()
        status += f"  {printable(self._latest)[:24]}"
        self._bar.update(self._bar.task_ids[0], description=stage, completed=self._done, total=total, status=status)


def _started_bar() -> "Progress":
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    from judge.reports.terminal.style import console

    bar = Progress(
        SpinnerColumn(finished_text=" "),
        TextColumn("{task.description}", markup=False),
        BarColumn(16),
        TextColumn("{task.fields[status]}", markup=False),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=5,
        redirect_stdout=False,
    )
    bar.add_task("", status="")
    bar.start()
    return bar
