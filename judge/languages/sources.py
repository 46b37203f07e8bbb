"""Reads a program from a file or a folder."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from judge import text
from judge.errors import UsageError
from judge.model.problem import MIB, Files, Source

MAX_SOURCE_BYTES = 2 * MIB
MAX_SOURCE_FILES = 500
MAKEFILE = re.compile(r"(?i)(gnu)?makefile(\.txt)?")

_JUNK_NAME = re.compile(
    r"\..*|__MACOSX|__pycache__|node_modules|venv|site-packages|cmake-build-.*|CMakeFiles"
    r"|Thumbs\.db|desktop\.ini|~\$.*|#.*#"
    r"|.*(~|\.(bak|swp|tmp|orig|pyc|class|o|obj|exe|pdb|ilk|iml|dSYM|AssemblyInfo\.cs|g\.cs)|:Zone\.Identifier)",
    re.IGNORECASE | re.DOTALL,
)
_VIRTUALENV_ENTRIES = ("pyvenv.cfg", "bin", "scripts", "lib", "lib64", "include", "share", "etc", "man", "cachedir.tag")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".png", ".jpg", ".jpeg", ".gif", ".mp4")


def is_ignored_name(name: str) -> bool:
    """Whether an operating system, an editor or a build made this file, as with .DS_Store or main.o."""
    return _JUNK_NAME.fullmatch(name) is not None


def is_virtualenv_entry(folder: str, name: str) -> bool:
    return name.lower() in _VIRTUALENV_ENTRIES and os.path.isfile(f"{folder}/pyvenv.cfg")


def is_virtualenv(folder: str, name: str) -> bool:
    """Whether `name` is a virtual environment, or part of one that was created directly in `folder`."""
    if is_virtualenv_entry(folder, name):
        return True
    path = f"{folder}/{name}"
    if not (os.path.isfile(f"{path}/pyvenv.cfg") and os.access(path, os.R_OK)):
        return False
    return all(each.lower() in _VIRTUALENV_ENTRIES or is_ignored_name(each) for each in os.listdir(path))


def is_inside(path: str | Path, folder: str | Path) -> bool:
    """Whether `path`, with every link followed, lies in `folder`, which is a real path."""
    return (os.path.realpath(path) + "/").startswith(str(folder).rstrip("/") + "/")


def files_under(folder: Path) -> Iterator[Path]:
    """The folder's regular files, without junk, virtual environments, or links that lead out of it."""
    real = os.path.realpath(folder)
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_ignored_name(name) and not is_virtualenv(parent, name))
        for name in sorted(names):
            path = Path(parent, name)
            if not is_ignored_name(name) and path.is_file() and (not path.is_symlink() or is_inside(path, real)):
                yield path


def read_source(path: Path, language: str | None = None) -> Source:
    if not os.path.exists(path):
        raise UsageError("no such file or folder", subject=str(path))
    files = {path.name: path}
    if path.is_dir():
        wanted = (file for file in files_under(path) if file.suffix.lower() not in _DOCUMENTS)
        files = {file.relative_to(path).as_posix(): file for file in wanted}
    return Source(str(path), read_files(str(path), files), language, path=str(path))


def read_files(name: str, paths: Mapping[str, str | Path], max_bytes: int = MAX_SOURCE_BYTES) -> Files:
    if not paths:
        raise UsageError("holds no source file", subject=name)
    if len(paths) > MAX_SOURCE_FILES:
        raise UsageError(
            f"holds more than {MAX_SOURCE_FILES} files, the limit", subject=name, remedy="leave only the program"
        )
    files, left = [], max_bytes
    for relative, path in sorted(paths.items()):
        try:
            with open(path, "rb") as file:
                content = file.read(left + 1)
        except OSError as error:
            raise UsageError(f"{error.strerror}", subject=str(path)) from None
        left -= len(content)
        if left < 0:
            raise UsageError(f"larger than {text.size(max_bytes)}, the limit for a program's source", subject=name)
        files.append((os.fsencode(relative).decode(errors="replace"), content))
    return tuple(files)
