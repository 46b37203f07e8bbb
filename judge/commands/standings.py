"""The scoreboard of a contest that was served or graded here, or of an event feed."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.contest.files.contest_file import read_contest_file
from judge.contest.files.event_feed import is_feed_or_package, read_objects
from judge.contest.files.feed_contest import contest_of
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.errors import UsageError
from judge.model.live import Scoreboard
from judge.model.record import Change, Edition
from judge.record.assignments import described
from judge.record.course import Course, open_course
from judge.record.enrolment import with_ids
from judge.record.gradebook import Gradebook
from judge.record.reporting import part_of, warn_of_marks


def standings(
    path: Path | None, db: Path | None, public: bool, now: datetime, warn: Callable[[str], None]
) -> Scoreboard:
    """With no `path`, those of the contest that the database holds."""
    if path and not path.exists():
        raise UsageError(f"{path}: no such contest, event feed or contest package")
    if path and is_feed_or_package(path) and not (db and path.is_dir()):
        contest = contest_of(read_objects(path, warn), str(path))
    else:
        contest = _recorded(path, db, now, warn)
    board = Ranking(contest, public and bool(contest.config.first_served)).scoreboard(contest.phase(now))
    if public and board.phase.thawed:
        warn("the scoreboard has been thawed, so the public's is no longer frozen")
    if public and (audience := board.settings.scoreboard) != "public":
        warn(f"this shows every team, though the server does not, since `scoreboard` is {audience}")
    elif public and board.settings.window and not board.phase.ended:
        warn("this shows every team, though the server does not before the end, since each has its own `window`")
    if board.settings.start:
        return board
    return replace(board, settings=replace(board.settings, start=min(now, board.settings.end or now)))


def _recorded(path: Path | None, db: Path | None, now: datetime, warn: Callable[[str], None]) -> Contest:
    file = read_contest_file(path, warn) if path else None
    with open_course(db or (file and file.db) or Path("results.db"), warn, file) as course:
        book = course.book_of(file) if file else _only_contest(course)
        warn_of_marks([part_of(book)], warn)
    contest, config = book.contest, book.contest.config
    # A student may have been renamed since, by another assignment's roster.
    teams = with_ids(config, contest.teams, book.people)
    problems = tuple(replace(each, label=each.label or each.id) for each in config.problems)
    contest.apply(Change(0, now, Edition(config=replace(config, problems=problems), teams=tuple(teams.values()))))
    return contest


def _only_contest(course: Course) -> Gradebook:
    served = [number for number, config in course.configs.items() if config.first_served]
    if len(found := served or list(course.configs)) != 1:
        names = text.first_few([described(course.configs[number]) for number in found], 10)
        held = f"{len(found)} assignments ({names}); name the file of one" if found else "no assignment yet"
        raise UsageError(f"{course.store.database.path}: holds {held}")
    return course.book(found[0])
