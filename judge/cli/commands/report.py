from argparse import Namespace

from judge.cli.outputs import output_paths, write_reports
from judge.reports.terminal.progress import ProgressDisplay
from judge.workflows.gradebook import read_results


def main(arguments: Namespace) -> int:
    output_paths(arguments)
    write_reports(read_results(arguments.db, ProgressDisplay()), arguments)
    return 0
