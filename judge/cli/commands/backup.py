from argparse import Namespace
from pathlib import Path

from judge.cli.shared import print_json
from judge.record.backup import back_up
from judge.text import printable


def main(arguments: Namespace) -> int:
    written = list(map(str, back_up(Path(arguments.db), Path(arguments.file))))
    if arguments.json:
        print_json({"files": written})
    else:
        print(printable(f"Wrote {' and '.join(written)}"))
    return 0
