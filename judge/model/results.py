"""Verdicts, results and reports. The results database stores the fields of tests and groups by name."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from typing import Literal

from msgspec import Struct

from judge.model.unit_tests import Shown


class Verdict(StrEnum):
    AC = "AC"
    PA = "PA"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIPPED = "SKIPPED"
    UNJUDGED = "UNJUDGED"


class Evidence(Struct, frozen=True, omit_defaults=True):
    """Short excerpts from a failed test."""

    input: str = ""
    output: str = ""
    answer: str = ""
    stderr: str = ""
    transcript: str = ""  # of an interaction: `<` is what the submission was sent, and `>` what it said
    args: str = ""  # the submission's command-line arguments, quoted as for a shell
    is_unit_test: bool = False  # so it has no input, and need print nothing


class Streams(Struct, frozen=True):
    """All that a run gave, for a caller who compares nothing."""

    stdout: bytes
    stderr: bytes
    exit_code: int
    signal: int
    wall_s: float


class TestResult(Struct, frozen=True, omit_defaults=True):
    name: str
    verdict: Verdict
    message: str = ""
    time_s: float = 0.0
    memory_kib: int = 0
    share: float = 0.0  # of the test's points
    points: float | None = None  # awarded by the checker, in place of a share
    borderline: bool = False  # it was close to the time limit, or the machine was busy, so it ran again alone
    sample: bool = False
    evidence: Evidence | None = None
    scored: bool = False  # the checker left a score file, even if it rejected or gave the whole share
    # What the checker wrote for the submission's author; `message` is then only for the jury. None if the checker has
    # one message for both.
    team_message: str | None = None
    streams: Streams | None = None  # only where the problem's rules keep them
    shown: Shown | None = None  # what students see of it if it is secret; by default, its verdict
    unprotected: bool = False  # a Python unit test that shared a process with the submission, and so could be fooled
    passes_in_process: bool = False  # it failed, but passes if it shares a process with the submission. For the teacher

    @property
    def public_message(self) -> str:
        """The message for a student who may see this test."""
        return self.message if self.team_message is None else self.team_message


class GroupResult(Struct, frozen=True):
    name: str
    verdict: Verdict
    score: Fraction
    max_score: Fraction


class Lateness(Struct, frozen=True, kw_only=True):
    """How an attempt stands to its deadline."""

    days: int = 0  # each day that had begun
    penalty: Fraction = Fraction()  # the percent of its points that it loses
    flagged: bool = False  # the course site marked it late, and gave no time
    before_start: bool = False  # with either of these two, it loses all of its points
    after_end: bool = False
    practice: bool = False  # it keeps its points, but is no part of any mark
    extension: datetime | None = None  # the student's own deadline, if they needed it

    @property
    def share(self) -> Fraction:
        """The share of its points that the attempt keeps."""
        return 1 - self.penalty / 100


class Adjustment(Struct, frozen=True, kw_only=True):
    """What stands between the score that the tests gave and the mark."""

    judged_score: Fraction | None
    lateness: Lateness = Lateness()
    rule: Literal["icpc", "ioi"] | None = None  # set if that rule gives another score than the attempt's own
    reason: str = ""  # set if the mark was given by hand


class Result(Struct, frozen=True, kw_only=True):
    """One submission's outcome on one problem."""

    problem: str | None  # None for a file that matches no problem
    submission: str
    path: str | None = None  # how a command line names the submission
    author: str | None = None
    author_id: str | None = None
    late: bool = False
    attempts: int = 1  # how many were handed in, of which this is the one kept
    language: str | None
    verdict: Verdict
    message: str = ""
    team_message: str = ""  # why it is UNJUDGED, for its author: `message` adds a remedy for the teacher
    score: Fraction | None  # None when nothing could be judged
    max_score: Fraction
    tests: Sequence[TestResult] = ()
    groups: tuple[GroupResult, ...] = ()
    worker: str | None = None  # of a cluster
    toolchain: str | None = None
    submission_id: str | None = None  # in the results database, as `judge history` shows it
    assignment: str | None = None  # its name, in a report from the results database
    failed_test: int | None = None  # an index into `tests`
    submitted_at: datetime | None = None  # without a zone if a course site gave it and there is no deadline
    adjustment: Adjustment | None = None  # `score` already includes it
    pending: bool = False  # it has no score, but may get one when it is graded again

    @property
    def is_absent(self) -> bool:
        return not self.submission

    @property
    def time_s(self) -> float:
        return max((test.time_s for test in self.tests), default=0.0)

    @property
    def memory_kib(self) -> int:
        return max((test.memory_kib for test in self.tests), default=0)

    @property
    def failure(self) -> TestResult | None:
        """The test that gave the verdict."""
        return None if self.failed_test is None else self.tests[self.failed_test]


class Finding(Struct, frozen=True, kw_only=True):
    """Something wrong with a problem or a submission, with the input and output that show it."""

    kind: str
    message: str
    problem: str
    submission: str | None = None
    input: str = ""
    output: str = ""
    waiver: str | None = None  # set on a mere suspicion: what to list in problem.yaml to dismiss it


class Change(Struct, frozen=True):
    """A verdict or a score that a rejudge moved."""

    result: Result
    verdict_before: Verdict
    score_before: Fraction | None


class Margin(Struct, frozen=True, kw_only=True):
    """How far a time limit is from the accepted and the too slow submissions. Times exclude a language's factor."""

    problem: str
    time_limit: float
    slowest_accepted: float
    fastest_too_slow: float | None
    stopped: bool  # that one was stopped, so it would have taken longer still
    suggested_limit: float
    accepted_stopped: bool = False  # the slowest accepted one was stopped too


class Containment(Struct, frozen=True):
    mode: str
    enforced: tuple[str, ...]
    missing: tuple[str, ...]


class SetProblem(Struct, frozen=True):
    """A problem that a report covers, even if nobody handed it in."""

    name: str
    max_score: Fraction
    number: int  # its id in the record
    assignment: str = ""


class SameSource(Struct, frozen=True):
    """Students whose sources for one problem differ only in comments and spacing."""

    problem: str
    authors: tuple[tuple[str, str | None], ...]  # each with their id
    assignment: str = ""


class Report(Struct, frozen=True, kw_only=True):
    results: tuple[Result, ...]
    executed: int = 0
    reused: int = 0
    findings: tuple[Finding, ...] = ()
    changes: tuple[Change, ...] = ()
    margins: tuple[Margin, ...] = ()
    warnings: tuple[str, ...] = ()
    derived_limits: dict[str, float] = {}  # seconds, by problem
    sandbox: Containment | None = None
    title: str = ""  # the assignment's name
    due: datetime | None = None
    problems: tuple[SetProblem, ...] = ()
    assignments: tuple[str, ...] = ()  # those that get a total of their own, if it covers several
    same_sources: tuple[SameSource, ...] = ()
