"""The tree of files in a download, and a file with its author and problem."""

import os
from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from judge.errors import Reason
from judge.languages.sources import is_inside
from judge.model.people import Identity


class Node(Struct):
    name: str
    shown_as: str  # as in class.zip/ann/main.py
    path: str  # on disk; for an archive, the folder that it was unpacked into; for a notebook, its script
    children: "list[Node] | None" = None  # None for a file
    error: Reason | None = None  # why it cannot be read
    is_link: bool = False
    is_archive: bool = False
    is_notebook: bool = False
    zipped_bytes: int = 0  # the total size of the archives at or below this node

    @property
    def stem(self) -> str:
        if self.children is not None and not self.is_archive:
            return self.name
        return self.name.rpartition(".")[0].removesuffix(".tar") or self.name

    @property
    def suffix(self) -> str:
        if self.is_notebook:
            return ".py"
        stem, _, suffix = self.name.rpartition(".")
        return f".{suffix.lower()}" if stem and self.children is None else ""


class SiteDetails(Struct, frozen=True):
    """What a course site's name for a file says, apart from its author."""

    attempt: str = ""  # the same for the files that were handed in together
    number: int = 0  # greater for a later file
    time: datetime | None = None
    late: bool = False
    is_entry: bool = False  # the site wrote the file: a receipt, a text entry or a link


class SubmittedFile(Struct):
    """A file or an empty folder, with its author and problem."""

    chain: tuple[Node, ...]  # from the author's top file or folder down to this file
    name: str  # what the author called it, without what a course site added
    identity: Identity = Identity("")
    problem: str | None = None
    origin: str = ""  # the real path of the command-line argument that it was found under
    site: SiteDetails = SiteDetails()
    bare_name: str = ""  # `name` without the part that --pattern reads the author from
    misses_pattern: bool = False  # --pattern was given and does not match it

    def __post_init__(self) -> None:
        self.bare_name = self.bare_name or self.name
        if self.node.is_notebook:
            self.name, self.bare_name = (f"{os.path.splitext(name)[0]}.py" for name in (self.name, self.bare_name))

    @property
    def node(self) -> Node:
        return self.chain[-1]

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.chain[:-1])

    @property
    def error(self) -> Reason | None:
        if not self.node.is_link:
            return self.node.error
        top = next((node for node in reversed(self.chain) if node.is_archive), self.chain[0])
        if top.is_link or not is_inside(self.node.path, top.path):
            return Reason("a link that leads outside its author's folder", "ask for the file itself")
        return (
            None if os.path.exists(self.node.path) else Reason("a link that leads nowhere", "ask for the file itself")
        )


def leaves(node: Node, parents: tuple[Node, ...] = ()) -> Iterator[tuple[Node, ...]]:
    """For each file and each empty folder, the chain of nodes from `node` down to it."""
    if not node.children:
        yield (*parents, node)
    for child in node.children or ():
        yield from leaves(child, (*parents, node))
