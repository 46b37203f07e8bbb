"""Who takes part in an assignment: each person's team, its id, its extension and its extra time."""

import itertools
from collections.abc import Callable, Container, Iterable, Mapping
from datetime import timedelta

from msgspec.structs import replace

from judge.contest.files.values import as_id
from judge.errors import UsageError, suggestion
from judge.model.contest import ACCOUNTS, ADDED_BY_JURY, ContestConfig, Team
from judge.model.people import Author
from judge.model.record import Edition
from judge.record.assignments import described
from judge.record.people import choices, people_called
from judge.record.store import Assignment, Store


def add_edition(
    store: Store,
    assignment: Assignment | None,
    config: ContestConfig,
    teams: Iterable[Team],
    warn: Callable[[str], None],
    knows_everyone: bool = False,
) -> Assignment:
    """Stores the assignment with these teams new or changed, unless it is all as it was. With None, it adds one.

    A team with no id gets one. With `knows_everyone`, an extension or extra time must name one of the teams.
    """
    if assignment:
        assignment.catch_up()
    earlier = assignment.contest.teams if assignment else {}
    people, given = store.people(), {team.person: team for team in teams}
    everyone = with_ids(config, given | {key: team for key, team in earlier.items() if key not in given}, people)
    if not (assignment and assignment.contest.is_final):
        everyone = _with_extensions(config, everyone, earlier, people, warn, knows_everyone)
        everyone = _with_extra_time(config, everyone, people, warn, knows_everyone)
    edition = Edition(config=config, teams=tuple(team for key, team in everyone.items() if team != earlier.get(key)))
    if not assignment:
        return store.new_assignment(edition)
    if edition.teams or config != assignment.contest.config:
        assignment.add(edition)
        assignment.catch_up()
    return assignment


def with_ids(config: ContestConfig, teams: Mapping[int, Team], people: Mapping[int, Author]) -> dict[int, Team]:
    """Each with its person's name, unless the accounts give it one, and an id of its own. The first have first choice.

    Once it is served, ids stay as they are. Until then, an id is the student's, or else their name.
    """
    taken: set[str] = set()
    found = {}
    for team in sorted(teams.values(), key=lambda team: not team.id):
        author = people[team.person]
        wanted = author.id or author.name
        if config.first_served:
            wanted = as_id(team.id or wanted) or "student"
        name = team.name if team.listed_in in (ACCOUNTS, ADDED_BY_JURY) else author.name
        found[team.person] = replace(team, id=free_name(wanted, taken), name=name)
        taken.add(found[team.person].id.casefold())
    return {person: team if found[person] == team else found[person] for person, team in teams.items()}


def free_name(wanted: str, taken: Container[str]) -> str:
    """`ann`, or else `ann-2` and so on. `taken` is in lower case."""
    names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in taken)


def _with_extensions(
    config: ContestConfig,
    teams: Mapping[int, Team],
    earlier: Mapping[int, Team],
    people: Mapping[int, Author],
    warn: Callable[[str], None],
    knows_everyone: bool,
) -> dict[int, Team]:
    own, settings = {person: people[person] for person in teams} if config.extensions else {}, config.settings
    had = {team.extension_name: person for person, team in earlier.items() if team.extension}
    names: dict[int, str] = {}
    for name, time in config.extensions.items():
        place = f"{described(config)}: extensions: '{name}'"
        person = _one_called(name, place, teams, own, names, warn, knows_everyone)
        if person and had.get(name, person) != person and name.casefold() != own[person].name.casefold():
            change = f"was {own[had[name]].name}, and is now {own[person].name}"
            raise UsageError(f"{place} {change}; write the name of the one that you mean")
        if settings.end and time.replace(second=0, microsecond=0) > settings.end:
            raise UsageError(f"{place} is after the end; lengthen `duration`")
        if settings.due and time < settings.due:
            warn(f"{place} is before `due`, so it has no effect")
        if person:
            names[person] = name
    return {
        person: replace(team, extension=config.extensions.get(name := names.get(person, "")), extension_name=name)
        if person in names or team.extension
        else team
        for person, team in teams.items()
    }


def _with_extra_time(
    config: ContestConfig,
    teams: Mapping[int, Team],
    people: Mapping[int, Author],
    warn: Callable[[str], None],
    knows_everyone: bool,
) -> dict[int, Team]:
    own, names = {person: people[person] for person in teams} if config.extra_time else {}, dict[int, str]()
    for name in config.extra_time:
        place = f"{described(config)}: extra_time: '{name}'"
        if person := _one_called(name, place, teams, own, names, warn, knows_everyone):
            names[person] = name
    return {
        person: replace(team, extra_time=config.extra_time[names[person]] if person in names else timedelta())
        if person in names or team.extra_time
        else team
        for person, team in teams.items()
    }


def _one_called(
    name: str,
    place: str,
    teams: Mapping[int, Team],
    people: Mapping[int, Author],
    named: Mapping[int, str],
    warn: Callable[[str], None],
    knows_everyone: bool,
) -> int | None:
    """The person whom a name at this `place` in the file stands for. `named` has those of the names before it."""
    found = _called(name, teams, people)
    if len(found) > 1:
        raise UsageError(f"{place} names {len(found)} students; use {choices(people, found)}")
    if found and found[0] in named:
        raise UsageError(f"{place} is the same student as '{named[found[0]]}'; keep one")
    if found:
        return found[0]
    hint = suggestion(name, {author.name for author in people.values()})
    if knows_everyone:
        raise UsageError(f"{place} is not on the roster or in the accounts; {hint}")
    warn(f"{place} has handed in nothing, or is misspelt; {hint}")
    return None


def _called(name: str, teams: Mapping[int, Team], people: Mapping[int, Author]) -> list[int]:
    """A team's id comes before any name. But on a renumbered roster, it may be another student's id too."""
    found = people_called(people, name)
    by_team = [person for person, team in teams.items() if team.id.casefold() == name.casefold()]
    by_id = [person for person in found if (student := people[person].student) and name in student.ids]
    return list(dict.fromkeys(by_team + by_id)) if by_team else found
