import os
from argparse import Namespace
from pathlib import Path

from judge.cli.assignment import apply_assignment_file
from judge.cli.outputs import output_paths, print_report, write_files
from judge.contest.files.contest_file import ContestFile
from judge.errors import UsageError
from judge.formats import locate
from judge.record.course import Course, open_course
from judge.record.reporting import Part, part_of, report_on, warn_of_marks, warn_of_work_in_progress
from judge.reports.terminal.progress import warn


def main(arguments: Namespace) -> int:
    if not arguments.lms_csv and (arguments.roster or arguments.encoding or arguments.roster_columns):
        raise UsageError("here the roster is only for --lms-csv; to add its students, give it to `judge grade`")
    file = apply_assignment_file(arguments)
    output_paths(arguments)
    with open_course(Path(arguments.db), warn, file) as course:
        parts = _named_parts(course, file, arguments.problems)
        problems = [number for part in parts for number in part.problems]
        is_one_mark = len(parts) <= 1 or (arguments.problems and len(set(problems)) == len(problems))
        if (arguments.lms_csv or arguments.lms_zip) and not is_one_mark:
            raise UsageError(
                f"{arguments.db}: holds several assignments; name the file, the problem or the folder of problems "
                "that these marks are for, as in `judge report hw1.yaml`"
            )
        warn_of_marks(parts, warn)
        warn_of_work_in_progress(parts, warn)
        report = report_on(parts)
        write_files(report, parts, arguments)
    print_report(report, arguments)
    return 0


def _named_parts(course: Course, file: ContestFile | None, name: str | None) -> list[Part]:
    """`name` is the file, one problem, or a folder of problems."""
    if file:
        return [part_of(course.book_of(file))]
    if not name:
        return list(map(part_of, course.books()))
    names = locate.members(name) if os.path.isdir(name) else [name]
    found = [pair for each in names for pair in course.problem_named(each, course.books())]
    wanted = {book: [number for own, number in found if own is book] for book in course.books()}
    return [part_of(book, problems) for book, problems in wanted.items() if problems]
