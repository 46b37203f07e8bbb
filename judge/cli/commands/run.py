import importlib
import threading
from argparse import Namespace

from judge.cli.shared import exit_status, flags_to_repeat, options_from, print_json
from judge.model.results import Verdict
from judge.reports.documents import report_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.workflows.options import load_problem
from judge.workflows.run import only_tests, run
from judge.workflows.shown_limit import with_derived_limit


def main(arguments: Namespace) -> int:
    if not arguments.json:  # rich loads while the judge would only be waiting for its first processes
        threading.Thread(target=importlib.import_module, args=["judge.reports.terminal.runs"]).start()
    options = options_from(arguments)
    package = load_problem(arguments.problem, options)
    with ProgressDisplay() as progress:
        chosen = package
        if arguments.test:  # a derived limit must still come from all of the tests
            chosen = only_tests(with_derived_limit(package, options, progress), arguments.test)
        report = run(chosen, arguments.sources, options, progress)
    if arguments.json:
        print_json(report_document(report))
    else:
        from judge.reports.terminal.runs import show_run
        from judge.reports.terminal.style import console

        show_run(console(), report, package.location, flags_to_repeat(arguments))
    verdicts = {result.verdict for result in report.results}
    return exit_status(verdicts, failed=verdicts != {Verdict.AC})
