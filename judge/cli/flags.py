"""The flags that several commands share."""

import argparse


def add_roster(parser: argparse.ArgumentParser, effect: str = "adds the absent and the ids") -> None:
    parser.add_argument("--roster", metavar="FILE", help=f"the class list, which {effect}")
    parser.add_argument("--roster-columns", metavar="LIST", help="its columns, as in 'first=Prénom,last=Nom,id=No'")
    parser.add_argument("--encoding", metavar="NAME", help="the roster's, if it is not Unicode: cp1250, gbk, ...")


def add_report(parser: argparse.ArgumentParser) -> None:
    _add_db(parser)
    parser.add_argument("--csv", metavar="FILE", help="write a gradebook")
    parser.add_argument("--html", metavar="FILE", help="write one self-contained page")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument("--feedback", metavar="DIR", help="write a file for each student")
    parser.add_argument("--reveal-secrets", action="store_true", help="let the feedback show the secret tests")
    parser.add_argument("--lms-csv", metavar="FILE", help="write the roster, from Moodle or Canvas, with the marks in")
    parser.add_argument("--lms-column", metavar="TITLE", help="the Canvas assignment that --lms-csv fills in")
    parser.add_argument("--lms-zip", metavar="FILE", help="pack the feedback for upload to Moodle or Canvas")


def add_assignment(parser: argparse.ArgumentParser, effect: str) -> None:
    parser.add_argument("--assignment", metavar="FILE", help=f"an assignment or contest file: {effect}")
    _add_db(parser)


def _add_db(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", metavar="FILE", help="the results; default: the assignment's `db`, or results.db")


def add_network(parser: argparse.ArgumentParser, port: int) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in; default: 127.0.0.1")
    parser.add_argument("--port", type=int, default=port, metavar="N", help=f"0 takes any free one; default: {port}")
    parser.add_argument("--https-cert", metavar="FILE", help="serve HTTPS with this certificate")
    parser.add_argument("--https-key", metavar="FILE", help="its key")


def add_cluster(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="judge on the workers of this Dask scheduler")
    parser.add_argument("--insecure", action="store_true", help="allow a cluster on another machine without TLS")
    for flag, meaning in (("ca-file", "the authority's certificate"), ("cert", "your certificate"), ("key", "its key")):
        parser.add_argument(f"--tls-{flag}", metavar="FILE", help=f"for a tls:// cluster: {meaning}")


def add_search(parser: argparse.ArgumentParser, seconds: int) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed repeats a search; default: 0")
    parser.add_argument("--seconds", default=str(seconds), metavar="S", help=f"how long to search; default: {seconds}")
    parser.add_argument("--save", action="store_true", help="add the inputs that were found to the tests")


def add_lang(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="ID", help="the language; default: by extension")


def add_statement_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--statement-language", metavar="CODE", help="as in sv; default: the contest's, else English")


def add_judging(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all-tests", action="store_true", help="go on after the verdict is settled")
    parser.add_argument("--tolerance", type=float, metavar="X", help="let numbers be off by this, absolute or relative")
    add_limit(parser)


def add_limit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", metavar="SECONDS", help="CPU time a test, in place of the problem's")
    parser.add_argument("--memory-limit", metavar="MIB", help="resident memory, in place of the problem's")
    add_machine(parser)


def add_machine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j", "--jobs", type=int, metavar="N", help="number of tests to run in parallel; default: the usable cores"
    )
    parser.add_argument(
        "--sandbox",
        choices=("auto", "strict", "none"),
        help="auto warns of a missing guard, strict refuses to run, none is for your own code. Default: strict for "
        "serve, api and a cluster's workers, otherwise auto, but grade refuses if it cannot hide files",
    )
    parser.add_argument("--testlib", metavar="PATH", help="testlib.h, for a problem that does not bring its own")
    add_language(parser)


def add_language(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--python", metavar="PATH", help="the interpreter for Python programs")
    parser.add_argument("--languages", metavar="FILE", help="YAML that adds or changes languages")
