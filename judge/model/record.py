"""The rows of the record. Marks are computed from these, and the results database stores their fields by name."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from judge.model.contest import ContestConfig, Team
from judge.model.results import Verdict

Keep = Literal["best", "last"]
_NEVER = datetime.min.replace(tzinfo=UTC)


def now() -> datetime:
    """The time, to the millisecond like the Contest API's."""
    time = datetime.now(UTC)
    return time.replace(microsecond=time.microsecond // 1000 * 1000)


class Cell(NamedTuple):
    """One person and one problem of an assignment: the place of one mark."""

    person: int
    problem: int  # 0 for a file that matches no problem
    stray: str = ""  # the name of that file


class Edition(Struct, frozen=True, kw_only=True):
    """An assignment as a command read it, with the teams that are new or changed since the edition before."""

    id: int = 0
    config: ContestConfig
    teams: tuple[Team, ...] = ()


class Subtask(NamedTuple):
    name: str
    score: Fraction
    max_score: Fraction


class Judging(Struct, frozen=True, kw_only=True, gc=False):
    """One submission's result on one version of its problem. The message and the tests stay in the database."""

    id: int = 0
    submission: int
    time: datetime
    version: str = ""  # empty if it holds for any
    verdict: Verdict
    score: Fraction | None = None  # before any late penalty
    subtasks: tuple[Subtask, ...] = ()  # they add up to the score, unless the jury has raised that
    language: str | None = None
    time_s: float | None = None
    retryable: bool = False  # it has no score, but could get one: the judge failed, or a toolchain was missing
    rejudge: int = 0  # if it is part of one, it counts only once that is applied
    by_hand: "VerdictByHand | None" = None  # the decision that it stands for, in place of a row of its own


class Submission(Struct, frozen=True, kw_only=True, gc=False):
    """One attempt, sent to the server or found in a download. The last four fields follow from other rows."""

    id: int = 0
    person: int  # 0 for one of the jury's solutions
    problem: int
    name: str = ""  # where it was found, as in class.zip/ann/main.py
    path: str = ""  # the PATH that was graded, relative to the database; empty if it came through the server
    source: str | None = None  # a digest; None if it holds no code that can be read
    language: str = ""
    entry_point: str | None = None
    late: bool = False  # the course site says so
    received_at: datetime  # when the judge first saw it
    submitted_at: datetime | None = None  # when it was handed in; a course site's time has no zone
    practice: bool = False  # it was sent as practice after the end, so it never counts, wherever the end is moved
    time: datetime = _NEVER  # `submitted_at` in the assignment's zone, or else `received_at`
    judging: Judging | None = None  # the one that stands
    ignored: str = ""  # the jury's reason
    withdrawn: bool = False

    @property
    def cell(self) -> Cell:
        return Cell(self.person, self.problem, "" if self.problem else self.name)

    @property
    def is_handed_in(self) -> bool:
        """Whether it is there for a mark, if it came in time."""
        return not (self.withdrawn or self.ignored or self.practice)

    @property
    def is_pending(self) -> bool:
        return self.judging is None or self.judging.verdict is Verdict.JE

    @property
    def score(self) -> Fraction | None:
        """What it earned, before any late penalty."""
        return self.judging.score if self.judging else None


class Clarification(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A team's question; the jury's message to some teams and groups; or, with none of those, to everyone."""

    id: int = 0
    time: datetime
    by: str = ""  # the jury's username
    text: str
    problem: int = 0
    from_person: int = 0
    to_people: tuple[int, ...] = ()
    to_groups: tuple[str, ...] = ()
    reply_to: int | None = None

    @property
    def people(self) -> tuple[int, ...]:
        """Those whom it names."""
        return (self.from_person,) if self.from_person else self.to_people

    @property
    def is_for_everyone(self) -> bool:
        return not (self.people or self.to_groups)


class _Decision(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True, gc=False):
    id: int = 0
    time: datetime
    by: str = ""  # the jury's username, if the jury made it


class HandIn(_Decision, frozen=True):
    """The files that one `grade` found for one cell, oldest first. Under `latest` they compete for the mark."""

    submissions: tuple[int, ...]
    keep: Keep = "best"
    precedence: int | None = None  # the hand-in with the highest counts; None stands for its own id
    unkept: int = 0  # how many more were found, which the record does not hold

    @property
    def rank(self) -> tuple[int, int]:
        return self.id if self.precedence is None else self.precedence, self.id


class Corrects(_Decision, frozen=True):
    """The submission replaced its author's file in this PATH, and the record does not hold that file yet."""

    submission: int
    path: str


class FoundAgain(_Decision, frozen=True):
    """Grading a PATH again found the same file under another name, or with another time."""

    submission: int
    name: str
    late: bool
    submitted_at: datetime | None


class Withdrawn(_Decision, frozen=True):
    """Grading a PATH again found that the file is gone, or is another author's."""

    submission: int


class Ignored(_Decision, frozen=True):
    submission: int
    reason: str


class Restored(_Decision, frozen=True):
    submission: int
    reason: str


class VerdictByHand(_Decision, frozen=True):
    submission: int
    verdict: Verdict
    score: Fraction
    reason: str


class MarkByHand(_Decision, frozen=True):
    person: int
    problem: int
    score: Fraction | None  # None takes the mark back
    max_score: Fraction  # the problem's, at that time
    reason: str
    last_submission: int  # the highest id at that time, which tells later work from earlier


class Merged(_Decision, frozen=True):
    """Two people of the record have turned out to be one."""

    person: int
    into: int


class Adopted(_Decision, frozen=True):
    """Another assignment has taken over these submissions, and the marks by hand of these cells."""

    submissions: tuple[int, ...]
    marks: tuple[Cell, ...]


class TeamAdded(_Decision, frozen=True):
    name: str
    username: str


class PasswordReset(_Decision, frozen=True):
    username: str


class Rescheduled(_Decision, frozen=True):
    start: datetime
    duration: timedelta | None
    freeze: timedelta | None


class ExtraTimeSet(_Decision, frozen=True):
    person: int
    extra: timedelta


class WindowStarted(_Decision, frozen=True):
    person: int


class Expected(_Decision, frozen=True):
    """What the jury expects of a solution that it has sent. The problem's own say that themselves."""

    submission: int
    verdict: Verdict


class BalloonDelivered(_Decision, frozen=True):
    person: int
    problem: int
    delivered: bool = True  # False takes it back


class ProblemMended(_Decision, frozen=True):
    problem: int


class RejudgeStarted(_Decision, frozen=True):
    problem: int
    submission: int | None = None  # None for all of the problem's


class RejudgeApplied(_Decision, frozen=True):
    rejudge: int
    problem: int
    count: int


class RejudgeDiscarded(_Decision, frozen=True):
    rejudge: int


class Thawed(_Decision, frozen=True):
    pass


class Finalized(_Decision, frozen=True):
    pass


class ClockPassed(_Decision, frozen=True):
    """The start, the freeze or the end has come. It gives the event feed the same order after a restart."""


Decision = (
    HandIn | Corrects | FoundAgain | Withdrawn | Ignored | Restored | VerdictByHand | MarkByHand | Merged | Adopted
    | TeamAdded | PasswordReset | Rescheduled | ProblemMended | RejudgeStarted | RejudgeApplied | RejudgeDiscarded
    | Thawed | Finalized | ClockPassed | ExtraTimeSet | WindowStarted | Expected | BalloonDelivered
)  # fmt: skip
Row = Edition | Submission | Judging | Clarification | Decision


class Change(NamedTuple):
    """One line of an assignment's journal, with the row that it points at."""

    id: int
    time: datetime
    row: Row
