"""Adds a contest's teams, problems and verdicts to the record that `grade` also keeps."""

from collections.abc import Collection, Iterable, Mapping

from msgspec.structs import replace

from judge.contest.rules import subtask_scores
from judge.importers.people import recognise
from judge.live.ledger import now
from judge.live.problems import ServedProblem
from judge.model import journal
from judge.model.contest import Team
from judge.model.live import Ruling
from judge.model.people import Author, Identity, Student
from judge.model.record import Record
from judge.model.results import Result
from judge.storage.record import RecordStore


def record_teams(
    store: RecordStore, teams: Iterable[Team], earlier: Mapping[str, int], students: Mapping[str, Student]
) -> tuple[Team, ...]:
    """Gives each team its id in the record. `earlier` has those that were given before."""
    known, recorded = store.people(), []
    for team in teams:
        author, person = _as_author(team, students.get(team.id)), earlier.get(team.id)
        if person in known:  # `grade` may have learnt other names for them
            author = replace(author, identities=tuple(dict.fromkeys(known[person].identities + author.identities)))
        if person is None or known.get(person) != author:
            person = store.add_person(person, author)
        recorded.append(replace(team, person=person))
    return tuple(recorded)


def graded_earlier(
    record: Record, file: str, teams: Collection[Team], students: Mapping[str, Student]
) -> tuple[dict[str, int], dict[str, int]]:
    """The ids of the problems, and of the teams, that `grade` recorded under this same file."""
    readings, versions = [each for each in record.assignments if each.file == file], record.latest_versions()
    people = {person: record.people[person] for each in readings for person in each.people}
    matches = recognise([_as_author(team, students.get(team.id)) for team in teams], people, lambda _: None)
    return (
        {versions[problem].name: problem for each in readings for problem in each.problems},
        {team.id: match.people[0] for team, match in zip(teams, matches, strict=True) if len(match.people) == 1},
    )


def _as_author(team: Team, student: Student | None) -> Author:
    """With the names by which `grade` may find the team's files."""
    return Author(team.name, (student and student.id) or team.id, (Identity(team.id), Identity(team.name)), student)


def record_problem(store: RecordStore, served: ServedProblem, number: int | None) -> ServedProblem:
    """Adds a version if the problem is new or has changed. `number` is its id in the record, if it has one."""
    path = store.database.relative(served.package.path)
    version = {each.problem: each for each in store.problems().values()}.get(number or 0)
    if not version or (version.path, version.content) != (path, served.content):
        version = store.add_problem(number, served.listed.id, path, served.content, served.listed.max_score)
    return served._replace(listed=replace(served.listed, number=version.problem, version=version.id))


def ruling_of(served: ServedProblem, result: Result, judging: int = 0, reason: str = "") -> Ruling:
    return Ruling(
        id=judging,
        time=now(),
        verdict=result.verdict,
        score=result.score,
        subtasks=subtask_scores(served.problem.scoring, result),
        time_s=result.time_s if result.tests else None,
        version=served.listed.version,
        reason=reason,
    )


def record_result(
    store: RecordStore, served: ServedProblem, submission: int, result: Result, reason: str = ""
) -> journal.Ruled:
    judging = store.add_judging(submission, served.listed.version, result, retryable=result.score is None)
    assert judging
    ruling = ruling_of(served, result, judging.id, reason)
    return journal.Ruled(submission, ruling, time=ruling.time)
