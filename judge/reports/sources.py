"""The folders that `judge history --export` writes: PROBLEM/AUTHOR-ID/, holding one submission's files."""

from collections.abc import Callable, Iterable, Iterator

from judge.model.problem import Files
from judge.model.record import Attempt
from judge.reports.wording import file_stem


def source_files(attempts: Iterable[Attempt], source_of: Callable[[int], Files]) -> Iterator[tuple[str, bytes]]:
    for submission, result, *_ in attempts:
        problem, author = file_stem(result.problem or "", "no-problem"), file_stem(result.author or "", "student")
        folder = f"{problem}/{author}-{submission.id}"
        for name, content in source_of(submission.id):
            # The database may come from someone else, so no name in it may lead out of the folder.
            yield "/".join([folder, *(part for part in name.split("/") if part not in ("", ".", ".."))]), content
