"""The name under which a course site takes a student's letter back. It comes from the name of their download."""

import re
from typing import Literal, NamedTuple

# Moodle reads the second field between underscores as the participant's number, or the group's.
_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_(file|[a-z]+)")
# Canvas reads the first two fields that are numbers as the user's id, and the id of a file that they handed in.
_CANVAS = re.compile(r"(?!anon_|LATE_anon_)(.*?)_(LATE_|late_)?([1-9]\d*)_([1-9]\d*)_.")


class ReturnAddress(NamedTuple):
    site: Literal["Moodle", "Canvas"]
    prefix: str  # of the letter's name in the zip


def return_address(submission: str) -> ReturnAddress | None:
    """`submission` is where it was found, as in class.zip/Ann Lee_101_assignsubmission_file/main.py."""
    parts = submission.split("/")
    if moodle := next(filter(None, map(_MOODLE.match, parts)), None):
        return ReturnAddress("Moodle", f"{_plain(moodle[1])}_{moodle[2]}_assignsubmission_{moodle[3]}/")
    # The download itself may have a name such as cs_101_2026_fall.zip.
    if canvas := next(filter(None, map(_CANVAS.match, filter(_is_file, parts[1:] or parts))), None):
        return ReturnAddress("Canvas", f"{_plain(canvas[1])}_{canvas[2] or ''}{canvas[3]}_{canvas[4]}_")
    return None


def _is_file(part: str) -> bool:
    return "." in part


def _plain(name: str) -> str:
    """One field that is no number, and that is safe in a file's name."""
    name = re.sub(r"[^\w' -]|_", " ", name).strip()
    return name if name and not name.isdigit() else f"student {name}".strip()
