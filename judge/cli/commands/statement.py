from argparse import Namespace
from pathlib import Path

from judge.cli.shared import options_from, print_json
from judge.errors import UsageError
from judge.model.events import Notice
from judge.reports.statement.booklet import Booklet, booklet_page, printed_problem
from judge.reports.statement.pdf import booklet_pdf, require_pdf_tools
from judge.reports.terminal.progress import ProgressDisplay
from judge.reports.terminal.style import console, plain
from judge.text import count
from judge.workflows.options import load_problems
from judge.workflows.samples import samples


def main(arguments: Namespace) -> int:
    options, path = options_from(arguments), Path(arguments.output)
    is_pdf = path.suffix.lower() == ".pdf"
    if is_pdf:
        require_pdf_tools()
    elif path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"-o {path}: the name must end in .html or .pdf")
    with ProgressDisplay() as progress:

        def warn(message: str) -> None:
            progress(Notice(message))

        packages = load_problems(arguments.problems, options)
        problems = [
            printed_problem(each, samples(each, options, progress), chr(65 + i) * (len(packages) > 1), warn)
            for i, each in enumerate(packages)
        ]
        booklet = Booklet("Contest", problems)
        path.write_bytes(booklet_pdf(booklet, warn) if is_pdf else booklet_page(booklet))
    return 0
