"""Finds the people behind a contest's accounts and its roster, and gives each student a team and a username."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.contest.files.accounts import ContestPeople
from judge.contest.files.values import as_id
from judge.contest.state import Contest
from judge.downloads.authors import with_unique_names
from judge.errors import UsageError
from judge.model.contest import ACCOUNTS, ADDED_BY_JURY, Account, Login, Team
from judge.model.people import Author, Identity, Student
from judge.record.enrolment import free_name
from judge.record.logins import LoginStore
from judge.record.people import identify
from judge.record.store import Assignment, Store


class Enrolled(NamedTuple):
    teams: list[Team]  # each with its person
    logins: list[Login]  # likewise; the password is empty where the files give none


def enrol(
    store: Store,
    assignment: Assignment | None,
    in_files: ContestPeople,
    students: Sequence[Student],
    roster: str,
    warn: Callable[[str], None],
) -> Enrolled:
    """`roster` is the path of the one that lists the `students`."""
    listed = with_unique_names([Author(each.name, each.id, student=each, roster=roster) for each in students])
    contest, teams, known = assignment.contest if assignment else None, list(in_files.teams.values()), store.people()
    earlier = _earlier_teams(store, contest, teams) if contest else {}
    with_account = _students_in_files(in_files, listed, {key: known[each.person] for key, each in earlier.items()})
    students_with_account = set(with_account.values())
    others = [each for each in listed if each not in students_with_account]
    authors = [_as_author(team, with_account.get(team.id)) for team in teams]
    kept = earlier.keys() - with_account.keys()
    settled = {position: earlier[team.id].person for position, team in enumerate(teams) if team.id in kept}
    people = identify(store, [*authors, *others], warn, settled)
    teams = [replace(team, person=person, listed_in=ACCOUNTS) for team, person in zip(teams, people, strict=False)]
    if assignment:
        assignment.catch_up()  # two of its people may have turned out to be one
        for team in teams:
            if old := earlier.get(team.id):
                _check_change(assignment.contest, old, known[old.person], team, with_account.get(team.id), warn)
    by_id = {team.id: team for team in teams}
    logins = [Login(_of_team(account, by_id.get(account.team or "")), word) for account, word in in_files.logins]
    own = {person: each.student for person, each in zip(people[len(authors) :], others, strict=True) if each.student}
    for person, username in _usernames(store, in_files, own).items():
        teams.append(Team(username, own[person].name, person=person, listed_in=roster))
        logins.append(Login(Account(username, own[person].name, "team", username, person), ""))
    enrolled = {team.person for team in teams}
    for team in contest.teams.values() if contest else ():
        if team.person not in enrolled and team.listed_in == ADDED_BY_JURY:
            teams.append(team)
        elif team.person not in enrolled:
            teams.append(replace(team, listed_in=""))
    return Enrolled(teams, logins)


def _of_team(account: Account, team: Team | None) -> Account:
    """One without a name has its team's, for the slips."""
    return replace(account, name=account.name or team.name, person=team.person) if team else account


def _as_author(team: Team, student: Author | None) -> Author:
    if student:
        return replace(student, identities=(Identity(team.name),))
    return Author(team.name, team.id, (Identity(team.name),), team=team.id)


def _students_in_files(
    in_files: ContestPeople, students: Sequence[Author], earlier: Mapping[str, Author]
) -> dict[str, Author]:
    """Those who have an account, by its team's id: under their login or their id, or under a name that was theirs.

    `earlier` gives who each team was at earlier starts.
    """
    counts = Counter(each.name.casefold() for each in students)
    by_name = {each.name.casefold(): each for each in students if counts[each.name.casefold()] == 1}
    found = {
        key: by_name[name]
        for key, author in earlier.items()
        if author.student and (name := in_files.teams[key].name.casefold()) == author.name.casefold()
        if name in by_name
    }
    taken = set(found.values())
    accounts = (account for account, _ in in_files.logins if account.team not in found)
    teams = {account.username.casefold(): account.team for account in accounts if account.team}
    for author in (each for each in students if each not in taken):
        assert author.student
        names = map(str.casefold, [*author.student.logins, *_own_names(author.student)])
        if team := next((teams.pop(name) for name in names if name in teams), None):
            found[team] = author
    return found


def _earlier_teams(store: Store, contest: Contest, teams: Sequence[Team]) -> dict[str, Team]:
    """Who each team of the files was at earlier starts, by its id: the one with its name, or else with its id."""
    people = store.people()
    earlier = [each for each in contest.teams.values() if each.listed_in == ACCOUNTS or people[each.person].team]
    earlier_names, names = (Counter(each.name for each in own) for own in (earlier, teams))
    by_name = {each.name: each for each in earlier if earlier_names[each.name] == 1 == names[each.name]}
    by_id = {each.id: each for each in earlier if each.name not in by_name}
    found = {}
    for team in teams:
        if not (old := by_name.get(team.name) or by_id.get(team.id)):
            continue
        is_unused = not contest.submissions_of(old.person)
        if old.name != team.name and is_unused and len(store.assignments_of(old.person)) > 1:
            continue  # the accounts were copied from another contest, whose team keeps its name
        found[team.id] = old
    return found


def _check_change(
    contest: Contest, old: Team, was: Author, team: Team, student: Author | None, warn: Callable[[str], None]
) -> None:
    """Tells of a team that the files have changed. Nobody can tell who holds the password of a renumbered account."""
    count = len(contest.submissions_of(team.person))
    if contest.person(old.person) != team.person:
        if was.student and student and contest.submissions and team.name.casefold() != student.name.casefold():
            raise UsageError(
                f"the account {team.id} was {was.name}'s, and the roster now gives that name or number to "
                f"{student.name}; in the accounts file, give it the `name` of the one who has its password"
            )
    elif count and (old.id, old.name) != (team.id, team.name):
        remedy = "; if it is another team, give it another team_id" if old.id == team.id else ""
        change = f"{old.name} ({old.id}) is now {team.name} ({team.id})"
        warn(f"the team {change}, and keeps its {text.count(count, 'submission')}{remedy}")


def _usernames(store: Store, in_files: ContestPeople, students: Mapping[int, Student]) -> dict[int, str]:
    """By person. A username has a password and is printed on a slip, so it never passes to another student.

    A student keeps theirs, unless the roster gives them a new login.
    """
    in_use = {
        "jury",
        *(account.username.casefold() for account, _ in in_files.logins),
        *map(str.casefold, in_files.teams),
    }
    known = LoginStore(store).usernames()
    had = {person: username for _, username, person in known if username.casefold() not in in_use}
    owners = {username.casefold(): person for _, username, person in known}
    taken, found = in_use | owners.keys(), {}
    # Sorted, so that two students who want one username get the same ones however the roster is ordered.
    for person, student in sorted(students.items(), key=lambda each: (each[1].id or "", each[1].name)):
        names = [*_own_names(student), text.fold(student.name).replace(", ", ".").replace(" ", ".")]
        wanted, earlier = next(filter(None, map(as_id, names)), "student"), had.get(person, "")
        is_own = owners.get(earlier.casefold()) == person
        if is_own and (not student.logins or re.fullmatch(rf"(?i){re.escape(wanted)}(-\d+)?", earlier)):
            found[person] = earlier
        elif owners.get(wanted.casefold()) == person and wanted.casefold() not in in_use:
            found[person] = wanted
        else:
            found[person] = free_name(wanted, taken)
        taken.add(found[person].casefold())
    return found


def _own_names(student: Student) -> list[str]:
    return [*(login.partition("@")[0] for login in student.logins), *student.lasting_ids]
