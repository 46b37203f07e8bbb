"""Gathers what a contest's files say: its settings, its problems' packages and its people."""

import itertools
import os
import string
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.importers.contest_file import ContestFile, ListedProblem, read_contest_file
from judge.importers.contest_people import People, add_students, read_people
from judge.importers.contest_values import as_id
from judge.importers.roster import read_roster
from judge.model.contest import Account, ContestProblem, Login, Settings, Team
from judge.model.package import Package
from judge.model.people import Student
from judge.problems import locate
from judge.workflows.options import Options, load_problem

PRACTICE = Settings(id="practice", name="Practice", rule="best")


class ProblemFiles(NamedTuple):
    listed: ContestProblem  # as far as it is known before the problem is prepared
    package: Package


class ContestFiles:
    """With no `path`, the practice contest: the problems that `judge list` shows, for one team."""

    def __init__(self, path: Path | None, roster: Path | None, options: Options, warn: Callable[[str], None]) -> None:
        self._path, self._options = path, options
        self.file = read_contest_file(path, warn) if path else None
        self.roster = roster or (self.file and self.file.roster)
        self.people = read_people(self.file.folder, warn) if self.file else People([], {})
        self.students = add_students(self.people, read_roster(self.roster, warn)) if self.roster else {}
        if not path and not self.roster:
            self.people.teams["team"] = Team("team", "Team")
            self.people.logins.append(Login(Account("team", "Team", "team", "team"), ""))
        if not any(account.is_jury for account, _ in self.people.logins):
            names = {account.username.casefold() for account, _ in self.people.logins}
            username = next(name for name in ("jury" + "_" * count for count in itertools.count()) if name not in names)
            self.people.logins.append(Login(Account(username, "Jury", "admin"), ""))
        self.settings = self._with_extensions_by_team(self.file) if self.file else PRACTICE

    def problems(self) -> list[ProblemFiles]:
        found = list(self._find(self.file))
        for count, (_, listed) in enumerate(found):
            if listed.id in [earlier.id for _, earlier in found[:count]]:
                raise UsageError(f"{self._path}: two of the problems are called {listed.id}; rename or remove one")
        free = (label for label in _labels() if label not in {listed.label for _, listed in found})
        return [self._load(place, replace(listed, label=listed.label or next(free))) for place, listed in found]

    def read_again(self, problem: ContestProblem) -> ProblemFiles:
        """One problem as it is now on disk, with what the list of problems now says about it."""
        for place, listed in self._find(read_contest_file(self._path, lambda _: None) if self._path else None):
            if listed.id == problem.id:
                return self._load(place, replace(listed, label=problem.label))
        raise UsageError(f"{self._path or 'problems'}: no longer has the problem {problem.id}")

    def _find(self, file: ContestFile | None) -> Iterator[tuple[str, ContestProblem]]:
        for each in file.problems if file else ():
            assert file
            name = ContestProblem(id=_id_of(each.id), label=each.label or "", name=each.name or "")
            yield _place_of(each, file.folder), replace(name, rgb=each.rgb, color=each.color, time_s=each.time_s)
        if not (file and file.problems):
            for place in _all_in(file) if file else map(str, locate.nameable().values()):
                yield place, ContestProblem(id=_id_of(place), label="", name="")

    def _load(self, place: str, listed: ContestProblem) -> ProblemFiles:
        """The list's time limit is only for a package that has none, as in BAPCtools."""
        package = replace(load_problem(place, self._options), name=listed.id)
        if listed.time_s and package.timing:
            package = replace(package, limits=replace(package.limits, time_s=listed.time_s), timing=None)
        return ProblemFiles(replace(listed, name=listed.name or package.title), package)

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


def _names_of(team: Team, student: Student | None) -> set[str]:
    return set(map(str.casefold, (team.id, team.name, *((*student.ids, *student.logins) if student else ()))))


def _id_of(place: str) -> str:
    name = os.path.basename(os.path.abspath(place))
    if not (found := as_id(name[:-4] if name.lower().endswith(".zip") else name)):
        raise UsageError(f"{place}: a problem's name is its id, which needs letters from A to Z or digits; rename it")
    return found


def _place_of(listed: ListedProblem, folder: Path) -> str:
    for top, name in itertools.product((folder, folder / "problems"), (listed.id, f"{listed.id}.zip")):
        if os.path.exists(top / name):
            return str(top / name)
    named = locate.nameable()
    if listed.id not in named:
        hint = suggestion(listed.id, {*named, *(path.name for path in folder.iterdir() if path.is_dir())})
        listed.fields.file.fail(listed.fields.at, f"no problem is called '{listed.id}'; {hint}")
    return str(named[listed.id])


def _all_in(file: ContestFile) -> list[str]:
    top = file.folder / "problems" if (file.folder / "problems").is_dir() else file.folder
    return locate.members(os.path.join(os.curdir, top))


def _labels() -> Iterator[str]:
    """A to Z, then AA, AB and so on."""
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=length))
