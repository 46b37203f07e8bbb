"""What the results database holds: people, problems, submissions and judgings. Marks are computed from these."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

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
    submitted_at: str | None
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


class HandIn(Struct, frozen=True):
    """The attempts that one `grade` found for one cell, oldest first. With none, the student was absent."""

    id: int
    submissions: tuple[int, ...]
    keep: Keep
    precedence: int  # the hand-in with the highest counts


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

    def attempts(self, hand_in: HandIn) -> list[Submission]:
        """Those that have not been withdrawn."""
        return [each for number in hand_in.submissions if not (each := self.submissions[number]).withdrawn]

    def live_submissions(self) -> Iterator[Submission]:
        return (each for each in self.submissions.values() if not each.withdrawn)

    def latest_versions(self) -> dict[int, ProblemVersion]:
        """By problem."""
        return {version.problem: version for version in self.problems.values()}
