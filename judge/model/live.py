"""What happens in a contest: submissions, their verdicts, questions, and the scoreboard."""

from datetime import datetime
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from judge.model.contest import ContestProblem, Phase, Settings, Team
from judge.model.results import Result, Verdict


class Ruling(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """As much of a judging as a scoreboard needs. The whole `Result` is in the record, under the same id."""

    id: int
    time: datetime
    verdict: Verdict
    score: Fraction | None = None  # before any late penalty
    subtasks: dict[str, Fraction] = {}  # they add up to the score
    time_s: float | None = None
    version: int = 0  # of the problem
    reason: str = ""  # set if the jury gave this verdict by hand


class Entry(Struct, frozen=True, omit_defaults=True):
    """A submission to a contest. Its source is in the record, under the same id."""

    id: int
    team: str
    problem: str
    language: str
    time: datetime
    entry_point: str | None = None
    ruling: Ruling | None = None
    ignored: str = ""  # the jury's reason

    @property
    def is_pending(self) -> bool:
        return self.ruling is None or self.ruling.verdict is Verdict.JE


class Clarification(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A team's question; the jury's answer to one team; or, with neither team, an announcement."""

    id: int
    time: datetime
    text: str
    problem: str | None = None
    from_team: str | None = None
    to_team: str | None = None
    reply_to: int | None = None

    @property
    def team(self) -> str | None:
        return self.from_team or self.to_team


class RecordedMark(NamedTuple):
    """A mark that comes from `judge grade` or `judge mark`, and not from the server."""

    score: Fraction | None  # None while it is pending
    attempts: int
    time: datetime
    reason: str  # set if the mark was given by hand


class BoardCell(Struct, frozen=True, kw_only=True, cache_hash=True):
    """One team on one problem."""

    judged: int = 0  # under ICPC rules: the tries up to and with the first accepted one, without compile errors
    pending: int = 0
    solved: bool = False
    score: Fraction = Fraction()  # after any late penalty
    subtasks: tuple[tuple[str, Fraction], ...] = ()  # under IOI rules, the best of each
    minute: int | None = None  # when it was solved, or reached its score
    penalty: int = 0  # the minutes that it adds to the team's total
    submission: int | None = None  # the one that counts
    first: bool = False  # no team solved the problem earlier


class BoardRow(Struct, frozen=True, kw_only=True, cache_hash=True):
    rank: int
    team: Team
    organization: str | None  # its name
    solved: int
    penalty: int
    score: Fraction
    minute: int | None  # of its last solve, or its last gain of points
    cells: tuple[BoardCell, ...]  # in the order of the scoreboard's problems


class Scoreboard(Struct, frozen=True, kw_only=True):
    settings: Settings
    phase: Phase
    frozen: bool  # it hides the verdicts of the freeze
    problems: tuple[ContestProblem, ...]
    rows: tuple[BoardRow, ...]


class Trial(Struct, frozen=True, kw_only=True):
    """A run on the samples or on one's own input. It is not kept, and counts for nothing."""

    id: int
    problem: str
    language: str
    input: str | None  # None for the samples
    result: Result | None = None  # None while it waits. On own input, AC only means that it ended normally
    output: str = ""  # on own input
    stderr: str = ""


class MovedVerdict(NamedTuple):
    entry: Entry  # with the ruling that stands now
    after: Ruling


class MovedRank(NamedTuple):
    before: BoardRow
    after: BoardRow


class Rejudge(Struct, frozen=True, kw_only=True):
    """What applying a rejudge would change, as far as it has run."""

    id: int
    problem: str
    total: int
    done: int
    verdicts: tuple[MovedVerdict, ...]
    ranks: tuple[MovedRank, ...]  # on the jury's scoreboard
    errors: tuple[tuple[Entry, str], ...]  # these gave JE, so they keep their verdicts


class Queued(NamedTuple):
    entry: Entry
    running: bool


class Alert(NamedTuple):
    message: str
    submission: int | None = None


class Update(NamedTuple):
    """Tells a subscriber that something has changed, but not how."""

    topic: Literal["contest", "scoreboard", "submission", "clarification", "trial", "jury"]
    public: bool = False  # anyone may be told; the jury always may
    team: str | None = None  # this team may be told too
    id: int | None = None  # of the submission, the clarification or the trial
