"""Where a task keeps its statements."""

from pathlib import Path

from judge.formats.folder import Folder
from judge.formats.foreign import language_code

FOLDERS = ("statement", "testo")


def statement_files(
    folder: Folder, primary_language: str, suffixes: tuple[str, ...] = (".tex", ".md")
) -> dict[str, Path]:
    """By the code of their language, with the primary one first. A file is named after its language or its folder."""
    found: dict[str, Path] = {}
    for suffix in suffixes:
        for path in (path for top in FOLDERS for path in folder.entries(folder.path / top)):
            code = primary_language if path.stem in FOLDERS else language_code(path.stem)
            if code and path.suffix == suffix and path.is_file():
                found.setdefault(code, path)
    return dict(sorted(found.items(), key=lambda item: item[0] != primary_language))
