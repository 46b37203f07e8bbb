import importlib
import sys
import threading
import time
from argparse import Namespace

from judge.cli.shared import exit_status, flags_to_repeat, options_from, print_json
from judge.embedding.run import only_tests, run
from judge.errors import UsageError
from judge.model.events import Event, Listener, Started
from judge.model.results import Verdict
from judge.reports.documents import report_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.session.options import as_paths, load_problem
from judge.text import printable


def main(arguments: Namespace) -> int:
    return _watch(arguments) if arguments.watch else _judge(arguments)


def _watch(arguments: Namespace) -> int:
    """Ends only with Ctrl-C, or with a mistake in the first run."""
    from judge.commands.watch import saves

    if arguments.json:
        raise UsageError("--json prints one document, so it cannot be used with --watch")
    for count, _ in enumerate(saves(as_paths(arguments.sources))):
        try:
            _judge(arguments)
        except UsageError as error:
            if not count:
                raise
            print(f"judge: {printable(str(error))}", file=sys.stderr)
        sys.stdout.flush()
        print(f"\nJudged at {time.strftime('%X')}. Save to judge again; Ctrl-C stops.\n", file=sys.stderr)
    return 0


def _judge(arguments: Namespace) -> int:
    options = options_from(arguments)
    package = load_problem(arguments.problem, options)
    with ProgressDisplay() as progress:
        if arguments.test:
            from judge.session.showing import with_derived_limit, with_unit_tests_listed

            package = with_unit_tests_listed(package, options, progress)
            # A derived limit must still come from all of the tests.
            package = only_tests(with_derived_limit(package, options, progress), arguments.test)
        report = run(package, arguments.sources, options, progress if arguments.json else _loading_view(progress))
    if arguments.json:
        print_json(report_document(report))
    else:
        from judge.reports.terminal.runs import show_run
        from judge.reports.terminal.style import console

        show_run(console(), report, package.location, flags_to_repeat(arguments))
    verdicts = {result.verdict for result in report.results}
    return exit_status(verdicts, failed=verdicts != {Verdict.AC})


def _loading_view(listener: Listener) -> Listener:
    """Has rich imported while the judge only waits for a compiler, a checker or the tests."""

    def listen(event: Event) -> None:
        if isinstance(event, Started):
            threading.Thread(target=importlib.import_module, args=["judge.reports.terminal.runs"]).start()
        listener(event)

    return listen
