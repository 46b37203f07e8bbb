from argparse import Namespace

from judge.cli.assignment import apply_assignment_file
from judge.cli.cluster import cluster_from
from judge.cli.outputs import output_paths, write_reports
from judge.cli.shared import exit_status, options_from, print_json
from judge.reports.documents import submission_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.workflows.grade import Grading, find_submissions, grade
from judge.workflows.options import as_paths, load_problems


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    file = apply_assignment_file(arguments)
    packages = load_problems(arguments.problems, options)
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
        from judge.reports.terminal.standings import show_submissions
        from judge.reports.terminal.style import console

        with find_submissions(packages, as_paths(arguments.paths), grading, options, ProgressDisplay()) as submissions:
            if arguments.json:
                print_json({"submissions": map(submission_document, submissions)})
            else:
                show_submissions(console(), submissions)
        return 0
    with ProgressDisplay() as progress:
        report = grade(packages, arguments.paths, grading, options, progress)
    write_reports(report, arguments)
    return exit_status({result.verdict for result in report.results}, failed=False)
