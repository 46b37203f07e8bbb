"""The folders that `judge history --export` writes: PROBLEM/AUTHOR-ID/, holding one submission's files."""

import re
from collections.abc import Callable, Iterable, Iterator

from judge.model.problem import Files
from judge.model.record import Attempt

_LONGEST_NAME = 50  # characters, so that it fits in 255 bytes


def source_files(attempts: Iterable[Attempt], source_of: Callable[[int], Files]) -> Iterator[tuple[str, bytes]]:
    for submission, result, _, _ in attempts:
        folder = f"{_folder_name(result.problem or 'no-problem')}/{_folder_name(result.author or '')}-{submission.id}"
        for name, content in source_of(submission.id):
            # The database may come from someone else, so no name in it may lead out of the folder.
            yield "/".join([folder, *(part for part in name.split("/") if part not in ("", ".", ".."))]), content


def _folder_name(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name)[-_LONGEST_NAME:].strip("_-") or "_"
