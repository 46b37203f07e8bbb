import io
import tarfile
import tempfile
import warnings
import zipfile
from pathlib import Path

import pytest

from judge.downloads.collect import collect
from judge.downloads.roster import load_roster

EXTENSIONS = {".py", ".c", ".cpp", ".java", ".js", ".rs", ".go"}


class Inbox:
    """Writes what students handed in, and collects it."""

    def __init__(self, root):
        self.root, self.warnings = root, []

    @staticmethod
    def _pairs(files):
        """Files come as a dict, or as a list of names and of (name, content)."""
        pairs = files.items() if isinstance(files, dict) else files
        return [(each, "print(input())\n") if isinstance(each, str) else each for each in pairs]

    def zipped(self, files):
        buffer = io.BytesIO()
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self._pairs(files):
                archive.writestr(name, content)
        return buffer.getvalue()

    def tarred(self, files, mode="w:gz"):
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode=mode) as archive:
            for name, content in self._pairs(files):
                entry = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
                entry.size = len(content)
                archive.addfile(entry, io.BytesIO(content.encode() if isinstance(content, str) else content))
        return buffer.getvalue()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def put(self, files, name="handed"):
        if name.endswith(".zip"):
            return self.write(name, self.zipped(files))
        for relative, content in self._pairs(files):
            self.write(f"{name}/{relative}", content)
        return self.root / name

    def collect(self, *paths, problems=("deathstar",), roster=None, columns=None, encoding=None, **options):
        titles = problems if isinstance(problems, dict) else {name: name for name in problems}
        workdir = Path(tempfile.mkdtemp(dir=self.root))
        roster = roster and load_roster(roster, encoding, columns, self.warnings.append)
        rows = collect(paths, titles, EXTENSIONS, workdir, roster=roster, warn=self.warnings.append, **options)
        assert all(bool(row.files) != bool(row.reason) for row in rows)
        return rows

    def summary(self, *paths, **options):
        rows = self.collect(*paths, **options)
        return [f"{row.author.name}|{row.problem}|{' '.join(sorted(row.files))}" for row in rows]


@pytest.fixture
def inbox(tmp_path):
    return Inbox(tmp_path)
