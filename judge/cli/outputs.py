"""Writes the reports that `grade` and `report` were asked for."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge import text
from judge.cli.shared import print_json
from judge.errors import UsageError
from judge.model.results import Report
from judge.record.reporting import Part
from judge.reports.documents import report_document
from judge.reports.terminal.progress import warn
from judge.reports.totals import with_own_columns

_LETTER_START_BYTES = 4096
_RESULTS_ARE_KEPT = "The results are kept; `judge report` writes it again"


def output_paths(arguments: Namespace) -> tuple[Path, ...]:
    """Checked before the work starts, rather than after it."""
    if arguments.lms_column and not arguments.lms_csv:
        raise UsageError("--lms-column names the column that --lms-csv fills in; add --lms-csv FILE")
    inputs = arguments.db, arguments.roster, arguments.problems, *getattr(arguments, "paths", ())
    taken = {os.path.realpath(path) for path in inputs if path and not os.path.isdir(path)}
    paths = []
    for flag in ("csv", "html", "junit", "feedback", "lms-csv", "lms-zip"):
        if (name := getattr(arguments, flag.replace("-", "_"))) is None:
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


def write_files(report: Report, parts: Sequence[Part], arguments: Namespace) -> None:
    report = with_own_columns(report)
    if arguments.csv:
        from judge.reports.gradebook import gradebook_csv

        write_file(Path(arguments.csv), gradebook_csv(report))
    if arguments.junit:
        from judge.reports.junit import junit_xml

        write_file(Path(arguments.junit), junit_xml(report))
    if arguments.html:
        from judge.reports.page import html_page

        page = html_page(report, lambda result: parts[0].book.store.source(int(result.submission_id or 0)))
        write_file(Path(arguments.html), page)
    if arguments.feedback:
        _write_letters(report, Path(arguments.feedback), arguments.reveal_secrets)
    if arguments.lms_csv:
        from judge.cli.course_site import sheet_file

        write_file(Path(arguments.lms_csv), [sheet_file(report, parts, arguments)])
    if arguments.lms_zip:
        from judge.cli.course_site import zip_file

        write_file(Path(arguments.lms_zip), [zip_file(report, parts, arguments)])


def print_report(report: Report, arguments: Namespace) -> None:
    if arguments.json:
        print_json(report_document(report))
    else:
        from judge.reports.terminal.grades import show_grades
        from judge.reports.terminal.style import console

        show_grades(console(), with_own_columns(report))


def _write_letters(report: Report, folder: Path, reveal_secrets: bool) -> None:
    """Older letters go first, since they may show secret tests or an outdated mark. Other files stay."""
    from judge.reports.feedback import feedback_files, is_letter

    older = []
    try:
        for path in filter(Path.is_file, folder.glob("*.txt")):
            with path.open("rb") as file:
                if is_letter(path.name, text.decode_start(file.read(_LETTER_START_BYTES))):
                    older.append(path)
        for path in older:
            path.unlink()
    except OSError as error:
        raise UsageError(f"{error.filename}: {error.strerror}. {_RESULTS_ARE_KEPT}") from None
    for name, content in feedback_files(report, reveal_secrets):
        if (path := folder / name).is_file():
            warn(f"{path} is not a letter, so it stays; move it away to get this student's letter")
        else:
            write_file(path, [content])
    if removed := sum(not path.exists() for path in older):
        message = f"{folder}: removed {text.count(removed, 'older letter')} that this report does not have"
        print(text.printable(message), file=sys.stderr)


def write_file(path: Path, chunks: Iterable[str | bytes], remedy: str = _RESULTS_ARE_KEPT) -> None:
    """An earlier report stays whole until the new one is."""
    is_stream = path.exists() and (path.is_symlink() or not path.is_file())
    temporary = path if is_stream else path.with_name(f".judge-{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("wb") as file:
            file.writelines(chunk.encode() if isinstance(chunk, str) else chunk for chunk in chunks)
        if not is_stream:
            temporary.replace(path)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. {remedy}") from None
    finally:
        if not is_stream:
            temporary.unlink(missing_ok=True)
