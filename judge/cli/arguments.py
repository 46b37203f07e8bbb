"""Every command and its arguments. It imports little, so that `--help` is quick."""

import argparse

from judge.cli import flags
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
    flags.add_statement_language(parser)
    flags.add_machine(parser)


def _statement(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", nargs="+", help="problems, a folder of problems, or a contest")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="FILE.html or FILE.pdf")
    flags.add_statement_language(parser)
    flags.add_limit(parser)


def _run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="a file, or a folder of files")
    parser.add_argument("--test", action="append", metavar="NAME", help="run only this test; may be repeated")
    parser.add_argument("--watch", action="store_true", help="judge again each time a SOURCE is saved")
    parser.add_argument("--debug", action="store_true", help="build C and C++ with sanitizers, to name a crash's line")
    flags.add_lang(parser)
    flags.add_judging(parser)


def _check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("output", metavar="OUTPUT")
    parser.add_argument("answer", metavar="ANSWER", nargs="?", help="needed only if the checker reads it")
    flags.add_machine(parser)


def _verify(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEM", nargs="*", help=f"{_PROBLEM}; default: all of those")
    parser.add_argument("--db", metavar="FILE", help="keep results here, and run only what changed")
    flags.add_judging(parser)


def _grade(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", help="an assignment file, one problem, or a folder of them")
    parser.add_argument("paths", metavar="PATH", nargs="+", help="files, folders and zips of submissions")
    parser.add_argument("--dry-run", action="store_true", help="show each file's author and problem, and judge nothing")
    parser.add_argument("--pattern", help="where paths name the author, as in '{author}/{problem}.*'")
    flags.add_roster(parser)
    parser.add_argument("--keep", choices=("best", "last"), help="of several attempts; default: best")
    parser.add_argument("--rerun", action="store_true", help="run everything, reusing nothing")
    flags.add_cluster(parser)
    flags.add_report(parser)
    flags.add_lang(parser)
    flags.add_judging(parser)


def _report(parser: argparse.ArgumentParser) -> None:
    what = "an assignment file, one problem, or a folder of them; default: all that was graded"
    parser.add_argument("problems", metavar="PROBLEMS", nargs="?", help=what)
    flags.add_report(parser)
    flags.add_roster(parser)


def _mark(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("author", metavar="AUTHOR", help="a name, an id or a login")
    parser.add_argument("problem", metavar="PROBLEM", help="its name; its path, if two have that name")
    parser.add_argument("points", metavar="POINTS", nargs="?", help="the final mark, with no late penalty taken off")
    parser.add_argument("--why", metavar="TEXT", default="", help="the reason, which the student's letter shows too")
    parser.add_argument("--undo", action="store_true", help="take the mark back, so that the tests give it again")
    flags.add_assignment(parser, "needed if several have the problem")


def _history(parser: argparse.ArgumentParser) -> None:
    flags.add_assignment(parser, "list only its work")
    parser.add_argument("--author", metavar="NAME", help="one student, by name or id, with why each attempt failed")
    parser.add_argument("--problem", metavar="NAME", help="one problem; its path, if two have that name")
    parser.add_argument("--export", metavar="DIR", help="write the sources into a folder that is absent or empty")
    parser.add_argument("--final", action="store_true", help="only each student's final attempt, as for JPlag or Dolos")


def _backup(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the copy, which must not exist yet")
    parser.add_argument("--db", metavar="FILE", default="results.db", help="the results; default: results.db")


def _standings(parser: argparse.ArgumentParser) -> None:
    what = (
        "a contest that was served or graded, an ICPC event feed or a contest package; default: the database's contest"
    )
    parser.add_argument("contest", metavar="CONTEST|FEED", nargs="?", help=what)
    parser.add_argument("--db", metavar="FILE", help="the contest's results; default: its `db`, or results.db")
    parser.add_argument("--frozen", action="store_true", help="the public's scoreboard, and not the jury's")
    parser.add_argument("--group", metavar="ID", help="only this group's teams, ranked among themselves")
    parser.add_argument("--html", metavar="FILE", help="write it as one self-contained page")


def _new(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that is absent or empty")
    parser.add_argument("--lang", choices=("python", "cpp"), default="python", help="of its programs; default: python")
    parser.add_argument("--subtasks", action="store_true", help="with three subtasks, and solutions to them")


def _generate(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--sums-only", action="store_true", help="write only SHA256SUMS; tests are made on first use")
    flags.add_machine(parser)


def _stress(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("source", metavar="SOURCE", help="a file, or a folder of files")
    flags.add_search(parser, seconds=10)
    flags.add_lang(parser)
    flags.add_limit(parser)


def _audit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--only", choices=("checker", "tests"), help="audit just one of the two")
    parser.add_argument("--against", metavar="CHECKER", help="report outputs on which this checker disagrees")
    flags.add_search(parser, seconds=45)
    flags.add_limit(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM", help=_PROBLEM)
    parser.add_argument("--format", choices=("kattis",), default="kattis", help="kattis: version 2025-09")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder that is absent or empty")
    parser.add_argument("--scores", action="store_true", help="keep per-test points, which BAPCtools cannot read")
    flags.add_limit(parser)


def _handout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problems", metavar="PROBLEMS", help="one problem, a folder of problems, or a contest")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="a folder that is absent or empty")
    parser.add_argument("--with-checker", action="store_true", help="add a special judge, which may hold the answer")
    flags.add_limit(parser)


def _serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("contests", metavar="CONTEST", nargs="*", help="folders or files; default: a practice site")
    flags.add_network(parser, port=8000)
    parser.add_argument("--db", metavar="FILE", help="default: the contest's `db`, else results.db or practice.db")
    flags.add_roster(parser, "gives each student an account")
    parser.add_argument("--proxy", metavar="IP", help="trust the X-Forwarded headers of the reverse proxy there")
    flags.add_statement_language(parser)
    flags.add_cluster(parser)
    flags.add_machine(parser)


def _api(parser: argparse.ArgumentParser) -> None:
    flags.add_network(parser, port=2358)
    parser.add_argument("--db", default="api.db", metavar="FILE", help="keeps requests and results; default: api.db")
    flags.add_cluster(parser)
    flags.add_machine(parser)


_COMMANDS = {
    "list": ("list the problems that can be named", flags.add_language),
    "show": ("show a problem's statement, limits and samples", _show),
    "statement": ("write statements as a page or a PDF", _statement),
    "run": ("judge submissions", _run),
    "check": ("run a problem's checker alone", _check),
    "verify": ("validate problems and their example submissions", _verify),
    "grade": ("grade a class or a contest, and keep the results", _grade),
    "report": ("write reports from kept results", _report),
    "mark": ("set a student's mark by hand, or take that back", _mark),
    "history": ("list and export everything that was handed in", _history),
    "backup": ("copy the results database, even while it is served", _backup),
    "serve": ("run a live contest in the browser", _serve),
    "api": ("serve Judge0's HTTP API, for other programs", _api),
    "standings": ("show the scoreboard of a contest or an event feed", _standings),
    "new": ("write a small, complete problem to start from", _new),
    "generate": ("write out a problem's planned tests and their sums", _generate),
    "stress": ("search for a small input on which a submission fails", _stress),
    "audit": ("look for flaws in a problem's checker and tests", _audit),
    "export": ("write a problem in another judge's format", _export),
    "handout": ("write what students may have: statements, samples and provided files", _handout),
    "schema": ("print the JSON Schema of problem.yaml", lambda parser: None),
    "doctor": ("try the sandbox and the languages on this machine", flags.add_machine),
}
