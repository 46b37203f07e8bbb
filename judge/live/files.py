"""Gathers what a contest's files say: its settings, its problems' packages and its accounts."""

import itertools
import os
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.contest.files.accounts import ContestPeople, read_people
from judge.contest.files.contest_file import read_contest_file
from judge.engine.cluster.address import Cluster
from judge.errors import UsageError
from judge.model.contest import Account, ContestProblem, Login, RosterFile
from judge.model.package import Package
from judge.record.listed_problems import ProblemFiles, as_listed, contest_problems, find_problems, in_language
from judge.session.options import Options, load_problem


class Serving(Struct, frozen=True, kw_only=True):
    """Each field but the last is the argument or flag of the same name."""

    contests: tuple[str | Path, ...] = ()  # none for the practice contest
    db: str | Path | None = None
    roster: str | Path | None = None
    roster_columns: str | None = None
    encoding: str | None = None
    cluster: Cluster | None = None
    private: tuple[str | Path, ...] = ()  # more paths that no submission may read


class ContestFiles:
    """With no `path`, the practice contest: the problems that `judge list` shows."""

    def __init__(self, path: Path | None, serving: Serving, options: Options, warn: Callable[[str], None]) -> None:
        self._path, self._options = path, options
        self.file = file = read_contest_file(path, warn, len(serving.contests) > 1) if path else None
        self.db = Path(serving.db or (file and file.db) or ("results.db" if path else "practice.db"))
        roster = serving.roster or (file and file.roster)
        self.roster = RosterFile(str(roster), serving.encoding, serving.roster_columns) if roster else None
        if not roster and (serving.encoding or serving.roster_columns):
            raise UsageError("--encoding and --roster-columns describe the roster; name it with --roster")
        if file and (file.settings.late_penalty or file.extensions) and not file.settings.due:
            raise UsageError(f"{file.path}: `late_penalty` and `extensions` need a deadline; add `due`")
        self.people = read_people(file.folder, warn) if file else ContestPeople([], {})
        if not any(account.is_jury for account, _ in self.people.logins):
            names = {account.username.casefold() for account, _ in self.people.logins}
            username = next(name for name in ("jury" + "_" * count for count in itertools.count()) if name not in names)
            self.people.logins.append(Login(Account(username, "Jury", "admin"), ""))

    def problems(self) -> list[ProblemFiles]:
        return contest_problems(self.file, self._load)

    def read_again(self, problem: ContestProblem) -> ProblemFiles:
        """One problem as it is now on disk, with what the list of problems now says about it."""
        for place, listed in find_problems(read_contest_file(self._path, lambda _: None) if self._path else None):
            if listed.id == problem.id:
                package = in_language(self._load(place), self.file)
                return as_listed(package, replace(listed, label=problem.label, number=problem.number))
        raise UsageError(f"{self._path or 'problems'}: no longer has the problem {problem.id}")

    def _load(self, place: str) -> Package:
        return load_problem(place, self._options)


def read_contests(serving: Serving, options: Options, warn: Callable[[str], None]) -> list[ContestFiles]:
    """They share a database, and each has an id of its own."""
    found = [ContestFiles(Path(each), serving, options, warn) for each in serving.contests]
    files = [(each.file, each.db) for each in found if each.file]
    for (one, one_db), (other, other_db) in itertools.combinations(files, 2):
        if os.path.realpath(one.path) == os.path.realpath(other.path):
            raise UsageError(f"{other.path}: is named twice; name each contest once")
        if one.settings.id.casefold() == other.settings.id.casefold():
            raise UsageError(f"{one.path} and {other.path} both have the id {one.settings.id}; give one another `id`")
        if os.path.realpath(one_db) != os.path.realpath(other_db):
            raise UsageError(
                f"{one.path} uses {one_db}, but {other.path} uses {other_db}; one server has one database, "
                "so give both the same `db`, or name it with --db"
            )
    return found or [ContestFiles(None, serving, options, warn)]
