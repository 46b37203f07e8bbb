from argparse import Namespace
from pathlib import Path

from judge import text
from judge.authoring.handout import write_handout
from judge.cli.shared import options_from, print_json
from judge.reports.terminal.progress import ProgressDisplay
from judge.session.options import load_problems


def main(arguments: Namespace) -> int:
    options, folder = options_from(arguments), Path(arguments.output)
    packages = load_problems(arguments.problems, options)
    with ProgressDisplay() as progress:
        files = write_handout(packages, folder, arguments.with_checker, options, progress)
    if arguments.json:
        print_json({"path": str(folder), "files": files})
    else:  # every name, so that the teacher sees what students will get
        lines = [f"wrote {text.count(len(files), 'file')} to {folder}", *(f"  {name}" for name in files)]
        print(text.printable("\n".join(lines)))
    return 0
