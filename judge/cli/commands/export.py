from argparse import Namespace
from pathlib import Path

from judge import text
from judge.authoring.export.run import export_kattis
from judge.cli.shared import options_from, print_json
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console, plain
from judge.session.options import load_problem


def main(arguments: Namespace) -> int:
    options, folder = options_from(arguments), Path(arguments.output)
    with ProgressDisplay() as progress:
        files = export_kattis(load_problem(arguments.problem, options), folder, arguments.scores, options, progress)
    if arguments.json:
        print_json({"path": str(folder), "files": files})
    else:
        console().print(plain(f"wrote {text.count(len(files), 'file')} to {folder}"), soft_wrap=True)
    return 0
