from argparse import Namespace
from pathlib import Path

from judge.cli.assignment import named_assignment
from judge.cli.shared import print_json
from judge.commands.mark import set_mark
from judge.errors import UsageError
from judge.model.results import Report, Result
from judge.reports.documents import report_document
from judge.reports.terminal.progress import warn
from judge.reports.wording import out_of
from judge.text import printable


def main(arguments: Namespace) -> int:
    if (arguments.points is None) != arguments.undo:
        raise UsageError("give either POINTS, or --undo to take a mark back")
    file = named_assignment(arguments)
    before, after = set_mark(
        Path(arguments.db), file, arguments.author, arguments.problem, arguments.points, arguments.why, warn
    )
    if arguments.json:
        print_json(report_document(Report(results=(after,))))
    else:
        how = "taken back; the mark is" if arguments.undo else "set by hand to"
        print(printable(f"{after.author}, {after.problem}: {how} {_score(after)} (was {_score(before)})"))
    return 0


def _score(result: Result) -> str:
    return "no score" if result.score is None else out_of(result.score, result.max_score)
