"""A contest or an assignment, and who takes part. The results database stores these fields by name."""

from datetime import datetime, timedelta
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

Rule = Literal["icpc", "ioi", "best", "last"]


class Settings(Struct, frozen=True, kw_only=True):
    """Every time has a zone."""

    id: str
    name: str
    rule: Rule = "icpc"
    start: datetime | None = None  # None only in a file: the contest then starts when it is first served
    duration: timedelta | None = None  # None if it has no end
    freeze: timedelta | None = None  # how long before the end the public scoreboard stops showing verdicts
    penalty_minutes: int = 20
    due: datetime | None = None
    late_penalty: Fraction = Fraction()  # percent of the points earned, for each day begun
    extensions: dict[str, datetime] = {}  # a later `due`, by name; in a contest that is served, by team id

    @property
    def end(self) -> datetime | None:
        return self.start + self.duration if self.start and self.duration is not None else None

    @property
    def freeze_start(self) -> datetime | None:
        return self.end - self.freeze if self.end and self.freeze else None


class Phase(Struct, frozen=True, kw_only=True):
    """When each thing happened, or None if it has not yet. The Contest API calls this the state."""

    started: datetime | None = None
    frozen: datetime | None = None
    ended: datetime | None = None
    thawed: datetime | None = None
    finalized: datetime | None = None
    end_of_updates: datetime | None = None

    @property
    def is_running(self) -> bool:
        return bool(self.started and not self.ended)

    @property
    def is_frozen(self) -> bool:
        return bool(self.frozen and not self.thawed)


class ContestProblem(Struct, frozen=True, kw_only=True):
    id: str
    label: str
    name: str
    rgb: str | None = None  # as in #ff0000
    color: str | None = None  # as in red
    time_s: float | None = None
    test_count: int = 0
    max_score: Fraction = Fraction(100)
    number: int = 0  # the problem's id in the record
    version: int = 0  # the id of its current version there


class ContestLanguage(Struct, frozen=True):
    id: str
    name: str
    extensions: tuple[str, ...]  # each with its dot


class Team(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    label: str = ""
    organization: str | None = None
    groups: tuple[str, ...] = ()
    hidden: bool = False  # it may submit, but is on no scoreboard
    person: int = 0  # its id in the record


class Affiliation(Struct, frozen=True):
    """An organization, or a group of teams."""

    id: str
    name: str


class Lineup(Struct, frozen=True, kw_only=True):
    """What a contest's files say, apart from the accounts."""

    settings: Settings
    problems: tuple[ContestProblem, ...] = ()
    languages: tuple[ContestLanguage, ...] = ()
    teams: tuple[Team, ...] = ()
    organizations: tuple[Affiliation, ...] = ()
    groups: tuple[Affiliation, ...] = ()


class Account(Struct, frozen=True):
    """Whoever is looking. One that is neither a team's nor the jury's sees what the public sees."""

    username: str
    name: str = ""
    type: Literal["team", "judge", "admin", "analyst", "staff"] | None = None
    team: str | None = None

    @property
    def is_jury(self) -> bool:
        return self.type in ("admin", "judge")


PUBLIC = Account("")
JURY = Account("", type="admin")


class Login(NamedTuple):
    account: Account
    password: str
