"""What a contest shows: the scoreboard, trials, previews and alerts."""

from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from judge.model.contest import ContestProblem, Phase, Settings, Team, TeamGroup
from judge.model.record import Judging, Submission
from judge.model.results import Result


class BoardCell(Struct, frozen=True, kw_only=True, cache_hash=True):
    """One team on one problem."""

    judged: int = 0  # under ICPC rules: the tries up to and with the first accepted one, without compile errors
    pending: int = 0
    solved: bool = False
    score: Fraction = Fraction()  # after any late penalty
    minute: int | None = None  # when it was solved, or reached its score
    penalty: int = 0  # the minutes that it adds to the team's total
    first: bool = False  # no team of its category solved the problem earlier


class BoardRow(Struct, frozen=True, kw_only=True, cache_hash=True):
    rank: int  # within its category
    category: int
    team: Team
    organization: str | None  # its name
    solved: int  # under ICPC rules, each problem counts with its weight
    penalty: int
    score: Fraction
    minute: int | None  # of its last solve, or its last gain of points
    cells: tuple[BoardCell, ...]  # in the order of the scoreboard's problems


class Scoreboard(Struct, frozen=True, kw_only=True):
    settings: Settings
    by_points: bool  # and not by problems solved
    phase: Phase
    frozen: bool  # it hides the verdicts of the freeze
    problems: tuple[ContestProblem, ...]
    rows: tuple[BoardRow, ...]  # by category, and then by rank
    groups: tuple[TeamGroup, ...] = ()  # those that have a row on the whole scoreboard

    @property
    def is_weighted(self) -> bool:
        return not self.by_points and any(problem.weight != 1 for problem in self.problems)


class Award(NamedTuple):
    id: str  # as in the Contest API
    citation: str
    teams: tuple[Team, ...]


class Balloon(NamedTuple):
    team: Team
    problem: ContestProblem
    minute: int | None
    first: bool
    delivered: bool


class Printed(NamedTuple):
    """What a program wrote on a sample that it passed."""

    test: str
    output: str
    stderr: str


class Trial(Struct, frozen=True, kw_only=True):
    """A run on the samples or on one's own input. It is not kept, and counts for nothing."""

    id: int
    problem: int
    language: str
    input: str | None  # None for the samples
    result: Result | None = None  # None while it waits. On own input, AC only means that it ended normally
    output: str = ""  # on own input
    stderr: str = ""
    passed: tuple[Printed, ...] = ()  # on the samples


class MovedVerdict(NamedTuple):
    submission: Submission  # with the judging that stands now
    after: Judging

    @property
    def is_loss(self) -> bool:
        counts = not (self.submission.ignored or self.submission.practice)
        return counts and (self.after.score or 0) < (self.submission.score or 0)


class MovedRank(NamedTuple):
    before: BoardRow
    after: BoardRow


class RejudgePreview(Struct, frozen=True, kw_only=True):
    """What applying a rejudge would change, as far as it has run."""

    id: int
    problem: int
    submission: int | None  # None for all of the problem's
    total: int
    done: int
    verdicts: tuple[MovedVerdict, ...]
    ranks: tuple[MovedRank, ...]  # the rows of the jury's scoreboard whose rank or totals would change
    retried: tuple[Submission, ...]  # these had JE, so they were judged again at once, with no preview
    by_hand: tuple[Submission, ...]  # these keep the verdicts that the jury gave them
    errors: tuple[tuple[Submission, str], ...] = ()  # these gave JE, so they keep their verdicts


class Solution(NamedTuple):
    """One of the jury's own."""

    submission: Submission  # without a judging while it waits
    expected: str
    fault: str  # how its result differs from that; empty if it does not


class Queued(NamedTuple):
    submission: Submission
    running: bool


class Alert(NamedTuple):
    message: str
    submission: int | None = None  # one with JE
    problem: int = 0  # that submission's, or else one whose verdicts are outdated


class Update(NamedTuple):
    """Tells a subscriber that something has changed, but not how."""

    topic: Literal["contest", "scoreboard", "submission", "clarification", "trial", "jury"]
    public: bool = False  # anyone may be told; the jury always may
    people: tuple[int, ...] = ()  # these teams may be told too
