from argparse import Namespace

from judge.cache.cache import Cache
from judge.cli.shared import options_from, print_json
from judge.errors import UsageError
from judge.reports.documents import package_document
from judge.reports.terminal.problems import show_list
from judge.reports.terminal.progress import warn
from judge.reports.terminal.style import console
from judge.session.options import load_problem, nameable_problems
from judge.session.time_limit import with_known_limit


def main(arguments: Namespace) -> int:
    packages, options = [], options_from(arguments)
    for name in nameable_problems():
        try:
            packages.append(with_known_limit(load_problem(name, options), Cache(options.cache)))
        except UsageError as error:
            warn(f"{name} cannot be read: {error}")
    if arguments.json:
        print_json({"problems": [package_document(package) for package in packages]})
    else:
        show_list(console(), packages)
    return 0
