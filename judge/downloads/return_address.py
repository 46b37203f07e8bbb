"""The name under which a course site takes a student's letter back. It comes from the name of their download."""

import re
from typing import Literal, NamedTuple

from judge.model.people import Author

# Moodle reads the second field between underscores as the participant's number.
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?P<plugin>file|[a-z]+)")
# Canvas reads the first two fields that are numbers as the user's id, and the id of a file that they handed in.
# The id in an anonymous download is no user's.
_CANVAS = re.compile(r"(?!(?:LATE_)?anon_)(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_(?P<upload>[1-9]\d*)_.")


class ReturnAddress(NamedTuple):
    site: Literal["Moodle", "Canvas"]
    id: str  # the student's on that site
    prefix: str  # of the letter's name in the zip


def return_address(submission: str, author: Author) -> ReturnAddress | None:
    """`submission` is where it was found, as in class.zip/Ann Lee_101_assignsubmission_file/main.py.

    Only an id that was taken as this author's counts, so that no letter goes to someone else.
    """
    ids = {identity.id for identity in author.identities}
    for part in submission.split("/"):
        if (found := _MOODLE.match(part)) and found["id"] in ids:
            prefix = f"{_plain(found['name'])}_{found['id']}_assignsubmission_{found['plugin']}/"
            return ReturnAddress("Moodle", found["id"], prefix)
        if (found := _CANVAS.match(part)) and found["id"] in ids:
            prefix = f"{_plain(found['name'])}_{found['late'] or ''}{found['id']}_{found['upload']}_"
            return ReturnAddress("Canvas", found["id"], prefix)
    return None


def _plain(name: str) -> str:
    """One field that is no number, and that is safe in a file's name."""
    name = re.sub(r"[^\w' -]|_", " ", name).strip()
    return name if name and not name.isdigit() else f"student {name}".strip()
