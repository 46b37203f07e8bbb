from argparse import Namespace
from pathlib import Path

from judge.cli.shared import print_json
from judge.errors import UsageError
from judge.model.results import Report, Result
from judge.reports.documents import report_document
from judge.reports.wording import out_of
from judge.text import printable
from judge.workflows.mark import set_mark


def main(arguments: Namespace) -> int:
    if (arguments.points is None) != arguments.undo:
        raise UsageError("give either POINTS, or --undo to take a mark back")
    marked = set_mark(Path(arguments.db), arguments.author, arguments.problem, arguments.points, arguments.why)
    if arguments.json:
        print_json(report_document(Report(results=(marked.after,) if marked.after else ())))
    else:
        how = "taken back; the mark is" if arguments.undo else "set by hand to"
        print(
            printable(f"{marked.author}, {marked.problem}: {how} {_score(marked.after)} (was {_score(marked.before)})")
        )
    return 0


def _score(result: Result | None) -> str:
    return "no score" if result is None or result.score is None else out_of(result.score, result.max_score)
