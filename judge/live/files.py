"""Gathers what a contest's files say: its settings, its problems' packages and its people."""

import itertools
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.engine.cluster.address import Cluster
from judge.errors import UsageError, suggestion
from judge.importers.contest_file import ContestFile, read_contest_file
from judge.importers.contest_people import People, add_students, read_people
from judge.importers.roster import load_roster
from judge.model import journal
from judge.model.contest import Account, ContestProblem, Login, Settings, Team
from judge.model.package import Package
from judge.model.people import Student
from judge.storage.database import Database
from judge.storage.journal import JournalStore
from judge.storage.record import RecordStore
from judge.workflows.contest_problems import ProblemFiles, as_listed, contest_problems, find_problems
from judge.workflows.options import Options, load_problem

PRACTICE = Settings(id="practice", name="Practice", rule="best")


class Serving(Struct, frozen=True, kw_only=True):
    """Each field but the last is the argument or flag of the same name."""

    contest: str | Path | None = None  # None for the practice contest
    db: str | Path | None = None
    roster: str | Path | None = None
    roster_columns: str | None = None
    encoding: str | None = None
    cluster: Cluster | None = None
    private: tuple[str | Path, ...] = ()  # more paths that no submission may read


class ContestFiles:
    """With no `contest`, the practice contest: the problems that `judge list` shows, for one team."""

    def __init__(self, serving: Serving, options: Options, warn: Callable[[str], None]) -> None:
        path = Path(serving.contest) if serving.contest else None
        self._path, self._options = path, options
        self.file = read_contest_file(path, warn) if path else None
        self.db = Path(serving.db or (self.file and self.file.db) or ("results.db" if path else "practice.db"))
        self.roster = Path(serving.roster) if serving.roster else self.file and self.file.roster
        self.people = read_people(self.file.folder, warn) if self.file else People([], {})
        self.students: dict[str, Student] = {}
        if self.roster:
            students = load_roster(self.roster, serving.encoding, serving.roster_columns, warn).students
            self.students = add_students(self.people, list(students.values()), _earlier_students(self.db))
        elif serving.encoding or serving.roster_columns:
            raise UsageError("--encoding and --roster-columns describe the roster; name it with --roster")
        if not path and not self.roster:
            self.people.teams["team"] = Team("team", "Team")
            self.people.logins.append(Login(Account("team", "Team", "team", "team"), ""))
        if not any(account.is_jury for account, _ in self.people.logins):
            names = {account.username.casefold() for account, _ in self.people.logins}
            username = next(name for name in ("jury" + "_" * count for count in itertools.count()) if name not in names)
            self.people.logins.append(Login(Account(username, "Jury", "admin"), ""))
        self.settings = self._with_extensions_by_team(self.file) if self.file else PRACTICE

    def problems(self) -> list[ProblemFiles]:
        return contest_problems(self.file, self._load)

    def read_again(self, problem: ContestProblem) -> ProblemFiles:
        """One problem as it is now on disk, with what the list of problems now says about it."""
        for place, listed in find_problems(read_contest_file(self._path, lambda _: None) if self._path else None):
            if listed.id == problem.id:
                return as_listed(self._load(place), replace(listed, label=problem.label))
        raise UsageError(f"{self._path or 'problems'}: no longer has the problem {problem.id}")

    def _load(self, place: str) -> Package:
        return load_problem(place, self._options)

    def _with_extensions_by_team(self, file: ContestFile) -> Settings:
        if (file.settings.late_penalty or file.settings.extensions) and not file.settings.due:
            raise UsageError(f"{file.path}: `late_penalty` and `extensions` need a deadline; add `due`")
        names = {team.id: _names_of(team, self.students.get(team.id)) for team in self.people.teams.values()}
        for account, _ in self.people.logins:
            names.get(account.team or "", set()).add(account.username.casefold())
        extensions = {}
        for who, time in file.settings.extensions.items():
            teams = [who] if who in names else [team for team, own in names.items() if who.casefold() in own]
            if len(teams) != 1:
                hint = f"use one of {', '.join(teams)}" if teams else suggestion(who, names)
                raise UsageError(f"{file.path}: extensions: '{who}' names {len(teams) or 'no'} teams; {hint}")
            if file.settings.end and time > file.settings.end:
                raise UsageError(f"{file.path}: extensions: that of '{who}' is after the end; lengthen `duration`")
            extensions[teams[0]] = time
        return replace(file.settings, extensions=extensions)


def _earlier_students(db: Path) -> dict[str, Student]:
    """Whom each team's id stood for at earlier starts."""
    if not db.is_file():
        return {}
    with Database(db, writable=True) as database:
        people, changes = RecordStore(database).people(), JournalStore(database).changes()
        teams = [team for change in changes if isinstance(change, journal.FilesRead) for team in change.lineup.teams]
    return {team.id: student for team in teams if team.person in people and (student := people[team.person].student)}


def _names_of(team: Team, student: Student | None) -> set[str]:
    return set(map(str.casefold, (team.id, team.name, *((*student.ids, *student.logins) if student else ()))))
