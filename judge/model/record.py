"""What the results database holds: people, problems, submissions and judgings. Marks are computed from these."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

from judge.model.contest import Rule, Settings
from judge.model.people import Author
from judge.model.results import Result, Verdict

Keep = Literal["best", "last"]


class Cell(NamedTuple):
    """One person and one problem: the place of one mark in a gradebook."""

    person: int
    problem: int | None
    stray: str = ""  # without a problem, the name of the file that matched none


class ProblemVersion(Struct, frozen=True):
    """A problem as one `grade` found it."""

    id: int
    problem: int
    name: str
    path: str | None  # relative to the database; None if it comes from format 1
    content: str | None  # a digest; None likewise
    max_score: Fraction


class Submission(Struct, frozen=True):
    id: int
    cell: Cell
    name: str  # where it was found, as in class.zip/ann/main.py
    path: str  # the PATH that was graded, relative to the database
    source: str | None  # a digest; None if it holds no code that can be read
    late: bool
    received_at: str
    submitted_at: str | None  # a course site's has no zone
    withdrawn: bool  # its PATH was graded again, and it was gone or belonged to another cell


class Judging(Struct, frozen=True):
    """One outcome of one submission. The whole `Result` is stored under the same id."""

    id: int
    problem_version: int | None
    judged_at: str
    verdict: Verdict
    score: Fraction | None
    language: str | None
    retryable: bool  # it has no score, but could get one: the judge failed, or a toolchain was missing
    subtasks: dict[str, Fraction] = {}  # they add up to the score


class HandIn(Struct, frozen=True):
    """The attempts that one `grade` found for one cell, oldest first. With none, the student was absent."""

    id: int
    submissions: tuple[int, ...]
    keep: Keep
    precedence: int  # the hand-in with the highest counts


class RosterFile(Struct, frozen=True, omit_defaults=True):
    path: str
    encoding: str | None = None
    columns: str | None = None


class Assignment(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one `grade` was given. The results database stores these fields by name."""

    problems: tuple[int, ...]
    roster: RosterFile | None = None  # its path is relative to the database
    file: str = ""  # the assignment file, likewise; the fields below come from it
    people: frozenset[int] = frozenset()  # whom it graded
    settings: Settings | None = None
    rule: Rule | None = None  # None if the file names neither a rule nor a deadline
    languages: tuple[str, ...] = ()  # empty for all
    extended: dict[int, str] = {}  # each person's name in the settings' extensions


class ManualMark(Struct, frozen=True):
    """One `judge mark`."""

    id: int
    score: Fraction | None  # None takes the mark back
    max_score: Fraction  # the problem's, at that time
    reason: str
    marked_at: str
    last_submission: int  # the highest id at that time, which tells later work from earlier


class Marking(NamedTuple):
    """A `judge mark` as `judge history` shows it."""

    mark: ManualMark
    author: Author
    problem: str
    counts: bool


class Attempt(NamedTuple):
    """A submission as `judge history` shows it."""

    submission: Submission
    result: Result
    counts: bool  # it gives the mark
    judgings: list[tuple[Judging, Result]]  # oldest first
    ignored: str = ""  # the reason, if a contest's jury has ignored it


class Record(Struct, frozen=True):
    people: dict[int, Author]
    problems: dict[int, ProblemVersion]  # by the version's id, oldest first
    submissions: dict[int, Submission]
    judgings: dict[int, list[Judging]]  # by submission, oldest first
    hand_ins: dict[Cell, list[HandIn]]
    assignments: list[Assignment] = []  # oldest first
    manual_marks: dict[Cell, list[ManualMark]] = {}  # oldest first

    def cells(self) -> list[Cell]:
        return list(dict.fromkeys([*self.hand_ins, *self.manual_marks]))

    def manual_mark(self, cell: Cell) -> ManualMark | None:
        """The latest, unless it was taken back."""
        marks = self.manual_marks.get(cell)
        return marks[-1] if marks and marks[-1].score is not None else None

    def attempts(self, hand_in: HandIn) -> list[Submission]:
        """Those that have not been withdrawn."""
        return [each for number in hand_in.submissions if not (each := self.submissions[number]).withdrawn]

    def live_submissions(self) -> Iterator[Submission]:
        return (each for each in self.submissions.values() if not each.withdrawn)

    def latest_versions(self) -> dict[int, ProblemVersion]:
        """By problem."""
        return {version.problem: version for version in self.problems.values()}
