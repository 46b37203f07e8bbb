"""Reads who takes part in a contest: its accounts, teams, groups and organizations, and a roster."""

import itertools
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.errors import suggestion
from judge.importers import contest_values as values
from judge.importers.contest_values import Fields
from judge.model.contest import Account, Affiliation, Login, Team
from judge.model.people import Student
from judge.text import fold

_TYPES = {"team": "team", "admin": "admin", "judge": "judge", "jury": "judge", "analyst": "analyst", "staff": "staff"}
_SERVICE_TYPES = ("balloon", "judgehost", "api_reader", "api_writer", "api_source_reader", "cds", "clarification_rw")


class People(NamedTuple):
    logins: list[Login]  # the password is empty where the files give none
    teams: dict[str, Team]
    organizations: tuple[Affiliation, ...] = ()
    groups: tuple[Affiliation, ...] = ()


def read_people(folder: Path, warn: Callable[[str], None]) -> People:
    for path in folder.glob("*.tsv"):
        if path.stem.rstrip("2") in ("accounts", "teams", "groups") and not values.find_file(
            folder, path.stem.rstrip("2")
        ):
            warn(f"{path}: this older format is not read; write {path.stem.rstrip('2')}.yaml instead")
    listed = {stem: values.listed_in(folder, stem) for stem in ("groups", "organizations", "teams", "accounts")}
    for stem in ("groups", "organizations", "teams"):
        values.refuse_repeats("id", [(each.need("id", parse=values.parse_id), each) for each in listed[stem]])
    values.refuse_repeats("username", [(each.need("username", "id"), each) for each in listed["accounts"]])
    hidden_groups = {each.need("id") for each in listed["groups"] if each.get("hidden", kind=bool)}
    teams = {each.need("id"): _team(each, hidden_groups) for each in listed["teams"]}
    logins = [_login(each, teams if listed["teams"] else None) for each in listed["accounts"]]
    for account, _ in logins:
        if account.team:
            teams.setdefault(account.team, Team(account.team, account.name or account.username))
    return People(
        logins,
        teams,
        _affiliations(listed["organizations"], [team.organization for team in teams.values() if team.organization]),
        _affiliations(listed["groups"], [group for team in teams.values() for group in team.groups]),
    )


def add_students(people: People, students: Sequence[Student], earlier: Mapping[str, Student]) -> dict[str, Student]:
    """Gives each student a team and an account, unless the files have one for them. Returns the students by team.

    `earlier` is what that gave at earlier starts. A username has a password and submissions, so it never passes to
    another student when the roster changes.
    """
    in_files = {account.username.casefold(): account.team for account, _ in people.logins if account.team}
    taken = {"jury", *(account.username.casefold() for account, _ in people.logins), *map(str.casefold, people.teams)}
    had = _earlier_usernames(students, {team: each for team, each in earlier.items() if team.casefold() not in taken})
    taken.update(map(str.casefold, earlier))
    by_team = {}
    # Sorted, so that two students who want one username get the same ones however the roster is ordered.
    for student in sorted(students, key=lambda each: (each.id or "", each.name)):
        own = [*(login.partition("@")[0] for login in student.logins), *student.ids[student.id_is_temporary :]]
        names = [*own, fold(student.name).replace(", ", ".").replace(" ", ".")]
        team = next((in_files.pop(key) for key in map(str.casefold, [*student.logins, *own]) if key in in_files), None)
        if not team:
            wanted, team = next(filter(None, map(values.as_id, names)), "student"), had.pop(_identity(student), "")
            if not re.fullmatch(rf"(?i){re.escape(wanted)}(-\d+)?", team):  # new, or the roster gives a new username
                team = _free_name(wanted, taken)
            taken.add(team.casefold())
            people.teams[team] = Team(team, student.name)
            people.logins.append(Login(Account(team, student.name, "team", team), ""))
        by_team[team] = student
    return by_team


def _earlier_usernames(students: Sequence[Student], earlier: Mapping[str, Student]) -> dict[str, str]:
    """By each student's identity. One whose login or id was corrected is known by their name."""
    present, had = set(map(_identity, students)), {_identity(each): team for team, each in earlier.items()}
    by_name = {each.name: team for team, each in earlier.items() if _identity(each) not in present}
    for student in students:
        if _identity(student) not in had and student.name in by_name:
            had[_identity(student)] = by_name.pop(student.name)
    return had


def _identity(student: Student) -> str:
    return [*student.logins, *student.ids[student.id_is_temporary :], student.name][0].casefold()


def _free_name(wanted: str, taken: Collection[str]) -> str:
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)


def _team(fields: Fields, hidden_groups: set[str]) -> Team:
    groups = tuple(dict.fromkeys(fields.get("group_ids", kind=list[str]) or ()))
    return Team(
        id=fields.need("id"),
        name=fields.need("display_name", "name", "id"),
        label=fields.get("label") or "",
        organization=fields.get("organization_id"),
        groups=groups,
        hidden=bool(fields.get("hidden", kind=bool)) or not hidden_groups.isdisjoint(groups),
    )


def _login(fields: Fields, teams: Collection[str] | None) -> Login:
    """`teams` are those in the file of teams, if there is one."""
    username, kind = fields.need("username", "id"), fields.get("type") or "team"
    if ":" in username or not username.isprintable():
        fields.file.fail(fields.at, "a username cannot hold a colon or a control character")
    if kind not in (*_TYPES, *_SERVICE_TYPES):
        fields.file.fail((*fields.at, "type"), f"unknown type '{kind}'; {suggestion(kind, _TYPES)}")
    team = None
    if kind == "team":
        team = fields.get("team_id", parse=values.parse_id) or values.as_id(username)
        if not team or (teams is not None and team not in teams):
            fields.file.fail(
                fields.at, f"'{username}' needs a team_id that names a team; {suggestion(team, teams or ())}"
            )
    account = fields.file.convert(
        Account, {"username": username, "name": fields.get("name") or "", "type": _TYPES.get(kind), "team": team}
    )
    return Login(account, fields.file.convert(str, fields.values.get("password", ""), (*fields.at, "password")))


def _affiliations(listed: list[Fields], used: list[str]) -> tuple[Affiliation, ...]:
    """One that a team names, and no file describes, goes by its id."""
    names = {each.need("id"): each.need("formal_name", "name", "id") for each in listed}
    return tuple(Affiliation(key, names.get(key, key)) for key in dict.fromkeys([*names, *used]))
