"""The contest folder that holds a problem, and which of its files the problem may link to."""

import os
import re
from pathlib import Path

from judge.errors import UsageError
from judge.languages.sources import is_inside
from judge.yamlfile import YamlFile

_MARKERS = tuple(f"{stem}.{suffix}" for stem in ("contest", "problems") for suffix in ("yaml", "yml", "json"))
_PRIVATE_NAME = (
    r"(?i)\..*|accounts\d*(\..*)?|contest\.(ya?ml|json)|.*(roster|passwords).*"  # CMS keeps passwords in contest.yaml
    r"|.*\.(csv|tsv|xlsx?|ods|db|sqlite3?)|.*-(wal|shm|journal)"
)
_DATABASE_START = b"SQLite format 3\0"


def contest_folder(problem: Path, archive: Path | None) -> Path | None:
    """`problem` is a real path. It lies in the contest's folder, or in its `problems`, and in the same zip."""
    places = (problem.parent, problem.parent.parent) if problem.parent.name == "problems" else (problem.parent,)
    inside = (place for place in places if not archive or is_inside(place, archive))
    return next((place for place in inside if any(os.path.isfile(place / name) for name in _MARKERS)), None)


def is_private(file: Path, contest: Path) -> bool:
    """Whether this real path may be the accounts, a roster, a database or its passwords, or is hidden."""
    if any(re.fullmatch(_PRIVATE_NAME, part) for part in file.relative_to(contest).parts):
        return True
    if file in _private_by_settings(contest):
        return True
    try:
        with file.open("rb") as stream:
            return stream.read(len(_DATABASE_START)) == _DATABASE_START
    except OSError:  # whoever reads it next says why
        return False


def _private_by_settings(contest: Path) -> set[Path]:
    """The real paths of the files beside the contest's own that are private, and of those that its settings name."""
    found = [path for path in contest.iterdir() if re.fullmatch(_PRIVATE_NAME, path.name)]
    for path in contest.iterdir():
        if path.suffix.lower() in (".yaml", ".yml", ".json") and path.is_file():
            try:
                data = YamlFile(path, as_text=True).data
            except UsageError:  # so it is no contest file that could be used
                continue
            named = (data.get(key) for key in ("roster", "db")) if isinstance(data, dict) else ()
            found += [contest / name for name in named if isinstance(name, str) and "\0" not in name]
    return {Path(os.path.realpath(path)) for path in found}
