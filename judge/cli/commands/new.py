import shlex
from argparse import Namespace
from pathlib import Path

from judge.authoring.new import new_problem
from judge.cli.shared import print_json
from judge.text import printable


def main(arguments: Namespace) -> int:
    files = new_problem(Path(arguments.folder), arguments.lang, arguments.subtasks)
    if arguments.json:
        print_json({"path": arguments.folder, "files": files})
    else:
        print(printable(f"Wrote {len(files)} files. Next: judge verify {shlex.quote(arguments.folder)}"))
    return 0
