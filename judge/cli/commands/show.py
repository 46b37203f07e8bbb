from argparse import Namespace

from judge.cli.shared import options_from, print_json
from judge.reports.documents import number, package_document
from judge.reports.provided import provided_document
from judge.reports.terminal.problems import show_problem
from judge.reports.terminal.progress import ProgressDisplay, warn
from judge.reports.terminal.style import console
from judge.session.options import load_problem
from judge.session.showing import samples, with_derived_limit, with_unit_tests_listed
from judge.statements.facts import subtask_groups
from judge.statements.reading.files import StatementFiles


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    package = load_problem(arguments.problem, options)
    with ProgressDisplay() as progress:
        package = with_unit_tests_listed(package, options, progress)
        package = with_derived_limit(package, options, progress)
        shown = samples(package, options, progress)
    if arguments.json:
        files = StatementFiles(package, warn)
        statement = files.latex or files.markdown if package.statement_language else package.statement
        details = {"statement": statement, "samples": [sample._asdict() for sample in shown]}
        subtasks = [{"name": group.name, "max_score": number(group.points)} for group in subtask_groups(package)]
        print_json(package_document(package) | details | {"subtasks": subtasks} | provided_document(package))
    else:
        show_problem(console(), package, shown)
    return 0
