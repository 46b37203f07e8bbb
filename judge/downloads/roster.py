"""Reads a roster: a list of students, as course sites and spreadsheets export it."""

import re
import shlex
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from judge import text
from judge.downloads.keys import name_words
from judge.downloads.table import Table, read_table
from judge.errors import UsageError, suggestion
from judge.model.people import Student

_Headings = Mapping[str, Sequence[str]]  # for each kind of column, the preferred heading first

# In English, then in German.
_USUAL_HEADINGS: _Headings = {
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
_ABOUT_WORK = ("submitted_at", "status")  # the kinds that say nothing of who a student is
_MAX_SHOWN = 4
_MAX_SOUGHT = 20
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows in Canvas's export
_PARTICIPANT = re.compile(r"(?:Participante?|Teilnehmer(?:\W?in)?) ?(\d+)")
_SUMMARY = re.compile(
    r"(?i)(?:(?:grand|class) )?(?:(?:sub)?totals?|sum|average|mean|median|count|summe|gesamt|durchschnitt|mittelwert)"
    r"(?: (?:number of )?students?)?"
)


class Roster(Struct, frozen=True):
    table: Table
    columns: dict[str, list[int]]  # for each kind, as in --roster-columns
    students: dict[int, Student]  # by index in the table's rows
    are_columns_named: bool  # by the user

    @property
    def headings(self) -> list[str]:
        return list(map(_clean, self.table.rows[0].cells))

    @property
    def unused_columns(self) -> list[int]:
        used = {index for indexes in self.columns.values() for index in indexes}
        return [index for index, heading in enumerate(self.headings) if heading and index not in used]

    def cell(self, row: int, column: int) -> str:
        cells = self.table.rows[row].cells
        return _clean(cells[column]) if column < len(cells) else ""

    def flag(self, *without: str) -> str:
        """The flag that names the columns that were used, other than those of the given kinds."""
        kinds = [kind for kind in self.columns if kind not in without]
        pairs = (f"{kind}={self.headings[index]}" for kind in kinds for index in self.columns[kind])
        return f"--roster-columns {shlex.quote(','.join(pairs))}"


def load_roster(
    path: Path, encoding: str | None = None, columns: str | None = None, warn: Callable[[str], None] = lambda _: None
) -> Roster:
    """`encoding` and `columns` are the values of --encoding and --roster-columns."""
    headings = _parse_columns(columns) if columns else _USUAL_HEADINGS
    known = {
        heading_key(heading) for kind, own in headings.items() if kind not in ("group", *_ABOUT_WORK) for heading in own
    }
    table = read_table(path, encoding, lambda cells: len(known.intersection(map(heading_key, cells))), warn)
    found = find_columns(table.rows[0].cells, headings)
    if columns:
        _check_named_columns(table, headings)
        # A time that went unread would cost no late penalty, so these are found by their usual headings too.
        usual = find_columns(table.rows[0].cells, _USUAL_HEADINGS)
        found |= {kind: found[kind] or usual[kind] for kind in _ABOUT_WORK}
    elif not any(own for kind, own in found.items() if kind not in _ABOUT_WORK):
        raise UsageError(
            f"{path}:1: no column is headed name, id, email or username; add a line such as 'name,id', "
            "or name the columns, as in --roster-columns 'first=Prénom,last=Nom,id=No'"
        )
    roster = Roster(table, found, _students(table, found, warn), bool(columns))
    if not columns and (unused := [roster.headings[index] for index in roster.unused_columns]):
        shown = ", ".join(unused[:_MAX_SHOWN]) + (", ..." if len(unused) > _MAX_SHOWN else "")
        warn(f"{path}: read as with {roster.flag()}; not used: {shown}")
    return roster


def check_columns(missing: Sequence[str], authors: int, roster: Roster, warn: Callable[[str], None]) -> None:
    """Looks for the `missing` authors in the unused columns, and stops if most of the `authors` are there."""
    if roster.are_columns_named or not missing:
        return
    sample = missing[:_MAX_SOUGHT]
    hits = {column: _names_in_column(sample, roster, column) for column in roster.unused_columns}
    if not (found := set().union(*hits.values())):
        if 2 * len(missing) > authors and not roster.unused_columns:
            warn(f"{roster.table.path}: lists few of the authors; it was read as with {roster.flag()}")
        return
    columns = ", ".join(f"'{roster.headings[column]}'" for column in hits if hits[column])
    message = (
        f"{roster.table.path}: authors are named under {columns}, which was not understood; "
        f"add it to {roster.flag()} as name=, first=, last=, id=, login=, email= or group="
    )
    if 2 * len(missing) * len(found) / len(sample) > authors:
        raise UsageError(message)
    warn(message)


def _names_in_column(names: Sequence[str], roster: Roster, column: int) -> set[str]:
    """The names that hold all of one of the column's cells, as `leeann` holds `Ann`."""
    cells = {tuple(name_words(roster.cell(row, column).partition("@")[0])) for row in roster.students}
    cells = {words for words in cells if len("".join(words)) > 2 or not "".join(words).isascii()}
    joined = {name: "".join(name_words(name)) for name in names}
    return {name for name in names if any(all(word in joined[name] for word in words) for words in cells)}


def _check_named_columns(table: Table, headings: _Headings) -> None:
    line, cells, _ = table.rows[0]
    for heading in (heading for own in headings.values() for heading in own):
        if heading_key(heading) not in map(heading_key, cells):
            raise UsageError(f"{table.path}:{line}: no column is headed '{heading}'; {suggestion(heading, cells)}")


def _students(table: Table, columns: dict[str, list[int]], warn: Callable[[str], None]) -> dict[int, Student]:
    header = list(map(heading_key, table.rows[0].cells))
    students: dict[int, Student] = {}
    first_with_id: dict[str | int, int] = {}
    for index, (line, cells, _) in enumerate(table.rows):
        place, row = f"{table.path}:{line}", list(map(_clean, cells))
        if any(row[len(header) :]):
            raise UsageError(f"{place}: more cells than headings; put quotes around a name that holds a comma")
        student = _student({kind: [row[i] for i in own if i < len(row) and row[i]] for kind, own in columns.items()})
        if not student or student.name.lower() in _NOT_STUDENTS or list(map(heading_key, row)) == header:
            continue
        if _SUMMARY.fullmatch(words := " ".join(re.findall(r"[^\W\d]+", " ".join(row)))):
            warn(f"{place}: '{words}' is not taken as a student")
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id or ""):
            raise UsageError(f"{place}: a spreadsheet rounded the id to {student.id}; format the column as text")
        first = first_with_id.setdefault(student.id or line, index)
        if students.setdefault(first, student).name != student.name:
            first_line = table.rows[first].line
            raise UsageError(f"{place}: the id {student.id} is also on line {first_line}; give each student their own")
    if not students:
        raise UsageError(f"{table.path}: lists no students; put one on each line under the headings")
    return students


def _student(cells: dict[str, list[str]]) -> Student | None:
    ids = [re.sub(r'^="(.*)"$|^\'(.*)|^(\d+)\.0$', r"\1\2\3", each) for each in cells["id"]]
    participants = [re.sub(r"^\D+", "", each) for each in cells["participant"]]
    numbered = [found[1] for each in ids if (found := _PARTICIPANT.fullmatch(each))]
    shown = participants + [_PARTICIPANT.sub(r"\1", each) for each in ids]  # a lasting id, if the sheet has one
    ids = list(dict.fromkeys(participants + numbered + shown))
    is_temporary = bool(participants or numbered)
    logins = cells["login"] + cells["email"]
    # Next to a First name column, a Name column holds the last name.
    if cells["first"] and not cells["last"] and not any(_holds(name, cells["first"][0]) for name in cells["name"]):
        cells["last"] = cells["name"]
    joined = " ".join(cells["first"][:1] + cells["last"][:1])
    names = [joined] if cells["first"] and cells["last"] else [*cells["name"], joined, *logins, *ids]
    name = next((name for name in names if re.search(r"\w", name)), None)
    return Student(name, next(iter(shown + logins), None), tuple(ids), tuple(logins), is_temporary) if name else None


def _holds(name: str, first_name: str) -> bool:
    """Peter Lee holds Peter, but Petersen does not. Names in scripts without case may have no spaces."""
    is_caseless = name.lower() == name.upper()
    return first_name in name if is_caseless else set(name_words(first_name)) < set(name_words(name))


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(re.sub("[\x1a\u200b\ufeff]", "", cell).split()))


def _parse_columns(flag: str) -> _Headings:
    """`first=Prénom,last=Nom` as headings. A heading may hold a comma."""
    headings: dict[str, list[str]] = {kind: [] for kind in _USUAL_HEADINGS}
    for piece in re.split(r"[,;](?=\s*\w+\s*=)", flag):
        kind, _, heading = (part.strip() for part in piece.partition("="))
        if not heading:
            raise UsageError(f"--roster-columns '{flag}': write KIND=HEADING, as in 'first=Prénom,last=Nom,id=No'")
        if kind.lower() not in headings:
            raise UsageError(f"--roster-columns: '{kind}' is no kind of column; {suggestion(kind, headings)}")
        headings[kind.lower()].append(heading)
    return headings


def find_columns(cells: Sequence[str], headings: _Headings) -> dict[str, list[int]]:
    """For each kind, the indexes of the cells that hold one of its headings."""
    keys = list(map(heading_key, cells))
    return {
        kind: [index for wanted in map(heading_key, own) for index, key in enumerate(keys) if key == wanted]
        for kind, own in headings.items()
    }


def heading_key(cell: str) -> str:
    """Headings are compared without case, accents or punctuation, unless that leaves nothing, as of `#`."""
    return re.sub(r"[\W_]", "", text.fold(cell)) or cell.strip()
