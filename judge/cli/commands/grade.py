import contextlib
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from judge.cli.assignment import apply_assignment_file
from judge.cli.cluster import cluster_from
from judge.cli.outputs import output_paths, print_report, write_files
from judge.cli.shared import exit_status, options_from, print_json
from judge.commands.grade import Grading, find_submissions, graded
from judge.model.package import Package
from judge.model.results import Report
from judge.record.reporting import report_on
from judge.reports.documents import submission_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.session.options import Options, as_paths, load_problems


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    file = apply_assignment_file(arguments)
    packages, paths = load_problems(arguments.problems, options), as_paths(arguments.paths)
    grading = Grading(
        db=arguments.db,
        pattern=arguments.pattern,
        roster=arguments.roster,
        roster_columns=arguments.roster_columns,
        encoding=arguments.encoding,
        keep=arguments.keep or "best",
        rerun=arguments.rerun,
        cluster=cluster_from(arguments),
        ignore=output_paths(arguments),
        assignment=file and file.path,
    )
    if arguments.lms_csv:
        from judge.cli.course_site import open_sheet

        open_sheet(arguments, file.settings.name if file else "")  # a mistake shows before the work, and not after it
    if arguments.dry_run:
        from judge.reports.terminal.grades import show_submissions
        from judge.reports.terminal.style import console

        with find_submissions(packages, paths, grading, options, ProgressDisplay(), needs_times=True) as submissions:
            if arguments.json:
                print_json({"submissions": map(submission_document, submissions)})
            else:
                show_submissions(console(), submissions)
        return 0
    report = _grade_and_write_files(arguments, packages, paths, grading, options)
    print_report(report, arguments)
    judged = (*report.results, *(change.result for change in report.changes))
    return exit_status({result.verdict for result in judged}, failed=False)


def _grade_and_write_files(
    arguments: Namespace, packages: Sequence[Package], paths: Sequence[Path], grading: Grading, options: Options
) -> Report:
    """The record is no longer in memory when this returns."""
    with contextlib.ExitStack() as stack:
        with ProgressDisplay() as progress:
            report, whole, results = stack.enter_context(graded(packages, paths, grading, options, progress))
        if grading.ignore:  # a file covers the whole assignment, even if one corrected file was graded
            is_whole = len(report.results) == len(whole.cells) and len(report.problems) == len(whole.problems)
            write_files(report if is_whole else report_on([whole], results), [whole], arguments)
    return report
