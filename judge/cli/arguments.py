"""Every command and flag. It imports little, so that `--help` is quick."""

import argparse

from judge.errors import suggestion
from judge.version import __version__

_PROBLEM = "a folder, a zip, or a name that `judge list` shows"
_EXITS = "exit status: 0 all is well, 1 a rejection or a finding, 2 your mistake, 3 a judge error"


def parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in _COMMANDS:
        _exit_without_command(words)
    name = words[0]
    summary, add_arguments = _COMMANDS[name]
    command = argparse.ArgumentParser(prog=f"judge {name}", description=summary, epilog=_EXITS, allow_abbrev=False)
    command.set_defaults(command=name)
    add_arguments(command)
    command.add_argument("--json", action="store_true", help="print one JSON document")
    return command.parse_intermixed_args(words[1:])


def _exit_without_command(words: list[str]) -> None:
    """Prints the help, the version or the mistake."""
    parser = argparse.ArgumentParser(prog="judge", description="Judge programs against tests, safely.", epilog=_EXITS)
    parser.add_argument("--version", action="version", version=f"judge {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (summary, _) in _COMMANDS.items():
        commands.add_parser(name, help=summary, add_help=False)
    if not words or words[0].startswith("-"):
        parser.parse_args(words[:1] or ["--help"])
    parser.error(f"unknown command '{words[0]}'; {suggestion(words[0], _COMMANDS)}")


def _show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    _machine_flags(parser)


def _statement(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", help="a problem, a folder of problems, or a contest")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="FILE.html or FILE.pdf")
    _limit_flags(parser)


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="a file, or a folder of files")
    parser.add_argument("--test", action="append", metavar="NAME", help="run only this test; may be repeated")
    parser.add_argument("--watch", action="store_true", help="judge again each time a SOURCE is saved")
    parser.add_argument("--debug", action="store_true", help="build C and C++ with sanitizers, to name a crash's line")
    _lang_flag(parser)
    _judging_flags(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("output", metavar="OUTPUT")
    parser.add_argument("answer", metavar="ANSWER", nargs="?", help="needed only if the checker reads it")
    _machine_flags(parser)


def _verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEM", nargs="*", help=f"{_PROBLEM}; default: all of those")
    parser.add_argument("--db", metavar="FILE", help="keep results here, and run only what changed")
    _judging_flags(parser)


def _roster_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--roster", metavar="FILE", help="the class list, which adds the absent and the ids")
    parser.add_argument("--roster-columns", metavar="LIST", help="its columns, as in 'first=Prénom,last=Nom,id=No'")
    parser.add_argument("--encoding", metavar="NAME", help="the roster's, if it is not Unicode: cp1250, gbk, ...")


def _grade(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", help="an assignment file, one problem, or a folder of them")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, folders and zips of submissions")
    parser.add_argument("--dry-run", action="store_true", help="show each file's author and problem, and judge nothing")
    parser.add_argument("--pattern", help="where paths name the author, as in '{author}/{problem}.*'")
    _roster_flags(parser)
    parser.add_argument("--keep", choices=("best", "last"), help="of several attempts; default: best")
    parser.add_argument("--rerun", action="store_true", help="run everything, reusing nothing")
    _cluster_flags(parser)
    _report_flags(parser)
    _lang_flag(parser)
    _judging_flags(parser)


def _report(parser: argparse.ArgumentParser) -> None:
    what = "an assignment file, one problem, or a folder of them; default: all that was graded"
    parser.add_argument("problems", metavar="PROBLEMS", nargs="?", help=what)
    _report_flags(parser)
    _roster_flags(parser)


def _report_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", metavar="FILE", help="the results; default: the assignment's `db`, or results.db")
    parser.add_argument("--csv", metavar="FILE", help="write a gradebook")
    parser.add_argument("--html", metavar="FILE", help="write one self-contained page")
    parser.add_argument("--junit", metavar="FILE", help="write JUnit XML")
    parser.add_argument("--feedback", metavar="DIR", help="write a file for each student")
    parser.add_argument("--reveal-secrets", action="store_true", help="let the feedback show the secret tests")
    parser.add_argument("--lms-csv", metavar="FILE", help="write the roster, from Moodle or Canvas, with the marks in")
    parser.add_argument("--lms-column", metavar="TITLE", help="the Canvas assignment that --lms-csv fills in")
    parser.add_argument("--lms-zip", metavar="FILE", help="pack the feedback for upload to Moodle or Canvas")


def _mark(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("author", metavar="AUTHOR", help="a name, an id or a login")
    parser.add_argument("problem", metavar="PROBLEM", help="its name; its path, if two have that name")
    parser.add_argument("points", metavar="POINTS", nargs="?", help="the final mark, with no late penalty taken off")
    parser.add_argument("--why", metavar="TEXT", default="", help="the reason, which the student's letter shows too")
    parser.add_argument("--undo", action="store_true", help="take the mark back, so that the tests give it again")
    _db_flag(parser)


def _history(parser: argparse.ArgumentParser) -> None:
    _db_flag(parser)
    parser.add_argument("--author", metavar="NAME", help="one student, by name or id, with why each attempt failed")
    parser.add_argument("--problem", metavar="NAME", help="one problem; its path, if two have that name")
    parser.add_argument("--export", metavar="DIR", help="write the sources into a folder that is absent or empty")
    parser.add_argument("--final", action="store_true", help="only each student's final attempt, as for JPlag or Dolos")


def _standings(parser: argparse.ArgumentParser) -> None:
    what = (
        "a contest that was served or graded, an ICPC event feed or a contest package; default: the database's contest"
    )
    parser.add_argument("contest", metavar="CONTEST|FEED", nargs="?", help=what)
    parser.add_argument("--db", metavar="FILE", help="the contest's results; default: its `db`, or results.db")
    parser.add_argument("--frozen", action="store_true", help="the public's scoreboard, and not the jury's")
    parser.add_argument("--html", metavar="FILE", help="write it as one self-contained page")


def _db_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--db", metavar="FILE", default="results.db", help="the results; default: results.db")


def _new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that is absent or empty")
    parser.add_argument("--lang", choices=("python", "cpp"), default="python", help="of its programs; default: python")
    parser.add_argument("--subtasks", action="store_true", help="with three subtasks, and solutions to them")


def _generate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--sums-only", action="store_true", help="write only SHA256SUMS; tests are made on first use")
    _machine_flags(parser)


def _stress(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("source", metavar="SOURCE", help="a file, or a folder of files")
    _search_flags(parser, seconds=10)
    _lang_flag(parser)
    _limit_flags(parser)


def _audit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--only", choices=("checker", "tests"), help="audit just one of the two")
    parser.add_argument("--against", metavar="CHECKER", help="report outputs on which this checker disagrees")
    _search_flags(parser, seconds=45)
    _limit_flags(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--format", choices=("kattis",), default="kattis", help="kattis: version 2025-09")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder that is absent or empty")
    parser.add_argument("--scores", action="store_true", help="keep per-test points, which BAPCtools cannot read")
    _limit_flags(parser)


def _handout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", help="one problem, a folder of problems, or a contest")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder that is absent or empty")
    parser.add_argument("--with-checker", action="store_true", help="add a special judge, which may hold the answer")
    _limit_flags(parser)


def _serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("contest", metavar="CONTEST", nargs="?", help="its folder or file; default: a practice site")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in; default: 127.0.0.1")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 takes any free one; default: 8000")
    parser.add_argument("--db", metavar="FILE", help="default: the contest's `db`, else results.db or practice.db")
    parser.add_argument("--roster", metavar="CSV", help="make an account for each row")
    parser.add_argument("--https-cert", metavar="FILE", help="serve HTTPS with this certificate")
    parser.add_argument("--https-key", metavar="FILE", help="its key")
    parser.add_argument("--proxy", metavar="IP", help="trust the X-Forwarded headers of the reverse proxy there")
    _cluster_flags(parser)
    _machine_flags(parser)


def _cluster_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cluster", metavar="ADDRESS", help="judge on the workers of this Dask scheduler")
    parser.add_argument("--insecure", action="store_true", help="allow a cluster on another machine without TLS")
    for flag, meaning in (("ca-file", "the authority's certificate"), ("cert", "your certificate"), ("key", "its key")):
        parser.add_argument(f"--tls-{flag}", metavar="FILE", help=f"for a tls:// cluster: {meaning}")


def _search_flags(parser: argparse.ArgumentParser, seconds: int) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed repeats a search; default: 0")
    parser.add_argument("--seconds", default=str(seconds), metavar="S", help=f"how long to search; default: {seconds}")
    parser.add_argument("--save", action="store_true", help="add the inputs that were found to the tests")


def _lang_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", metavar="ID", help="the language; default: by extension")


def _judging_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all-tests", action="store_true", help="go on after the verdict is settled")
    parser.add_argument("--tolerance", type=float, metavar="X", help="let numbers be off by this, absolute or relative")
    _limit_flags(parser)


def _limit_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", metavar="SECONDS", help="CPU time a test, in place of the problem's")
    parser.add_argument("--memory-limit", metavar="MIB", help="resident memory, in place of the problem's")
    _machine_flags(parser)


def _machine_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="runs at once; default: the usable cores")
    parser.add_argument(
        "--sandbox",
        choices=("auto", "strict", "none"),
        help="auto (default) warns of a missing guard, strict refuses, none is for your own code",
    )
    parser.add_argument("--testlib", metavar="PATH", help="testlib.h, for a problem that does not bring its own")
    _language_flags(parser)


def _language_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--python", metavar="PATH", help="the interpreter for Python programs")
    parser.add_argument("--languages", metavar="FILE", help="YAML that adds or changes languages")


_COMMANDS = {
    "list": ("list the problems that can be named", _language_flags),
    "show": ("show a problem's statement, limits and samples", _show),
    "statement": ("write statements as a page or a PDF", _statement),
    "run": ("judge submissions", _run),
    "check": ("run a problem's checker alone", _check),
    "verify": ("validate problems and their example submissions", _verify),
    "grade": ("grade a class or a contest, and keep the results", _grade),
    "report": ("write reports from kept results", _report),
    "mark": ("set a student's mark by hand, or take that back", _mark),
    "history": ("list and export everything that was handed in", _history),
    "serve": ("run a live contest in the browser", _serve),
    "standings": ("show the scoreboard of a contest or an event feed", _standings),
    "new": ("write a small, complete problem to start from", _new),
    "generate": ("write out a problem's planned tests and their sums", _generate),
    "stress": ("search for a small input on which a submission fails", _stress),
    "audit": ("look for flaws in a problem's checker and tests", _audit),
    "export": ("write a problem in another judge's format", _export),
    "handout": ("write what students may have: statements, samples and provided files", _handout),
    "schema": ("print the JSON Schema of problem.yaml", lambda parser: None),
    "doctor": ("try the sandbox and the languages on this machine", _machine_flags),
}
