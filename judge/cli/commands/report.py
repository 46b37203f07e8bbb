from argparse import Namespace

from judge.cli.outputs import deliver, output_paths
from judge.reports.terminal.progress import ProgressDisplay
from judge.workflows.grade import read_results


def main(arguments: Namespace) -> int:
    output_paths(arguments)
    deliver(read_results(arguments.db, ProgressDisplay()), arguments)
    return 0
