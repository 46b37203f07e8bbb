from argparse import Namespace

from judge.cli.shared import options_from, print_json
from judge.commands.doctor import diagnose
from judge.reports.terminal.diagnosis import diagnosis_document, show_diagnosis
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console


def main(arguments: Namespace) -> int:
    with ProgressDisplay() as progress:
        diagnosis = diagnose(options_from(arguments), progress)
    if arguments.json:
        print_json(diagnosis_document(diagnosis))
    else:
        show_diagnosis(console(), diagnosis)
    return 0
