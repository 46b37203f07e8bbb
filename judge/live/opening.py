"""Brings the database up to date with the contest's files at a start, and says where the two differ."""

import fcntl
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

from msgspec.structs import replace

from judge import text
from judge.contest.log import describe
from judge.contest.state import Contest
from judge.errors import UsageError
from judge.live.files import ContestFiles
from judge.live.ledger import now
from judge.live.problems import ServedProblem
from judge.live.recording import graded_earlier, record_problem, record_teams
from judge.model import journal
from judge.model.contest import ContestLanguage, Lineup
from judge.storage.database import Database
from judge.storage.journal import JournalStore
from judge.storage.record import RecordStore


def lock_database(db: Path) -> TextIO:
    """Two servers on one database would judge each submission twice. The lock lasts until the file is closed."""
    try:
        file = open(f"{db}-lock", "a")  # noqa: SIM115
    except OSError:
        raise UsageError(f"{db}: cannot be opened; check that its folder exists and is writable") from None
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise UsageError(
            f"{db}: another `judge serve` is using it; stop that, or name another file with --db"
        ) from None
    return file


def earlier_lineups(database: Database, db: Path, contest_id: str) -> list[Lineup]:
    """What the files said at each earlier start. A database holds one contest."""
    changes = JournalStore(database).changes()
    lineups = [change.lineup for change in changes if isinstance(change, journal.FilesRead)]
    if lineups and (held := lineups[0].settings.id) != contest_id:
        raise UsageError(
            f"{db}: holds the contest '{held}', not '{contest_id}'; name another file with --db, "
            f"or if they are the same contest, put `id: {held}` in contest.yaml"
        )
    return lineups


def record_files(
    database: Database,
    files: ContestFiles,
    earlier: Sequence[Lineup],
    problems: Sequence[ServedProblem],
    languages: tuple[ContestLanguage, ...],
) -> dict[str, ServedProblem]:
    """Gives the problems by id, each with its version in the record. Once the results are final, nothing is added."""
    records, store = RecordStore(database), JournalStore(database)
    if any(isinstance(change, journal.Finalized) for change in store.changes()):
        listed = {each.id: each for each in earlier[-1].problems}
        if missing := listed.keys() - {each.listed.id for each in problems}:
            raise UsageError(f"the results are final, so the problem {min(missing)} cannot be removed; put it back")
        return {
            each.listed.id: each._replace(listed=listed[each.listed.id])
            for each in problems
            if each.listed.id in listed
        }
    file = database.relative(files.file.path if files.file else os.curdir)
    numbers, people = graded_earlier(records.load(), file, files.people.teams.values(), files.students)
    numbers |= {problem.id: problem.number for lineup in earlier for problem in lineup.problems}
    people |= {team.id: team.person for lineup in earlier for team in lineup.teams}
    with store.synced():
        served = {each.listed.id: record_problem(records, each, numbers.get(each.listed.id)) for each in problems}
        lineup = Lineup(
            settings=files.settings,
            problems=tuple(each.listed for each in served.values()),
            languages=languages,
            teams=record_teams(records, files.people.teams.values(), people, files.students),
            organizations=files.people.organizations,
            groups=files.people.groups,
        )
        if [lineup] != earlier[-1:]:
            store.add(journal.FilesRead(lineup, time=now()))
    return served


def notices(contest: Contest, files: ContestFiles) -> Iterator[str]:
    if contest.finalized:
        yield "the results are final, so changes to the contest's files have no effect on them"
        return
    in_files = replace(files.settings, start=files.settings.start or contest.opened)
    if contest.rescheduled and contest.settings != in_files:
        yield f"the jury {describe(contest.rescheduled)}; that wins over the files"
    elif contest.settings.freeze != in_files.freeze and (frozen := contest.settings.freeze_start):
        yield f"the end has moved, but the freeze still starts at {frozen.isoformat(timespec='seconds')}"
    reset = {change.username for change in contest.jury_changes if isinstance(change, journal.PasswordReset)}
    if names := sorted(reset.intersection(account.username for account, _ in files.people.logins)):
        yield f"the jury reset the password of {', '.join(names)}; that wins over the files"
    if contest.added_teams:
        yield f"the jury added {', '.join(contest.added_teams)}; that wins over the files"
    outdated = Counter(
        entry.problem
        for entry in filter(contest.counts, contest.entries.values())
        if entry.ruling and not entry.is_pending and not entry.ruling.reason
        if entry.ruling.version != contest.problems[entry.problem].version
    )
    for problem, count in outdated.items():
        yield f"{problem} has changed since {text.count(count, 'submission')} to it got a verdict; the jury can rejudge"
    if left_out := sum(not contest.counts(entry) and not entry.ignored for entry in contest.entries.values()):
        yield f"the contest's times or problems have changed, which leaves out {text.count(left_out, 'submission')}"
    if ended := contest.phase(now()).ended:
        yield f"the contest ended at {ended.isoformat(timespec='seconds')}, so nobody can submit; the jury can move it"
    if not contest.teams:
        yield "the contest has no team yet; write accounts.yaml, name a roster, or let the jury add teams"
