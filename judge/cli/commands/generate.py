import os
from argparse import Namespace

from msgspec.structs import asdict

from judge.authoring.generate import write_plan
from judge.cli.shared import options_from, print_json
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console, plain
from judge.reports.terminal.verification import show_finding
from judge.session.options import load_problem


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    with ProgressDisplay() as progress:
        written = write_plan(load_problem(arguments.problem, options), arguments.sums_only, options, progress)
    files = [os.path.relpath(path) for path in written.files]
    if arguments.json:
        print_json({"files": files, "findings": map(asdict, written.findings)})
    else:
        out = console()
        for finding in written.findings:
            show_finding(out, finding)
        for name in files:
            out.print(plain(f"wrote {name}"), soft_wrap=True)
    return int(bool(written.findings))
