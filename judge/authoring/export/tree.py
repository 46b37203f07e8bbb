"""An exported package as a dict of files (`Tree`), and how it is written to disk: completely or not at all."""

import os
import re
import shutil
import tempfile
from collections.abc import Container, Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from judge import text
from judge.errors import UsageError
from judge.model.problem import Blob

_MAX_NAME_LENGTH = 200  # leaves room for a number and an extension within 255


class Link(NamedTuple):
    target: str  # from the top of the package


class Script(NamedTuple):
    content: bytes


Tree = dict[str, bytes | Blob | Link | Script]


def legal_name(name: str, taken: Container[str] = ()) -> str:
    """`name` with only the characters that Kattis allows, and with `_` in front while it is `taken`."""
    name = text.unaccented(name)
    name = re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", name.replace("/", "-"))[-_MAX_NAME_LENGTH:].lstrip(".-")
    while name in taken:
        name = f"_{name}"
    return name


def under(folder: str, tree: Tree) -> Tree:
    return {f"{folder}/{name}": content for name, content in tree.items()}


def as_yaml(data: Mapping[str, object]) -> bytes:
    return yaml.safe_dump(dict(data), sort_keys=False, allow_unicode=True).encode()


def require_empty_folder(folder: Path) -> None:
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or os.listdir(folder)):
            raise UsageError(f"{folder}: is already there and is not an empty folder; name a new one")
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}") from None


def write(tree: Tree, folder: Path) -> None:
    """Writes the package. An existing empty folder is kept, since it may be a mount point or the current folder."""
    require_empty_folder(folder)
    present = folder.exists()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder if present else folder.parent) as temporary:
            staged = Path(temporary, "package")
            _write_files(staged, tree)
            if present:
                for path in list(staged.iterdir()):
                    path.rename(folder / path.name)
            else:
                staged.rename(folder)
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}") from None


def _write_files(top: Path, tree: Tree) -> None:
    top.mkdir()
    for name, content in tree.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Blob):
            shutil.copyfile(content.path, path)
        elif isinstance(content, Link):
            path.symlink_to(os.path.relpath(top / content.target, path.parent))
        elif isinstance(content, Script):
            path.write_bytes(content.content)
            path.chmod(0o755)
        else:
            path.write_bytes(content)
