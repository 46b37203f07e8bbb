"""A contest or an assignment, and who takes part. The results database stores these fields by name."""

from datetime import datetime, timedelta, tzinfo
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import Struct

WrittenRule = Literal["icpc", "ioi", "best", "last"]
# Graded files that no contest file gives a rule have `latest`: the latest hand-in counts, with its best or last file.
Rule = WrittenRule | Literal["latest"]
Audience = Literal["public", "teams", "private"]


class Medals(NamedTuple):
    """How many ranks get each."""

    gold: int = 0
    silver: int = 0
    bronze: int = 0


class Settings(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The times and the rules. Every time has an offset, and a deadline is the last moment that is on time."""

    id: str
    name: str
    short_name: str = ""  # the file's `name`, where its `formal_name` is the title
    rule: Rule = "icpc"
    start: datetime | None = None  # without one, it starts when it is first served
    starts_when_served: bool = False  # `start` is only that moment, so work from before it counts too
    duration: timedelta | None = None
    end_time: datetime | None = None  # stands for the duration until there is a start
    freeze: timedelta | None = None  # how long before the end the public scoreboard stops showing verdicts
    penalty_minutes: int = 20
    timezone: str | None = None  # an IANA name
    due: datetime | None = None
    grace: timedelta = timedelta()  # added to every deadline
    late_penalty: Fraction = Fraction()  # percent of the points earned, for each day begun
    scoreboard: Audience = "public"  # who sees other people's names and marks
    window: timedelta | None = None  # each team's own time, from when it presses Start
    max_submissions: int | None = None  # these two are for each team and problem
    submission_interval: timedelta | None = None
    practice_after_end: bool = False
    medals: Medals = Medals()

    @property
    def end(self) -> datetime | None:
        return self.start + self.duration if self.start and self.duration is not None else self.end_time

    @property
    def freeze_start(self) -> datetime | None:
        """With a window, that of a team that began at the start. Another's is later by as much as its window is."""
        if not (self.end and self.freeze):
            return None
        return (min(self.start + self.window, self.end) if self.start and self.window else self.end) - self.freeze

    @property
    def zone(self) -> tzinfo | None:
        """The zone in which a time without an offset is read, and in which late days are counted."""
        if self.timezone:
            from zoneinfo import ZoneInfo

            return ZoneInfo(self.timezone)
        written = self.due or self.end_time or (None if self.starts_when_served else self.start)
        return written.tzinfo if written else None


class Phase(Struct, frozen=True, kw_only=True):
    """When each stage of a contest began, or None if it has not yet. The Contest API calls this the state."""

    started: datetime | None = None
    frozen: datetime | None = None
    ended: datetime | None = None  # for every team, also those with extra time
    thawed: datetime | None = None
    finalized: datetime | None = None
    end_of_updates: datetime | None = None

    @property
    def is_running(self) -> bool:
        return bool(self.started and not self.ended)

    @property
    def is_frozen(self) -> bool:
        return bool(self.frozen and not self.thawed)


class ContestProblem(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A problem as one assignment has it. Another assignment may have another version of it."""

    id: str
    label: str = ""
    name: str = ""
    rgb: str | None = None  # as in #ff0000
    color: str | None = None  # as in red
    listed_time_s: float | None = None  # the contest's time limit, for a package that has none
    weight: int = 1  # under ICPC rules, how many problems it counts as. DOMjudge calls this its points
    number: int = 0  # its id in the record, which stays when it is edited or moved
    path: str = ""  # relative to the database; empty if that is not known
    version: str = ""  # a digest of its content; empty if that is not known
    max_score: Fraction = Fraction(100)
    unbounded: bool = False  # a score may be above `max_score`
    time_s: float | None = None  # these three are known once a server has prepared it
    test_count: int = 0
    attachments: tuple[str, ...] = ()  # their names


class ContestLanguage(Struct, frozen=True):
    id: str
    name: str
    extensions: tuple[str, ...]  # each with its dot


class Team(Struct, frozen=True, omit_defaults=True):
    """A person's place in one assignment. A contest's team is one person in the record."""

    id: str  # in the Contest API
    name: str
    label: str = ""
    organization: str | None = None
    groups: tuple[str, ...] = ()
    hidden: bool = False  # it may submit, but is on no scoreboard
    person: int = 0
    listed_in: str = ""  # a roster's path, ACCOUNTS or ADDED_BY_JURY. If it is empty, only work gives it a row
    extension: datetime | None = None  # its own deadline
    extension_name: str = ""  # what the file's `extensions` call it
    extra_time: timedelta = timedelta()  # as the file has it; the jury may have set another
    location: str = ""  # where it sits

    @property
    def is_on_roster(self) -> bool:
        return self.listed_in not in ("", ACCOUNTS, ADDED_BY_JURY)


ACCOUNTS, ADDED_BY_JURY, UNKNOWN_ROSTER = "(accounts)", "(jury)", "(roster)"


class Organization(Struct, frozen=True):
    id: str
    name: str


class TeamGroup(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    category: int = 0  # each category has a ranking of its own. DOMjudge calls this the sortorder
    hidden: bool = False  # its teams are on no scoreboard


class RosterFile(Struct, frozen=True, omit_defaults=True):
    """A roster, and how to read it."""

    path: str
    encoding: str | None = None
    columns: str | None = None


class Interpreter(Struct, frozen=True):
    """The Python that `--python` named."""

    path: str  # relative to the database, or the name of a command
    stamp: str  # of that very file on this machine


class ContestConfig(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An assignment as a command last read it from its file and its flags. Paths are relative to the database."""

    settings: Settings
    file: str = ""  # empty for work that was graded without one; may be PRACTICE or UNKNOWN_FILE
    written_id: str = ""  # these three are empty where the file leaves them to their defaults
    written_name: str = ""
    written_scoreboard: Audience | None = None
    needs_login: bool = False  # DOMjudge's `public: false`
    names_a_rule: bool = False  # if not, `settings.rule` depends on whether it is served or graded
    problems: tuple[ContestProblem, ...] = ()
    former_problems: tuple[ContestProblem, ...] = ()  # the file no longer lists them, so their work does not count
    allowed_languages: tuple[str, ...] = ()  # the language ids that may be handed in; empty means any
    extensions: dict[str, datetime] = {}  # by the names in the file
    extra_time: dict[str, timedelta] = {}  # likewise
    roster: RosterFile | None = None
    python: Interpreter | None = None
    first_served: datetime | None = None
    languages: tuple[ContestLanguage, ...] = ()  # those that the server offers
    organizations: tuple[Organization, ...] = ()
    groups: tuple[TeamGroup, ...] = ()


PRACTICE, UNKNOWN_FILE = "(practice)", "(unknown)"


class Account(Struct, frozen=True):
    """Whoever is looking. One that is neither a team's nor the jury's sees what the public sees."""

    username: str
    name: str = ""
    type: Literal["team", "judge", "admin", "analyst", "staff", "balloon"] | None = None
    team: str | None = None  # its id
    person: int = 0  # that team in the record

    @property
    def is_jury(self) -> bool:
        return self.type in ("admin", "judge")


PUBLIC = Account("")
JURY = Account("", type="admin")


class Login(NamedTuple):
    account: Account
    password: str
