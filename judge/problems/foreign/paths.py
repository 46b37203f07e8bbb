"""Finds the files that a package's settings name. As on Windows, case is ignored and backslashes work."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.problems.folder import Folder

DATA_FOLDERS = ("testdata", "data")
PLAIN_NAME = r"\w[\w.+-]{0,200}"


class Paths:
    def __init__(self, folder: Folder, top: Path) -> None:
        self.folder = folder
        self.top = top
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, written: str) -> Path | None:
        """None if there is no such file. Raises UsageError if it would lie outside the problem."""
        relative = os.path.normpath(written.replace("\\", "/").replace("\0", "?"))
        if relative.split("/")[0] in ("", "..") or relative[1:3] == ":/":
            raise UsageError(f"{self.folder.location}: {written} leads outside the problem; put a copy in it")
        path = self.top
        for part in relative.split("/"):
            if os.path.lexists(path / part):
                path /= part
            elif found := self._listing(path).get(part.lower()):
                path = found
            else:
                return None
        return path if self.folder.checked(path).is_file() else None

    def _listing(self, path: Path) -> dict[str, Path]:
        if path not in self._listings:
            self._listings[path] = {entry.name.lower(): entry for entry in self.folder.entries(path)}
        return self._listings[path]
