from argparse import Namespace

from judge.authoring.verify.run import verify
from judge.cli.shared import exit_status, flags_to_repeat, options_from, print_json
from judge.model.results import Verdict
from judge.reports.documents import report_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console
from judge.reports.terminal.verification import show_verification
from judge.session.options import load_problem, nameable_problems


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    packages = [load_problem(name, options) for name in arguments.problems or nameable_problems()]
    with ProgressDisplay() as progress:
        report = verify(packages, options, progress, arguments.db)
    if arguments.json:
        print_json(report_document(report))
    else:
        show_verification(
            console(), report, [options.applied_to(each) for each in packages], flags_to_repeat(arguments)
        )
    verdicts = {result.verdict for result in report.results}
    verdicts |= {Verdict.JE for finding in report.findings if finding.kind == "broken-checker"}
    return exit_status(verdicts, failed=bool(report.findings))
