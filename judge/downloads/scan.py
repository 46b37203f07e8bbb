"""Scans a path into a tree of files, in which each archive is unpacked and treated as a folder."""

import itertools
import os
import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from judge.archives import MAX_FOLDER_DEPTH, UnpackBudget, unpack
from judge.downloads.names import is_scratch_file
from judge.downloads.notebook import notebook_script
from judge.downloads.tar import unpack_tar
from judge.downloads.tree import Node
from judge.errors import Reason, UsageError
from judge.languages.sources import is_ignored_name, is_virtualenv, is_virtualenv_entry
from judge.model.problem import MIB

NAMED_ZIP_LIMITS = (2048 * MIB, 200_000)  # bytes and entries
INNER_ZIP_LIMITS = (256 * MIB, 20_000)
ALL_INNER_ZIPS_LIMITS = (4096 * MIB, 1_000_000)
MAX_ZIP_DEPTH = 4

_ENVIRONMENT_NAME = re.compile(r"env(ironment)?s?(?![a-z])|^py(thon)?[\d.]*$", re.IGNORECASE)
_UNPACKERS = {".zip": unpack, ".tar": unpack_tar, ".gz": unpack_tar, ".tgz": unpack_tar}
_OTHER_ARCHIVES = (".rar", ".7z", ".bz2", ".xz", ".zst", ".zipx")


class Scanner:
    def __init__(self, workdir: Path, ignore: Collection[str]) -> None:
        self._ignore = frozenset(ignore) | {os.path.realpath(workdir)}
        self._new_paths = (workdir.resolve() / str(number) for number in itertools.count())

    def scan(self, path: Path) -> Node:
        real = os.path.realpath(path)
        if not os.path.isdir(real) and not os.path.isfile(real):
            raise UsageError(f"{path}: {'not a' if os.path.exists(real) else 'no such'} file or folder")
        if not os.access(real, os.R_OK):
            raise UsageError(f"{path}: cannot be read; check its permissions")
        name = _display_name(os.path.basename(os.path.abspath(path)))
        root = Node(name, name, real)
        if os.path.isdir(real):
            self._list(root, 0)
        elif root.suffix in _UNPACKERS:
            self._unpack(root, UnpackBudget(*NAMED_ZIP_LIMITS), str(path), 0)
        elif root.suffix in _OTHER_ARCHIVES:
            raise UsageError(f"{path}: only zip and .tar.gz archives are read; unpack it and name the folder")
        elif root.suffix == ".ipynb":
            self._convert(root)
        if root.error and root.children is not None:
            raise UsageError(f"{path}: {root.error}")
        self._unpack_nested(root, UnpackBudget(*ALL_INNER_ZIPS_LIMITS), int(root.is_archive), 0)
        return root

    def _list(self, folder: Node, depth: int) -> None:
        folder.children = []
        if depth > MAX_FOLDER_DEPTH:
            folder.error = Reason(f"folders nest more than {MAX_FOLDER_DEPTH} deep, the limit", "move the program up")
            return
        try:
            with os.scandir(folder.path) as entries:
                for entry in sorted(entries, key=lambda entry: entry.name):
                    if not _is_junk(folder.path, entry.name) and entry.path not in self._ignore:
                        folder.children.append(self._node(entry, folder.shown_as, depth))
        except OSError as error:
            folder.error = Reason(f"cannot be read ({error.strerror})", "check its permissions")
        suffixes = {child.suffix for child in folder.children if not is_scratch_file(child.name)}
        folder.children = [
            each for each in folder.children if not (is_scratch_file(each.name) and each.suffix in suffixes)
        ]
        folder.zipped_bytes = sum(child.zipped_bytes for child in folder.children)

    def _node(self, entry: os.DirEntry[str], parent_path: str, depth: int) -> Node:
        name = _display_name(entry.name)
        node = Node(name, f"{parent_path}/{name}", entry.path)
        if entry.is_symlink():
            node.is_link = True
        elif entry.is_dir():
            self._list(node, depth + 1)
        elif not entry.is_file():
            node.error = Reason("not an ordinary file", "ask for the program again")
        elif (suffix := node.suffix) in _UNPACKERS:
            node.zipped_bytes = entry.stat().st_size + 1  # so that an empty zip is tried too
        elif suffix in _OTHER_ARCHIVES:
            node.error = Reason(f"a {suffix} archive cannot be read", "unpack it, or ask for a zip")
        elif suffix == ".ipynb":
            self._convert(node)
        return node

    def _convert(self, notebook: Node) -> None:
        try:
            script = notebook_script(Path(notebook.path), notebook.name)
        except UsageError as error:
            notebook.error = error.reason_for(notebook.name)
            return
        path, date = next(self._new_paths), os.path.getmtime(notebook.path)
        path.write_bytes(script.encode())
        os.utime(path, (date, date))
        notebook.path, notebook.is_notebook = str(path), True

    def _unpack(self, node: Node, budget: UnpackBudget, shown_as: str, depth: int) -> None:
        folder = next(self._new_paths)
        _UNPACKERS[node.suffix](Path(node.path), folder, budget, shown_as, is_ignored_name)
        node.path, node.is_archive = str(folder), True
        self._list(node, depth)

    def _unpack_nested(self, node: Node, budget: UnpackBudget, zips_above: int, depth: int) -> None:
        """Unpacks the zips below `node`, smallest first. Siblings share the budget, so none can use it all up."""
        with_zips = sorted((each for each in node.children or () if each.zipped_bytes), key=lambda n: n.zipped_bytes)
        for done, child in enumerate(with_zips):
            share = budget.share(len(with_zips) - done)
            if child.children is None and zips_above >= MAX_ZIP_DEPTH:
                child.error = Reason(f"zips nest more than {MAX_ZIP_DEPTH} deep, the limit", "ask for one plain zip")
            elif child.children is None:
                try:
                    self._unpack(child, UnpackBudget(*INNER_ZIP_LIMITS, share), child.name, depth + 1)
                except UsageError as error:
                    child.error = error.reason_for(child.name)
            self._unpack_nested(child, share, zips_above + child.is_archive, depth + 1)


def _is_junk(folder: str, name: str) -> bool:
    """Whether to skip an entry. A virtual environment named like a person (`ann`) is kept, so Ann gets a row."""
    if is_ignored_name(name) or is_virtualenv_entry(folder, name):
        return True
    return _ENVIRONMENT_NAME.search(name) is not None and is_virtualenv(folder, name)


def _display_name(name: str) -> str:
    raw = os.fsencode(name)
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:  # escapes keep two such names apart
        return raw.decode(errors="backslashreplace")
