"""Decides which columns of a roster hold names, ids and logins: from their headings, or from `--roster-columns`."""

import re
from collections.abc import Mapping, Sequence

from judge import text
from judge.errors import UsageError, suggestion

Headings = Mapping[str, Sequence[str]]  # for each kind of column, the preferred heading first

# In English, then in German.
USUAL_HEADINGS: Headings = {
    "name": (
        *("name", "full name", "student name", "student", "display name", "sortable name", "author", "contestant"),
        "vollständiger name",
    ),
    "first": ("first name", "first", "given name", "forename", "vorname"),
    "last": ("last name", "last", "surname", "family name", "nachname", "familienname"),
    "id": (
        *("id", "id number", "student id", "student number", "student no", "user id", "sis user id", "sis id"),
        *("identifier", "matrikelnummer", "matrikelnr", "id-nummer"),
    ),
    "participant": (),  # Moodle's number after a word in any language, as in `Participant 123`
    "login": (
        *("username", "login", "login id", "sis login id", "github username", "github", "netid"),
        *("anmeldename", "benutzername"),
    ),
    "email": ("email", "email address", "mail", "e-mail-adresse"),
    "group": ("group", "gruppe"),
    "submitted_at": ("submitted at", "last modified (submission)", "zuletzt geändert (abgabe)"),
    "status": ("status",),  # as in Moodle's `Draft (not submitted)`
}
ABOUT_WORK = ("submitted_at", "status")  # the kinds that say nothing of who a student is


def parse_columns(flag: str) -> Headings:
    """`first=Prénom,last=Nom` as headings. A heading may hold a comma."""
    headings: dict[str, list[str]] = {kind: [] for kind in USUAL_HEADINGS}
    for piece in re.split(r"[,;](?=\s*\w+\s*=)", flag):
        kind, _, heading = (part.strip() for part in piece.partition("="))
        if not heading:
            raise UsageError(f"--roster-columns '{flag}': write KIND=HEADING, as in 'first=Prénom,last=Nom,id=No'")
        if kind.lower() not in headings:
            raise UsageError(f"--roster-columns: '{kind}' is no kind of column; {suggestion(kind, headings)}")
        headings[kind.lower()].append(heading)
    return headings


def find_columns(cells: Sequence[str], headings: Headings) -> dict[str, list[int]]:
    """For each kind, the indexes of the cells that hold one of its headings."""
    keys = list(map(heading_key, cells))
    return {
        kind: [index for wanted in map(heading_key, own) for index, key in enumerate(keys) if key == wanted]
        for kind, own in headings.items()
    }


def heading_key(cell: str) -> str:
    """Headings are compared without case, accents or punctuation, unless that leaves nothing, as of `#`."""
    return re.sub(r"[\W_]", "", text.fold(cell)) or cell.strip()
