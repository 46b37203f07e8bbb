"""Makes the files for --lms-csv and --lms-zip."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from judge import text
from judge.cli.outputs import output_paths
from judge.downloads.roster import Roster, load_roster
from judge.errors import UsageError
from judge.model.results import Report
from judge.record.course_site import authors_by_row, is_for_another_assignment, problems_left_out, return_addresses
from judge.record.reporting import Part
from judge.reports.course_site.columns import MarkColumn, find_mark_column
from judge.reports.course_site.letters import letters_zip
from judge.reports.course_site.sheet import filled_sheet
from judge.reports.terminal.progress import warn


def open_sheet(arguments: Namespace, title: str) -> tuple[Roster, MarkColumn]:
    if not arguments.roster:
        raise UsageError("--lms-csv fills in Moodle's grading worksheet or Canvas's gradebook; name it with --roster")
    roster = load_roster(Path(arguments.roster), arguments.encoding, arguments.roster_columns)
    return roster, find_mark_column(roster, arguments.lms_column, title)


def sheet_file(report: Report, parts: Sequence[Part], arguments: Namespace) -> bytes:
    def warn_of_sheet(message: str) -> None:
        warn(f"{arguments.lms_csv}: {message}")

    _default_to_last_roster(parts, arguments)
    roster, column = open_sheet(arguments, report.title)
    if names := text.first_few(problems_left_out(parts)):
        warn_of_sheet(f"leaves out {names}, though that was graded with these problems; to add it, name them all")
    authors = authors_by_row(parts[0].book.people if parts else {}, roster, warn_of_sheet)
    if is_for_another_assignment(parts, roster, authors):
        warn_of_sheet(
            f"{arguments.roster} seems to be another assignment's worksheet, since its participant numbers are not "
            "those of the download; name the right one with --roster"
        )
    content, summary = filled_sheet(report, roster, column, authors, warn_of_sheet)
    print(text.printable(f"{arguments.lms_csv}: {summary}"), file=sys.stderr)
    return content


def _default_to_last_roster(parts: Sequence[Part], arguments: Namespace) -> None:
    """The roster that the assignment was last given is read in the same way."""
    for book, _, _ in parts[-1:]:
        if roster := book.contest.config.roster:
            path = book.store.database.absolute(roster.path)
            if not arguments.roster or Path(arguments.roster).resolve() == path.resolve():
                arguments.roster = arguments.roster or path
                arguments.encoding = arguments.encoding or roster.encoding
                arguments.roster_columns = arguments.roster_columns or roster.columns
                output_paths(arguments)


def zip_file(report: Report, parts: Sequence[Part], arguments: Namespace) -> bytes:
    addresses = return_addresses(parts)
    content, summary = letters_zip(
        report, addresses, arguments.reveal_secrets, lambda message: warn(f"{arguments.lms_zip}: {message}")
    )
    print(text.printable(f"{arguments.lms_zip}: {summary}"), file=sys.stderr)
    return content
