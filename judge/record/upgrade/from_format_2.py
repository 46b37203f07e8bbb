"""Writes a record of format 2 in today's format, with the same ids for its submissions, judgings and people."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from judge.contest.files.values import open_file
from judge.errors import UsageError
from judge.model import record
from judge.model.contest import (
    ACCOUNTS,
    ADDED_BY_JURY,
    PRACTICE,
    UNKNOWN_FILE,
    UNKNOWN_ROSTER,
    ContestConfig,
    ContestLanguage,
    ContestProblem,
    Organization,
    Settings,
    Team,
    TeamGroup,
)
from judge.model.people import Identity
from judge.model.record import Cell, Edition, Judging, Row, Submission, now
from judge.record import schema
from judge.record.assignments import unfiled_config
from judge.record.database import Database, passwords_path
from judge.record.enrolment import with_ids
from judge.record.listed_problems import listed_ids
from judge.record.store import Assignment, Store
from judge.record.upgrade.format_2 import REPLACED_TABLES, Json, OldRecord, convert
from judge.record.upgrade.moved_marks import moved_marks
from judge.record.upgrade.sorting import OldAssignment, Sorter

_SAME_DECISIONS = ("Ignored", "Restored", "PasswordReset", "Rescheduled", "Thawed", "Finalized", "ClockPassed")


def to_current_format(database: Database) -> list[str]:
    for table in REPLACED_TABLES:
        database.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    with database.connection() as connection:
        schema.create(connection)
    store, old = Store(database), OldRecord(database)
    sorter = Sorter(old, database)
    _describe_people(store, old)
    written = {each: _Writer(store, old, sorter, each).write() for each in sorter.assignments}
    _copy_logins(database, old, [assignment.id for each, assignment in written.items() if each.journal])
    for person, problem, stray, *outcome in database.rows("SELECT * FROM old_unfinished"):
        cell = Cell(old.person(person), old.problem(problem), stray)
        for each in written.values():
            if cell in each.contest.cells:
                database.execute("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?, ?)", each.id, *cell, *outcome)
    notices = [*sorter.doubts, *moved_marks(old, written)]
    for table in REPLACED_TABLES:
        database.execute(f"DROP TABLE old_{table}")
    for table in ("runs", "programs"):  # they are keyed by the judge's version, so none could be used again
        database.execute(f"DELETE FROM {table}")
    return notices


def _describe_people(store: Store, old: OldRecord) -> None:
    """Adds each student's roster. A team's id was kept as one of its names, though it may be another's later."""
    rosters = {person: each.roster.path for each in old.readings if each.roster for person in each.people}
    unfiled = [each for each in old.readings if each.roster and not each.file]
    rosters = {
        cell.person: each.roster.path
        for each in unfiled
        for cell, _ in old.hand_ins
        if each.roster and cell.problem in each.problems
    } | rosters
    teams = {old.person(team["person"]): team["id"] for change in old.journal for team in _teams_in(change)}
    for person, into in old.duplicates.items():
        store.add_person(person, old.people[into], merged_into=into)
    for person, author in old.people.items():
        described = replace(author, roster=rosters.get(person, UNKNOWN_ROSTER) if author.student else "")
        if person in teams:
            names = tuple(
                each for each in author.identities if each != Identity(teams[person]) or each.name == author.name
            )
            described = replace(described, identities=names, team="" if author.student else teams[person])
        if described != author:
            old.people[person] = described
            store.add_person(person, described)


def _teams_in(change: Json) -> list[Json]:
    return [change["team"]] if change["type"] == "TeamAdded" else change.get("lineup", {}).get("teams", [])


def _copy_logins(database: Database, old: OldRecord, served: list[int]) -> None:
    """An account went by its username. The file of passwords did not name its database, so this one has no name."""
    if not served:
        return
    database.execute("UPDATE identity SET id = ''")
    made: dict[str, str] = {}
    with contextlib.suppress(UsageError, KeyError, TypeError):
        made = dict(open_file(passwords_path(database.path)).data["passwords"])
    owners = {
        team["id"]: old.person(team["person"])
        for change in old.journal
        for team in _teams_in(change)
        if team["id"] in made or change["type"] == "TeamAdded"
    }
    for username, person in owners.items():
        database.execute("INSERT INTO usernames VALUES (?, ?, ?)", username.casefold(), username, person)
    for account, hashed in database.rows("SELECT * FROM old_passwords"):
        for assignment in served:
            database.execute("INSERT INTO passwords VALUES (?, ?, ?)", account, assignment, hashed)
    for key, username, *rest in database.rows("SELECT * FROM old_sessions"):
        database.execute("INSERT INTO sessions VALUES (?, ?, ?, ?)", key, username.casefold(), *rest)


class _Writer:
    """Writes one assignment: what was served, in its order, and then what was graded."""

    def __init__(self, store: Store, old: OldRecord, sorter: Sorter, source: OldAssignment) -> None:
        self._store, self._old, self._sorter, self._source = store, old, sorter, source
        self._assignment: Assignment | None = None
        self._people: dict[str, int] = {}  # by team id, as the files last gave it
        self._names: dict[str, str] = {}  # likewise

    def write(self) -> Assignment:
        journal = self._source.journal
        if journal:  # it begins with an edition, also where a team was added before
            journal = sorted(journal, key=lambda change: change is not self._first_reading())
        for change in journal:
            time = datetime.fromisoformat(change["time"])
            for row in self._served_rows(change, time):
                self._add(row, time)
        if self._source.readings or self._source.problems or not journal:
            self._add(self._graded_edition())
        for row in self._graded_rows():
            self._add(row)
        assert self._assignment
        return self._assignment

    def _first_reading(self) -> Json:
        return next(each for each in self._source.journal if each["type"] == "FilesRead")

    def _add(self, row: Row, time: datetime | None = None) -> int:
        if not self._assignment:
            assert isinstance(row, Edition)
            self._assignment = self._store.new_assignment(row, time)
            return 0
        details = self._old.details(row.id) if isinstance(row, Judging) else ""
        number = self._store.add(self._assignment.id, row, time, details)
        self._assignment.catch_up()
        return number

    def _served_rows(self, change: Json, time: datetime) -> Iterator[Row]:
        kind, by = change["type"], change.get("by", "")
        if kind == "FilesRead":
            yield self._served_edition(change["lineup"], time)
            return
        assert self._assignment
        contest = self._assignment.contest
        problems = {each.id: each.number for each in (*contest.config.former_problems, *contest.config.problems)}
        if kind in _SAME_DECISIONS:
            yield convert(change, getattr(record, kind))
        elif kind == "Submitted":
            entry, sent = change["entry"], datetime.fromisoformat(change["entry"]["time"])
            yield replace(
                self._old.submissions[entry["id"]],
                person=self._sender(entry["team"]),
                language=entry["language"],
                entry_point=entry.get("entry_point"),
                received_at=sent,
                submitted_at=sent,
            )
        elif kind == "Ruled":
            yield from self._ruling(contest.submissions[change["submission"]], change["ruling"], time, by)
        elif kind == "Clarified":
            sent_as = change["clarification"]
            yield record.Clarification(
                id=sent_as["id"],
                time=time,
                by=by,
                text=sent_as["text"],
                problem=problems.get(sent_as.get("problem"), 0),
                from_person=self._sender(sent_as["from_team"]) if sent_as.get("from_team") else 0,
                to_people=(self._sender(sent_as["to_team"]),) if sent_as.get("to_team") else (),
                reply_to=sent_as.get("reply_to"),
            )
        elif kind == "TeamAdded":
            team = self._team(change["team"], ADDED_BY_JURY)
            yield Edition(config=contest.config, teams=(team,))
            yield record.TeamAdded(team.name, change["username"], time=time, by=by)
        elif kind == "ProblemMended":
            yield record.ProblemMended(problems[change["problem"]], time=time, by=by)
        elif kind == "RejudgeApplied":
            yield record.RejudgeApplied(0, problems[change["problem"]], change["count"], time=time, by=by)

    def _sender(self, team: str) -> int:
        """A renumbered roster gave a team's id, and so its work, to another student. It goes back by its name."""
        assert self._assignment
        person, last = self._people[team], self._source.lineups[-1]["teams"]
        namesakes = [self._old.person(each["person"]) for each in last if each["name"] == self._names[team]]
        if self._old.people[person].student and len(namesakes) == 1 and namesakes[0] != person:
            person = namesakes[0]
        if person not in self._assignment.contest.teams:
            newcomer = Team(f"person-{person}", self._old.people[person].name, person=person)
            self._add(Edition(config=self._assignment.contest.config, teams=(newcomer,)))
        return person

    def _ruling(self, submission: Submission, ruling: Json, time: datetime, by: str) -> Iterator[Row]:
        """A verdict by hand was a judging. A later judging replaced it, which now takes a rejudge."""
        judging = next(each for each in self._old.judgings[submission.id] if each.id == ruling["id"])
        if reason := ruling.get("reason"):
            assert judging.score is not None
            yield record.VerdictByHand(submission.id, judging.verdict, judging.score, reason, time=time, by=by)
        elif submission.judging and submission.judging.by_hand:
            rejudge = self._add(record.RejudgeStarted(submission.problem, submission.id, time=time), time)
            yield replace(judging, rejudge=rejudge)
            yield record.RejudgeApplied(rejudge, submission.problem, 1, time=time)
        else:
            yield judging

    def _team(self, stored: Json, listed_in: str) -> Team:
        team = replace(convert(stored, Team), person=self._old.person(stored["person"]), listed_in=listed_in)
        self._people[team.id], self._names[team.id] = team.person, team.name
        return team

    def _served_edition(self, lineup: Json, time: datetime) -> Edition:
        earlier = self._assignment.contest if self._assignment else None
        extensions = convert(lineup["settings"]["extensions"], dict[str, datetime])
        teams = (
            {
                each.person: replace(each, listed_in="")
                for each in earlier.teams.values()
                if each.listed_in != ADDED_BY_JURY
            }
            if earlier
            else {}
        )
        for stored in lineup["teams"]:
            student = self._old.people[self._old.person(stored["person"])].student
            team = self._team(stored, UNKNOWN_ROSTER if student else ACCOUNTS)
            name = team.id if team.id in extensions else ""
            teams[team.person] = replace(team, extension=extensions.get(name), extension_name=name)
        problems = tuple(map(self._served_problem, lineup["problems"]))
        former = (*earlier.config.former_problems, *earlier.config.problems) if earlier else ()
        settings, file = convert(lineup["settings"], Settings), self._source.on_disk
        has_roster = any(each.is_on_roster for each in teams.values())
        if settings.due or (has_roster and settings.rule in ("best", "last")):
            settings = replace(settings, scoreboard="private")
        is_practice = (settings.id, settings.name) == ("practice", "Practice") and not file
        config = ContestConfig(
            settings=settings,
            file=self._store.database.relative(file.path) if file else PRACTICE if is_practice else UNKNOWN_FILE,
            written_id=file.written_id if file else settings.id if self._source.fits_several else "",
            written_name=file.written_name if file else settings.name,
            names_a_rule=file.names_a_rule if file else settings.rule != "icpc",
            problems=problems,
            former_problems=_without(former, problems),
            extensions=extensions,
            first_served=earlier.config.first_served if earlier else time,
            languages=convert(lineup["languages"], tuple[ContestLanguage, ...]),
            organizations=convert(lineup["organizations"], tuple[Organization, ...]),
            groups=convert(lineup["groups"], tuple[TeamGroup, ...]),
        )
        changed = (each for each in teams.values() if not earlier or each != earlier.teams.get(each.person))
        return Edition(config=config, teams=tuple(changed))

    def _served_problem(self, stored: Json) -> ContestProblem:
        shown = {key: stored[key] for key in ("id", "label", "name", "rgb", "color", "time_s", "test_count")}
        return replace(self._old.versions[stored["version"]], **shown)

    def _graded_edition(self) -> Edition:
        old, source = self._old, self._source
        served = self._assignment.contest if self._assignment else None
        config, teams = served.config if served else unfiled_config(()), dict(served.teams) if served else {}
        reading = source.readings[-1] if source.readings else None
        listed = reading.problems if reading and reading.file else source.problems
        added = [self._graded_version(each) for each in listed if not served or each not in served.problems]
        if served:  # a problem may have been added to the file after it was served
            in_file = listed_ids(source.on_disk) if source.on_disk else ()
            added = [each for each in added if each.id in in_file]
        config = replace(config, problems=(*config.problems, *added))
        every = (*config.former_problems, *map(self._graded_version, source.problems))
        roster = next((each.roster for each in reversed(source.readings) if each.roster), None)
        config = replace(config, former_problems=_without(every, config.problems), roster=roster)
        if reading and reading.settings:
            config = self._with_file(config, reading.settings)
        people = [each.person for each in source.graded]
        on_roster = {cell.person for cell, each in old.hand_ins if not each.submissions and self._is_own(cell)}
        if reading and reading.roster:
            on_roster |= {person for person in reading.people if old.people[person].student}
        for person in dict.fromkeys([*people, *sorted(on_roster)]):
            team, author = teams.get(person) or Team("", "", person=person), old.people[person]
            listed_in = (author.roster or UNKNOWN_ROSTER) if person in on_roster else ""
            teams[person] = replace(team, listed_in=team.listed_in or listed_in)
        for person, name in reading.extended.items() if reading and config.extensions == reading.extensions else ():
            if person in teams:
                teams[person] = replace(teams[person], extension=config.extensions[name], extension_name=name)
        teams = with_ids(config, teams, old.people)
        changed = (each for each in teams.values() if not served or each != served.teams.get(each.person))
        return Edition(config=config, teams=tuple(changed))

    def _with_file(self, config: ContestConfig, graded: Settings) -> ContestConfig:
        """Where it was served too, the settings are those of the two that its file still has."""
        source, reading = self._source, self._source.readings[-1]
        config = replace(
            config,
            file=reading.file if source.keeps_file else "",
            names_a_rule=config.names_a_rule or reading.names_a_rule,
            allowed_languages=reading.languages,
        )
        if not source.on_disk and graded.name != graded.id:
            config = replace(config, written_name=graded.name)
        due = source.on_disk and source.on_disk.settings.due
        is_newer = due and graded.due and due.replace(second=0, microsecond=0) == graded.due.replace(second=0)
        if source.journal and not (is_newer and reading.names_a_rule and graded.due != config.settings.due):
            return config
        settings = replace(graded, scoreboard="private" if graded.due else config.settings.scoreboard)
        return replace(config, settings=settings, extensions=reading.extensions)

    def _graded_version(self, problem: int) -> ContestProblem:
        """The one that this assignment's work was last judged on, which another's may have replaced since."""
        own = (each for sent in self._source.graded if sent.problem == problem for each in self._old.judgings[sent.id])
        last = max((each for each in own if each.version), key=lambda each: each.id, default=None)
        versions = [each for each in self._old.versions.values() if each.number == problem]
        return next((each for each in reversed(versions) if last and each.version == last.version), versions[-1])

    def _is_own(self, cell: Cell) -> bool:
        if any(
            each.file and cell.person in each.people and cell.problem in each.problems for each in self._source.readings
        ):
            return True
        return self._sorter.assignment_of(cell) is self._source

    def _marks(self) -> list[record.MarkByHand]:
        """A mark by hand goes with the last submission before it, or else the first after it."""
        owners: dict[Cell, list[tuple[int, OldAssignment]]] = defaultdict(list)
        for each in self._sorter.assignments if self._old.marks else ():
            sent = (self._old.submissions[own["entry"]["id"]] for own in each.journal if own["type"] == "Submitted")
            for submission in (*each.graded, *sent):
                owners[submission.cell].append((submission.id, each))

        def owner(mark: record.MarkByHand) -> OldAssignment | None:
            cell = Cell(mark.person, mark.problem)
            own = sorted(owners[cell], key=lambda pair: pair[0])
            before = [each for number, each in own if number <= mark.last_submission]
            others = [each for each in reversed(self._sorter.assignments) if each.has_problem(mark.problem)]
            return next(
                filter(None, [*before[-1:], *(each for _, each in own), self._sorter.assignment_of(cell), *others])
            )

        found, last = [], dict[Cell, OldAssignment | None]()
        for mark in self._old.marks:
            cell = Cell(mark.person, mark.problem)
            last[cell] = last[cell] if mark.score is None and cell in last else owner(mark)
            if last[cell] is self._source:
                found.append(mark)
        return found

    def _graded_rows(self) -> Iterator[Row]:
        old, graded = self._old, {each.id: each for each in self._source.graded}
        for number in sorted(graded):
            yield graded[number]
            yield from old.judgings[number]
            if number in old.withdrawals:
                yield record.Withdrawn(number, time=old.withdrawals[number])
        new_ids: dict[int | None, int] = {}
        for _, hand_in in old.hand_ins:
            if own := tuple(each for each in hand_in.submissions if each in graded):
                unkept = max(old.from_format_1.get(each, 1) for each in own) - 1 if len(own) == 1 else 0
                row = replace(hand_in, id=0, submissions=own, precedence=new_ids.get(hand_in.precedence), unkept=unkept)
                new_ids[hand_in.id] = self._add(row)
        yield from self._corrections()
        if marks := self._marks():
            assert self._assignment
            contest = self._assignment.contest
            newcomers = {
                each.person: Team("", "", person=each.person) for each in marks if each.person not in contest.teams
            }
            if newcomers:
                teams = with_ids(contest.config, contest.teams | newcomers, old.people)
                yield Edition(config=contest.config, teams=tuple(teams[person] for person in newcomers))
            yield from marks

    def _corrections(self) -> Iterator[record.Corrects]:
        """Format 1 kept a corrected file in place of the download's. The download is the PATH with most authors."""
        earliest = [each for each in self._source.graded if each.id in self._old.from_format_1]
        found = {(each.cell, each.path) for each in self._source.graded}
        for problem in self._source.problems:
            paths = Counter(each.path for each in earliest if each.problem == problem)
            for each in earliest:
                if each.problem == problem and (each.cell, download := max(paths, key=paths.__getitem__)) not in found:
                    yield record.Corrects(each.id, download, time=now())


def _without(problems: tuple[ContestProblem, ...], listed: tuple[ContestProblem, ...]) -> tuple[ContestProblem, ...]:
    numbers = {each.number for each in listed}
    return tuple({each.number: each for each in problems if each.number not in numbers}.values())
