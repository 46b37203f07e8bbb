import warnings
from argparse import Namespace

from judge.cli.outputs import output_paths, write_reports
from judge.cli.shared import exit_status, options_from, print_json
from judge.engine.cluster.address import Cluster
from judge.errors import UsageError
from judge.reports.documents import submission_document
from judge.reports.terminal.progress import ProgressDisplay
from judge.workflows.grade import Grading, find_submissions, grade
from judge.workflows.options import as_paths, load_problems


def _cluster(arguments: Namespace) -> Cluster | None:
    safety = arguments.insecure, arguments.tls_ca_file, arguments.tls_cert, arguments.tls_key
    if arguments.cluster is None:
        if any(safety):
            raise UsageError("--insecure and the --tls flags go with --cluster")
        return None
    # Dask logs every lost worker and every difference of versions; the judge has its own warnings for those.
    import logging

    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    return Cluster(arguments.cluster, *safety)


def main(arguments: Namespace) -> int:
    options = options_from(arguments)
    packages = load_problems(arguments.problems, options)
    grading = Grading(
        db=arguments.db,
        pattern=arguments.pattern,
        roster=arguments.roster,
        roster_columns=arguments.roster_columns,
        encoding=arguments.encoding,
        keep=arguments.keep,
        rerun=arguments.rerun,
        cluster=_cluster(arguments),
        ignore=output_paths(arguments),
    )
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
