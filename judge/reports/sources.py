"""The folders that `judge history --export` writes: PROBLEM/AUTHOR-ID/, holding one submission's files.

JPlag takes each folder in PROBLEM/ as a submission. Dolos takes the files that PROBLEM/info.csv lists.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator

from judge.model.problem import Files
from judge.record.history import ListedSubmission
from judge.reports.gradebook import text_cell
from judge.reports.wording import file_stem, full_name
from judge.text import escape_surrogates

_DOLOS_COLUMNS = ("filename", "full_name", "submission_id", "status", "created_at")


def source_files(
    submissions: Iterable[ListedSubmission], source_of: Callable[[int], Files]
) -> Iterator[tuple[str, bytes]]:
    listed: dict[str, list[tuple[str, ...]]] = {}
    for submission, result, _, _ in submissions:
        problem, author = file_stem(result.problem or "", "no-problem"), file_stem(result.author or "", "student")
        time = (result.submitted_at or submission.received_at).isoformat(timespec="seconds")
        facts = text_cell(full_name(result.author or "", result.author_id)), str(submission.id), result.verdict, time
        for name, content in source_of(submission.id):
            # The database may come from someone else, so no name in it may lead out of the folder.
            parts = (part for part in name.split("/") if part not in ("", ".", ".."))
            path = "/".join([f"{author}-{submission.id}", *parts])
            if escape_surrogates(path) == path:  # Dolos cannot open a name that is not Unicode
                listed.setdefault(problem, []).append((path, *facts))
            yield f"{problem}/{path}", content
    for problem, rows in listed.items():
        table = io.StringIO()
        csv.writer(table).writerows([_DOLOS_COLUMNS, *rows])
        yield f"{problem}/info.csv", table.getvalue().encode()
