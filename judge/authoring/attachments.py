"""The files that a problem gives to its teams."""

from collections.abc import Iterator
from pathlib import Path

from judge import text
from judge.formats.folder import Folder
from judge.model.package import Package
from judge.model.problem import MIB, Files

_FOLDERS = ("attachments", "att")  # the second is CMS's
_MAX_BYTES = 256 * MIB  # of one problem's, which are held in memory


def attachments_of(package: Package) -> Files:
    """Its attachments, and the provided files of a problem in the judge's own format, as `judge handout` gives them.

    What another format builds with a submission is left out, since that is often a secret grader.
    """
    return tuple((dict(_provided(package)) | dict(attached(package))).items())


def attached(package: Package) -> Iterator[tuple[str, bytes]]:
    folder, left = Folder(Path(package.folders[0]), package.location, ()), _MAX_BYTES
    if not (top := folder.find(*_FOLDERS)) or not top.is_dir():
        return
    for name, entry in sorted(folder.walk(top), key=lambda each: text.natural_key(each[0])):
        path = Path(folder.file_path(entry))
        if (left := left - path.stat().st_size) < 0:
            folder.fail(top, f"holds more than {text.size(_MAX_BYTES)}, the limit; share the large files another way")
        if not name.isprintable():
            folder.fail(top, f"{name!r} cannot be the name of a download; rename it")
        yield name, text.read_bounded(path, folder.display_path(path), _MAX_BYTES)


def _provided(package: Package) -> Iterator[tuple[str, bytes]]:
    included, solution = package.rules.distinct_included if package.native else {}, package.solution
    secret = [content for name, content in solution.files if name == solution.entry] if solution else []
    for language, files in included.items():
        prefix = "" if language == "default" else f"{language}/"
        yield from ((prefix + name, content) for name, content in files if content not in secret)
