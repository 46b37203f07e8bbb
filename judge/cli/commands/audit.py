from argparse import Namespace
from pathlib import Path

from judge.authoring.audit.run import Request, audit
from judge.cli.shared import options_from, print_json, quantity
from judge.errors import UsageError
from judge.reports.terminal.audits import audit_document, show_audit
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console
from judge.session.options import load_problem
from judge.yamlfile import Seconds


def main(arguments: Namespace) -> int:
    if arguments.against and arguments.only == "tests":
        raise UsageError("--against compares checkers, so it cannot go with --only tests")
    options = options_from(arguments)
    against = Path(arguments.against) if arguments.against else None
    seconds = quantity(arguments, "seconds", Seconds) or 0
    request = Request(arguments.only, against, arguments.seed, seconds, arguments.save)
    with ProgressDisplay() as progress:
        result = audit(load_problem(arguments.problem, options), request, options, progress)
    if arguments.json:
        print_json(audit_document(result))
    else:
        show_audit(console(), result)
    return int(bool(result.findings))
