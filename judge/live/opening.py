"""Brings the database up to date with the contest's files at a start, and says where the two differ."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.contest.lateness import is_within_contest
from judge.contest.log import describe
from judge.contest.state import Contest
from judge.contest.to_judge import outdated_verdicts
from judge.contest.words import clock, is_assignment
from judge.downloads.roster import load_roster
from judge.errors import UsageError
from judge.live.files import ContestFiles
from judge.live.teams import enrol
from judge.model.contest import (
    ADDED_BY_JURY,
    PRACTICE,
    UNKNOWN_ROSTER,
    Account,
    ContestConfig,
    ContestLanguage,
    ContestProblem,
    Login,
    RosterFile,
    Settings,
    Team,
)
from judge.model.people import Student
from judge.model.record import Edition, now
from judge.record import assignments
from judge.record.enrolment import add_edition
from judge.record.store import Assignment, Store

_PRACTICE = ContestConfig(
    settings=Settings(id="practice", name="Practice", rule="best"), file=PRACTICE, names_a_rule=True
)


def stored_assignment(store: Store, files: ContestFiles, problems: Sequence[ContestProblem]) -> int | None:
    """The one that these files stand for, if it has been served or graded before."""

    def shares_a_problem(config: ContestConfig) -> bool:
        same = (assignments.same_problem(store.database, config, each, is_own_file=True) for each in problems)
        return not files.file or any(same)

    return assignments.stored_for_file(store, _as_read(store, files, None), shares_a_problem)


def remembered_roster(store: Store, config: ContestConfig | None) -> RosterFile | None:
    roster = config.roster if config else None
    return roster and replace(roster, path=str(store.database.absolute(roster.path)))


def read_students(roster: RosterFile, warn: Callable[[str], None]) -> list[Student]:
    return list(load_roster(Path(roster.path), roster.encoding, roster.columns, warn).students.values())


def record_files(
    store: Store,
    files: ContestFiles,
    students: Sequence[Student] | None,
    problems: Sequence[ContestProblem],
    languages: tuple[ContestLanguage, ...],
    allowed_languages: tuple[str, ...],
    python: str | Path | None,
    warn: Callable[[str], None],
) -> tuple[Assignment, list[Login]]:
    """Gives the assignment, and its accounts. With no `students`, they are those whom the roster last listed."""
    database, number = store.database, stored_assignment(store, files, problems)
    assignment = Assignment(store, number) if number else None
    contest = assignment.contest if assignment else None
    earlier = contest.config if contest else None
    config = _as_read(store, files, earlier)
    for notice in assignments.file_notices(store, earlier, config) if files.file else ():
        warn(notice)
    config = replace(
        assignments.with_problems(store, config, problems, [each.id for each in problems]),
        roster=assignments.stored_roster(database, files.roster) or config.roster,
        python=assignments.stored_python(database, python) if python else config.python,
        first_served=config.first_served or now(),
        languages=languages,
        allowed_languages=allowed_languages,
        organizations=files.people.organizations,
        groups=files.people.groups,
    )
    roster, in_files = config.roster.path if config.roster else "", files.people
    if students is None:
        students = _listed_earlier(store, contest)
    if not (files.file or students):
        team = Login(Account("team", "Team", "team", "team"), "")
        in_files = in_files._replace(logins=[team, *in_files.logins], teams={"team": Team("team", "Team")})
    teams, logins = enrol(store, assignment, in_files, students, roster or UNKNOWN_ROSTER, warn)
    if assignment and contest and contest.is_final:
        if missing := [each.id for each in config.former_problems if each.number in contest.problems]:
            raise UsageError(f"the results are final, so the problem {missing[0]} cannot be removed; put it back")
        _keep_serving_settings(assignment, config.settings)
        return assignment, [each for each in logins if each.account.person in (0, *contest.teams)]
    config = assignments.with_defaults(config, contest, "server")
    return add_edition(store, assignment, config, teams, warn, knows_everyone=True), logins


def _keep_serving_settings(assignment: Assignment, read: Settings) -> None:
    """These bear on no result, so they still follow the file once the results are final."""
    config = assignment.contest.config
    settings = replace(
        config.settings,
        id=read.id,
        practice_after_end=read.practice_after_end,
        submission_interval=read.submission_interval,
    )
    if settings != config.settings:
        assignment.add(Edition(config=replace(config, settings=settings)))


def _as_read(store: Store, files: ContestFiles, earlier: ContestConfig | None) -> ContestConfig:
    if not files.file:
        return earlier or _PRACTICE
    return replace(assignments.file_config(store.database, files.file, earlier), settings=files.file.settings)


def _listed_earlier(store: Store, contest: Contest | None) -> list[Student]:
    people = store.people()
    teams = (each for each in contest.teams.values() if each.listed_in) if contest else ()
    return [student for each in teams if (student := people[each.person].student)]


def notices(contest: Contest, reset: Sequence[str]) -> Iterator[str]:
    """`reset` are the usernames whose passwords the jury has set."""
    schedule, settings = contest.schedule, contest.settings
    if reset:
        yield f"the jury reset the password of {', '.join(reset)}; that wins over the files"
    if contest.is_final:
        yield "the results are final, so changes to the contest's files have no effect on them"
        return
    if schedule.rescheduled and settings != schedule.in_files:
        yield f"the jury {describe(contest, schedule.rescheduled)}; that wins over the files"
    elif settings.freeze != schedule.in_files.freeze and (frozen := settings.freeze_start):
        yield f"the end has moved, but the freeze still starts at {frozen.isoformat(timespec='seconds')}"
    if settings.freeze and settings.scoreboard == "private":
        yield "the freeze has no effect, since each team sees only its own marks; to show all, add `scoreboard: public`"
    if any(settings.medals) and is_assignment(settings):
        yield "`medals` has no effect on an assignment; for a contest, remove `due`, and add `scoreboard: public`"
    if added := [team.id for team in contest.teams.values() if team.listed_in == ADDED_BY_JURY]:
        yield f"the jury added {', '.join(added)}; that wins over the files"
    for person, extra in schedule.extra_by_jury.items():
        if extra != (team := contest.teams[person]).extra_time:
            yield f"the jury set the extra time of {team.id} to {clock(extra)}; that wins over the files"
    yield from outdated_verdicts(contest).values()
    sent = (each for each in contest.submissions.values() if each.problem and each.is_handed_in)
    if count := sum(
        each.problem not in contest.problems or not is_within_contest(contest.settings_of(each.person), each)
        for each in sent
    ):
        yield f"the contest's times or problems have changed, which leaves out {text.count(count, 'submission')}"
    if (ended := contest.phase(now()).ended) and not settings.practice_after_end:
        yield f"the contest ended at {ended.isoformat(timespec='seconds')}, so nobody can submit; the jury can move it"
    if not contest.participants():
        yield "the contest has no team yet; write accounts.yaml, name a roster, or let the jury add teams"
