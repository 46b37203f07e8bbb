"""Reads who takes part in a contest: its accounts, teams, groups and organizations."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from judge.contest.files import values
from judge.contest.files.values import Fields
from judge.errors import suggestion
from judge.model.contest import Account, Affiliation, Login, Team

_TYPES = {"team": "team", "admin": "admin", "judge": "judge", "jury": "judge", "analyst": "analyst", "staff": "staff"}
_SERVICE_TYPES = ("balloon", "judgehost", "api_reader", "api_writer", "api_source_reader", "cds", "clarification_rw")


class ContestPeople(NamedTuple):
    logins: list[Login]  # the password is empty where the files give none
    teams: dict[str, Team]
    organizations: tuple[Affiliation, ...] = ()
    groups: tuple[Affiliation, ...] = ()


def read_people(folder: Path, warn: Callable[[str], None]) -> ContestPeople:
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
    if len({each.get("sortorder") or "0" for each in listed["groups"] if each.need("id") not in hidden_groups}) > 1:
        warn(
            f"{folder}: the groups' `sortorder` has no effect, so all share one ranking; a `hidden` group takes no rank"
        )
    teams = {each.need("id"): _team(each, hidden_groups) for each in listed["teams"]}
    logins = [_login(each, teams if listed["teams"] else None) for each in listed["accounts"]]
    for account, _ in logins:
        if account.team:
            teams.setdefault(account.team, Team(account.team, account.name or account.username))
    return ContestPeople(
        logins,
        teams,
        _affiliations(listed["organizations"], [team.organization for team in teams.values() if team.organization]),
        _affiliations(listed["groups"], [group for team in teams.values() for group in team.groups]),
    )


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
