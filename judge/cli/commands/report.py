from argparse import Namespace
from pathlib import Path

from judge.cli.assignment import apply_assignment_file
from judge.cli.outputs import output_paths, write_reports
from judge.errors import UsageError
from judge.reports.terminal.progress import ProgressDisplay, warn
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.workflows import selection
from judge.workflows.assignment import latest_roster
from judge.workflows.gradebook import Gradebook
from judge.workflows.reporting import report_on


def main(arguments: Namespace) -> int:
    if not arguments.lms_csv and (arguments.roster or arguments.encoding or arguments.roster_columns):
        raise UsageError("here the roster is only for --lms-csv; to add its students, give it to `judge grade`")
    file = apply_assignment_file(arguments)
    output_paths(arguments)
    with Database(Path(arguments.db), writable=False) as database:
        book = Gradebook(RecordStore(database))
        if file:
            problems, cells = selection.of_file(book, file, warn)
        elif arguments.problems:
            problems, cells = selection.of_problems(book, arguments.problems)
        elif (arguments.lms_csv or arguments.lms_zip) and not selection.is_one_assignment(book):
            raise UsageError(
                f"{arguments.db}: holds several assignments; name the file, the problem or the folder of problems "
                "that these marks are for, as in `judge report hw1.yaml`"
            )
        else:
            problems, cells = selection.everything(book)
        if arguments.lms_csv and (roster := latest_roster(book, problems, file)):
            _default_to(roster.path, roster.encoding, roster.columns, arguments)
        write_reports(report_on(book, cells, problems, ProgressDisplay()), arguments)
    return 0


def _default_to(path: str, encoding: str | None, columns: str | None, arguments: Namespace) -> None:
    """The roster that `grade` last used is read in the same way."""
    if not arguments.roster or Path(arguments.roster).resolve() == Path(path).resolve():
        arguments.roster = arguments.roster or path
        arguments.encoding = arguments.encoding or encoding
        arguments.roster_columns = arguments.roster_columns or columns
        output_paths(arguments)
