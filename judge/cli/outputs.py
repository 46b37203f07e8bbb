"""Writes the reports that `grade` and `report` were asked for."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from judge.cli.shared import print_json
from judge.errors import UsageError
from judge.model.results import Report
from judge.reports.documents import report_document
from judge.storage.database import Database
from judge.storage.record import RecordStore

_RESULTS_ARE_KEPT = "The results are kept; `judge report` writes it again"


def output_paths(arguments: Namespace) -> tuple[Path, ...]:
    """Checked before the work starts, rather than after it."""
    taken = {os.path.realpath(path) for path in (arguments.db, getattr(arguments, "roster", None)) if path}
    paths = []
    for flag in ("csv", "html", "junit", "feedback"):
        if (name := getattr(arguments, flag)) is None:
            continue
        path = Path(name)
        if os.path.realpath(path) in taken:
            raise UsageError(f"--{flag} {path}: this command already uses that file; name another")
        if path.exists() and path.is_dir() != (flag == "feedback"):
            raise UsageError(f"--{flag} {path}: must be a {'folder' if flag == 'feedback' else 'file'}")
        nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
            raise UsageError(f"--{flag} {path}: cannot be written; name another place")
        taken.add(os.path.realpath(path))
        paths.append(path)
    return tuple(paths)


def write_reports(report: Report, arguments: Namespace) -> None:
    if arguments.csv:
        from judge.reports.gradebook import gradebook_csv

        write_file(Path(arguments.csv), gradebook_csv(report))
    if arguments.junit:
        from judge.reports.junit import junit_xml

        write_file(Path(arguments.junit), junit_xml(report))
    if arguments.html:
        from judge.reports.page import html_page

        with Database(Path(arguments.db), writable=False) as database:
            store = RecordStore(database)
            write_file(
                Path(arguments.html), html_page(report, lambda result: store.source(int(result.submission_id or 0)))
            )
    if arguments.feedback:
        from judge.reports.feedback import feedback_files

        for name, content in feedback_files(report, arguments.reveal_secrets):
            write_file(Path(arguments.feedback, name), [content])
    if arguments.json:
        print_json(report_document(report))
    else:
        from judge.reports.terminal.standings import show_grades
        from judge.reports.terminal.style import console

        show_grades(console(), report)


def write_file(path: Path, chunks: Iterable[str], remedy: str = _RESULTS_ARE_KEPT) -> None:
    """An earlier report stays whole until the new one is."""
    is_stream = path.exists() and (path.is_symlink() or not path.is_file())
    temporary = path if is_stream else path.with_name(f".judge-{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("w", encoding="utf-8", newline="") as file:
            file.writelines(chunks)
        if not is_stream:
            temporary.replace(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. {remedy}") from None
    finally:
        if not is_stream:
            temporary.unlink(missing_ok=True)
