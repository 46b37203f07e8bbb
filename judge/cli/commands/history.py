import sys
from argparse import Namespace
from pathlib import Path

from judge.cli.shared import print_json
from judge.problems.export import tree
from judge.reports.documents import attempt_document, marking_document
from judge.reports.sources import source_files
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.text import count, printable
from judge.workflows.gradebook import Gradebook
from judge.workflows.history import history


def main(arguments: Namespace) -> int:
    with Database(Path(arguments.db), writable=False) as database:
        store = RecordStore(database)
        attempts, markings = history(Gradebook(store), arguments.author, arguments.problem, arguments.final)
        if arguments.export is not None:
            files: tree.Tree = dict(source_files(attempts, store.source))
            tree.write(files, Path(arguments.export))
            print(printable(f"Wrote {count(len(files), 'file')} to {arguments.export}"), file=sys.stderr)
    if arguments.json:
        print_json({"submissions": map(attempt_document, attempts), "marks": map(marking_document, markings)})
    else:
        from judge.reports.terminal.history import show_attempts, show_history
        from judge.reports.terminal.style import console

        (show_history if arguments.author is None else show_attempts)(console(), attempts, markings)
    return 0
