"""Lists what lies under a path, with every zip opened as if it were a folder."""

import itertools
import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from msgspec import Struct

from judge.archives import MOST_FOLDER_DEPTH, Allowance, unpack
from judge.errors import UsageError
from judge.languages.sources import is_environment, is_litter, is_part_of_environment
from judge.model.problem import MIB

NAMED_ZIP_LIMITS = (2048 * MIB, 200_000)  # bytes and entries
INNER_ZIP_LIMITS = (256 * MIB, 20_000)
ALL_INNER_ZIPS_LIMITS = (4096 * MIB, 1_000_000)
MOST_ZIP_DEPTH = 4

_ENVIRONMENT_NAME = re.compile(r"env(ironment)?s?(?![a-z])|^py(thon)?[\d.]*$", re.IGNORECASE)
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".zipx")


class Node(Struct):
    name: str
    shown: str  # as in class.zip/ann/main.py
    path: str  # of an opened zip, the folder that it was unpacked into
    children: "list[Node] | None" = None  # None for a file
    fault: str = ""  # why it cannot be read
    is_link: bool = False
    is_zip: bool = False
    zipped_bytes: int = 0  # of the zips in and under it

    @property
    def stem(self) -> str:
        if self.children is not None and not self.is_zip:
            return self.name
        return self.name.rpartition(".")[0].removesuffix(".tar") or self.name

    @property
    def suffix(self) -> str:
        stem, _, suffix = self.name.rpartition(".")
        return f".{suffix.lower()}" if stem and self.children is None else ""


def leaves(node: Node, above: tuple[Node, ...] = ()) -> Iterator[tuple[Node, ...]]:
    """The way from `node` down to each file and each empty folder."""
    if not node.children:
        yield (*above, node)
    for child in node.children or ():
        yield from leaves(child, (*above, node))


class Scanner:
    def __init__(self, workdir: Path, ignore: Collection[str]) -> None:
        self._ignore = frozenset(ignore) | {os.path.realpath(workdir)}
        self._folders = (workdir.resolve() / str(number) for number in itertools.count())

    def scan(self, path: Path) -> Node:
        real = os.path.realpath(path)
        if not os.path.isdir(real) and not os.path.isfile(real):
            raise UsageError(f"{path}: {'not a' if os.path.exists(real) else 'no such'} file or folder")
        if not os.access(real, os.R_OK):
            raise UsageError(f"{path}: cannot be read; check its permissions")
        name = _readable(os.path.basename(os.path.abspath(path)))
        root = Node(name, name, real)
        if os.path.isdir(real):
            self._list(root, 0)
        elif root.suffix == ".zip":
            self._open(root, Allowance(*NAMED_ZIP_LIMITS), str(path), 0)
        elif root.suffix in _OTHER_ARCHIVES:
            raise UsageError(f"{path}: only zip archives are read; unpack it and name the folder")
        if root.fault:
            raise UsageError(f"{path}: {root.fault}")
        self._open_inner(root, Allowance(*ALL_INNER_ZIPS_LIMITS), int(root.is_zip), 0)
        return root

    def _list(self, folder: Node, depth: int) -> None:
        folder.children = []
        if depth > MOST_FOLDER_DEPTH:
            folder.fault = f"folders nest more than {MOST_FOLDER_DEPTH} deep, the limit; move the program up"
            return
        try:
            with os.scandir(folder.path) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if not _is_junk(folder.path, entry.name) and entry.path not in self._ignore:
                        folder.children.append(self._node(entry, folder.shown, depth))
        except OSError as error:
            folder.fault = f"cannot be read ({error.strerror}); check its permissions"
        folder.zipped_bytes = sum(child.zipped_bytes for child in folder.children)

    def _node(self, entry: os.DirEntry[str], above: str, depth: int) -> Node:
        name = _readable(entry.name)
        node = Node(name, f"{above}/{name}", entry.path)
        if entry.is_symlink():
            node.is_link = True
        elif entry.is_dir():
            self._list(node, depth + 1)
        elif not entry.is_file():
            node.fault = "not an ordinary file; ask for the program again"
        elif (suffix := node.suffix) == ".zip":
            node.zipped_bytes = entry.stat().st_size + 1  # an empty file counts too
        elif suffix in _OTHER_ARCHIVES:
            node.fault = f"a {suffix} archive cannot be read; unpack it, or ask for a zip"
        return node

    def _open(self, node: Node, allowance: Allowance, shown_as: str, depth: int) -> None:
        folder = next(self._folders)
        unpack(Path(node.path), folder, allowance, shown_as, skip=is_litter)
        node.path, node.is_zip = str(folder), True
        self._list(node, depth)

    def _open_inner(self, node: Node, allowance: Allowance, zips_above: int, depth: int) -> None:
        """Neighbours get equal shares, smallest first, and what one leaves goes to the rest."""
        holders = sorted((each for each in node.children or () if each.zipped_bytes), key=lambda n: n.zipped_bytes)
        for done, holder in enumerate(holders):
            share = allowance.share(len(holders) - done)
            if holder.children is None and zips_above >= MOST_ZIP_DEPTH:
                holder.fault = f"zips nest more than {MOST_ZIP_DEPTH} deep, the limit; ask for one plain zip"
            elif holder.children is None:
                try:
                    self._open(holder, Allowance(*INNER_ZIP_LIMITS, share), holder.name, depth + 1)
                except UsageError as error:
                    holder.fault = str(error).removeprefix(f"{holder.name}: ")
            self._open_inner(holder, share, zips_above + holder.is_zip, depth + 1)


def _is_junk(folder: str, name: str) -> bool:
    """An environment under a name like `ann` may be all that Ann handed in, so it stays, as an empty folder."""
    if is_litter(name) or is_part_of_environment(folder, name):
        return True
    return _ENVIRONMENT_NAME.search(name) is not None and is_environment(folder, name)


def _readable(name: str) -> str:
    if name.isascii():
        return name
    raw = os.fsencode(name)
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:  # escapes keep two such names apart
        return raw.decode(errors="backslashreplace")
