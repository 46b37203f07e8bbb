"""Prints the table of docs/performance.md."""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import classes, costs, embedding, peers, tiny_tests, wrong_output
from benchmarks.table import HEADER, Line, Setup

# Each row, with its number of rounds.
ROWS: dict[str, tuple[Callable[[Setup], list[Line]], int]] = {
    "python": (partial(classes.graded, classes.PYTHON_COURSE), 3),
    "java": (partial(classes.graded, classes.JAVA_COURSE), 3),
    "cpp": (partial(classes.graded, classes.CPP_COURSE), 3),
    "tests": (tiny_tests.compared, 5),
    "checker": (tiny_tests.checked, 3),
    "embedding": (embedding.compared, 3),
    "wrong": (wrong_output.last_token, 3),
    "jobs": (costs.two_jobs, 3),
    "help": (costs.start_up, 30),
    "table": (costs.large_table, 9),
    "compile": (costs.compilations, 1),
    "scaling": (costs.scaling, 3),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)}; default: all")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="time other judges too, installed in this folder")
    parser.add_argument("--rounds", type=int, metavar="N", help="in place of each row's own number")
    arguments = parser.parse_args()
    if unknown := arguments.rows - ROWS.keys():
        parser.error(f"no row is called {min(unknown)}; choose from {', '.join(ROWS)}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    tools = peers.installed(arguments.peers.absolute()) if arguments.peers else None
    print(HEADER, flush=True)
    for name in arguments.rows or ROWS:
        measure, rounds = ROWS[name]
        with tempfile.TemporaryDirectory() as root:
            lines = measure(Setup(Path(root), tools, arguments.rounds or rounds))
        for number, line in enumerate(lines):
            print(line.markdown("" if number else f"`{name}`"), flush=True)


if __name__ == "__main__":
    main()
