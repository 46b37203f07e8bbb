from argparse import Namespace
from pathlib import Path

from judge.authoring.stress.run import stress
from judge.cli.shared import flags_to_repeat, options_from, print_json, quantity
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.stress import show_stress, stress_document
from judge.reports.terminal.style import console
from judge.session.options import load_problem
from judge.yamlfile import Seconds


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    seconds = quantity(arguments, "seconds", Seconds)
    assert seconds is not None
    package = load_problem(arguments.problem, options)
    with ProgressDisplay() as progress:
        source = Path(arguments.source)
        report = stress(package, source, options, progress, seed=arguments.seed, seconds=seconds, save=arguments.save)
    if arguments.json:
        print_json(stress_document(report))
    else:
        search = ["--seed", str(arguments.seed), "--seconds", arguments.seconds]
        command = ["judge", "stress", package.location, arguments.source, *search, *flags_to_repeat(arguments)]
        show_stress(console(), report, command)
    return int(report.counterexample is not None)
