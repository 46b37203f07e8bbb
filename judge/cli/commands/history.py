import sys
from argparse import Namespace
from pathlib import Path

from judge.authoring.export import tree
from judge.cli.assignment import named_assignment
from judge.cli.shared import print_json
from judge.record.course import open_course
from judge.record.history import history
from judge.reports.documents import listed_mark_document, listed_submission_document
from judge.reports.sources import source_files
from judge.reports.terminal.progress import warn
from judge.text import count, printable


def main(arguments: Namespace) -> int:
    file = named_assignment(arguments)
    with open_course(Path(arguments.db), warn, file) as course:
        books = [course.book_of(file)] if file else course.books()
        submissions, marks = history(course, books, arguments.author, arguments.problem, arguments.final)
        if arguments.export is not None:
            files: tree.Tree = dict(source_files(submissions, course.store.source))
            tree.write(files, Path(arguments.export))
            print(printable(f"Wrote {count(len(files), 'file')} to {arguments.export}"), file=sys.stderr)
    if arguments.json:
        print_json(
            {"submissions": map(listed_submission_document, submissions), "marks": map(listed_mark_document, marks)}
        )
    else:
        from judge.reports.terminal.history import show_history, show_submissions
        from judge.reports.terminal.style import console

        show = show_history if arguments.author is None else show_submissions
        show(
            console(),
            submissions,
            marks,
            names_assignments=len(books) > 1 and any(each.file for each in course.configs.values()),
        )
    return 0
