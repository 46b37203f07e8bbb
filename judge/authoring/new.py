"""Starts a problem, and describes problem.yaml to editors."""

import json
import os
from pathlib import Path

from judge.errors import UsageError
from judge.formats.native.settings import settings_schema
from judge.languages.sources import files_under


def schema_text() -> str:
    return json.dumps(settings_schema(), indent=2) + "\n"


def new_problem(folder: Path, language: str, subtasks: bool) -> list[str]:
    """The names of the files that it wrote."""
    files: dict[str, bytes] = {}
    # Each folder's files replace those of the folders before it, but a statement is added to.
    for layer in ("common", language, *(("subtasks", f"{language}_subtasks") if subtasks else ())):
        starter = Path(__file__).with_name("starter") / layer
        for path in files_under(starter):
            name = path.relative_to(starter).as_posix()
            files[name] = (files.get(name, b"") if name == "statement.md" else b"") + path.read_bytes()
    files["problem.schema.json"] = schema_text().encode()
    try:
        if os.path.lexists(folder) and (not folder.is_dir() or set(os.listdir(folder)) - {".git"}):
            raise UsageError(f"{folder}: is already there and is not an empty folder; name a new one")
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
    except OSError as error:
        raise UsageError(f"{folder}: {error.strerror}") from None
    return sorted(files)
