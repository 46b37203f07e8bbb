from argparse import Namespace
from pathlib import Path

from judge.cli.shared import exit_status, options_from, print_json
from judge.commands.check import check
from judge.model.results import Verdict
from judge.reports.terminal.progress import ProgressDisplay
from judge.session.options import load_problem
from judge.text import printable


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    package = load_problem(arguments.problem, options)
    files = Path(arguments.input), Path(arguments.output), Path(arguments.answer) if arguments.answer else None
    with ProgressDisplay() as progress:
        result = check(package, *files, options, progress)
    if arguments.json:
        print_json({"verdict": result.verdict, "message": result.message, "share": result.share})
    else:
        print(printable(f"{result.verdict}  {result.message}".strip()))
    return exit_status([result.verdict], failed=result.verdict is not Verdict.AC)
