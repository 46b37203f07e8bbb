"""Lets an assignment file give the defaults of the flags."""

from argparse import Namespace
from pathlib import Path

from judge.contest.files.contest_file import ContestFile, read_contest_file
from judge.errors import UsageError
from judge.record.listed_problems import is_contest
from judge.reports.terminal.progress import warn


def named_assignment(arguments: Namespace) -> ContestFile | None:
    """Gives the file that --assignment names. Afterwards `arguments.db` is always set."""
    file = read_contest_file(Path(arguments.assignment), warn) if arguments.assignment else None
    arguments.db = arguments.db or (file and file.db) or "results.db"
    return file


def apply_assignment_file(arguments: Namespace) -> ContestFile | None:
    """Gives the file, if PROBLEMS is one. Afterwards `arguments.db` is always set."""
    is_file = arguments.problems and is_contest(Path(arguments.problems))
    file = read_contest_file(Path(arguments.problems), warn) if is_file else None
    for flag in ("db", "roster", "pattern") if file else ():
        if getattr(arguments, flag, None) is None:
            setattr(arguments, flag, getattr(file, flag))
    arguments.db = arguments.db or "results.db"
    keep = getattr(arguments, "keep", None)
    if file and file.names_a_rule and keep not in (None, file.settings.rule):
        raise UsageError(f"--keep {keep}: {file.path} has the rule '{file.settings.rule}'; write `rules: {keep}` there")
    return file
