"""A file and whose it is."""

import os

from msgspec import Struct

from judge.importers.tree import Node
from judge.languages.sources import is_inside
from judge.model.people import Identity


class Claim(Struct, kw_only=True):
    """A file, or an empty folder."""

    identity: Identity
    problem: str | None
    way: tuple[Node, ...]  # from the author's own file or folder down to it
    name: str  # what the author called it
    late: bool = False
    upload: int = 0  # Canvas numbers its files in the order of their arrival
    off_pattern: bool = False

    @property
    def node(self) -> Node:
        return self.way[-1]

    @property
    def folders(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.way[:-1])

    @property
    def fault(self) -> str:
        if not self.node.is_link:
            return self.node.fault
        home = next((node for node in reversed(self.way) if node.is_zip), self.way[0])
        if home.is_link or not is_inside(self.node.path, home.path):
            return "a link that leads outside its author's folder; ask for the file itself"
        return "" if os.path.exists(self.node.path) else "a link that leads nowhere; ask for the file itself"
