"""Reads who takes part in a contest: its accounts, teams, groups and organizations."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.contest.files import values
from judge.contest.files.values import Fields
from judge.errors import suggestion
from judge.model.contest import Account, Login, Organization, Team, TeamGroup

_TYPES = {kind: kind for kind in ("team", "admin", "judge", "analyst", "staff", "balloon")} | {"jury": "judge"}
_SERVICE_TYPES = ("judgehost", "api_reader", "api_writer", "api_source_reader", "cds", "clarification_rw")
# The keys that are read, and then those of the Contest API and of DOMjudge that bear on no rank.
_KEYS = {
    "groups": "id|name|formal_name|hidden|sortorder"
    "|icpc_id|categoryid|types?|location|logo|color|css_class|allow_self_registration",
    "teams": "id|name|display_name|label|organization_id|group_ids|hidden|location|room"
    "|icpc_id|teamid|externalid|affiliation|nationality|members|public_description|photo|video|backup|key_log"
    "|tool_data|desktop|webcam|audio",
}


class ContestPeople(NamedTuple):
    logins: list[Login]  # the password is empty where the files give none
    teams: dict[str, Team]
    organizations: tuple[Organization, ...] = ()
    groups: tuple[TeamGroup, ...] = ()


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
    for stem, known in _KEYS.items():
        if not listed[stem] and (empty := values.find_file(folder, stem)):
            warn(f"{empty}: is empty, so it describes no {stem}")
        for doubt in values.unknown_keys(listed[stem], known):
            warn(f"{values.find_file(folder, stem)}: {doubt}")
    teams = {each.need("id"): _team(each, hidden_groups) for each in listed["teams"]}
    logins = [_login(each, teams if listed["teams"] else None) for each in listed["accounts"]]
    for account, _ in logins:
        if account.team:
            teams.setdefault(account.team, Team(account.team, account.name or account.username))
    categories = {each.need("id"): each.get("sortorder", parse=values.parse_count) or 0 for each in listed["groups"]}
    for doubt in _category_doubts(teams.values(), categories):
        warn(f"{folder}: {doubt}")
    organizations = _names(listed["organizations"], [team.organization for team in teams.values() if team.organization])
    groups = _names(listed["groups"], [group for team in teams.values() for group in team.groups])
    return ContestPeople(
        logins,
        teams,
        tuple(Organization(*each) for each in organizations.items()),
        tuple(TeamGroup(key, name, categories.get(key, 0), key in hidden_groups) for key, name in groups.items()),
    )


def _category_doubts(teams: Collection[Team], categories: dict[str, int]) -> Iterator[str]:
    """A slip here would give a guest a medal, or take one from everyone else."""
    if not any(categories.values()):
        return
    if unlisted := sorted({group for team in teams for group in team.groups} - categories.keys()):
        yield f"no file describes the group {text.first_few(unlisted)}, so it has `sortorder` 0; add it to groups.yaml"
    alone = [team.id for team in teams if not (team.groups or team.hidden)]
    if not any(team.groups for team in teams):
        yield "no team is in a group, so `sortorder` has no effect; give each team its `group_ids` in teams.yaml"
    elif alone and len(categories) > 1 and all(categories.values()):
        yield f"without `group_ids`, {text.first_few(alone)} would be ranked apart, ahead of every group"


def _team(fields: Fields, hidden_groups: set[str]) -> Team:
    groups = tuple(dict.fromkeys(fields.get("group_ids", kind=list[str]) or ()))
    return Team(
        id=fields.need("id"),
        name=fields.need("display_name", "name", "id"),
        label=fields.get("label") or "",
        organization=fields.get("organization_id"),
        groups=groups,
        hidden=bool(fields.get("hidden", kind=bool)) or not hidden_groups.isdisjoint(groups),
        location=_location(fields),
    )


def _location(fields: Fields) -> str:
    """DOMjudge writes a `description`. The Contest API's coordinates would tell a runner nothing."""
    if isinstance(written := fields.values.get("location"), dict):
        return Fields.of(fields.file, written, (*fields.at, "location")).get("description") or ""
    return fields.get("location", "room") or ""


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


def _names(listed: list[Fields], used: list[str]) -> dict[str, str]:
    """By id. One that a team names, and no file describes, goes by its id."""
    names = {each.need("id"): each.need("formal_name", "name", "id") for each in listed}
    return {key: names.get(key, key) for key in [*names, *used]}
