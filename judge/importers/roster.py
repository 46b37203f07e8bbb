"""Reads a roster: a CSV list of students, as course sites and spreadsheets export it."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from judge import text
from judge.errors import UsageError
from judge.importers.names import folded
from judge.model.people import Student

_MAX_BYTES = 1 << 24
_MAX_TITLE_ROWS = 30
# The headings of each kind of column, the preferred one first.
_HEADINGS = {
    "name": ("name", "fullname", "studentname", "student", "displayname", "sortablename", "author", "contestant"),
    "first": ("firstname", "first", "givenname", "forename"),
    "last": ("lastname", "last", "surname", "familyname"),
    "id": ("id", "idnumber", "studentid", "studentnumber", "studentno", "userid", "sisuserid", "sisid", "identifier"),
    "login": ("username", "login", "loginid", "sisloginid", "githubusername", "github", "netid"),
    "email": ("email", "emailaddress", "mail"),
}
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows in Canvas's export


def read_roster(path: Path) -> list[Student]:
    header, rows = _read_table(path)
    columns = {
        kind: [index for heading in headings for index, cell in enumerate(header) if cell == heading]
        for kind, headings in _HEADINGS.items()
    }
    students: dict[str | int, tuple[int, Student]] = {}
    for line, row in rows:
        if any(row[len(header) :]):
            raise UsageError(f"{path}:{line}: more cells than headings; put quotes around a name that holds a comma")
        if list(map(_heading, row)) == header:
            continue
        cells = {kind: [row[i] for i in indexes if i < len(row) and row[i]] for kind, indexes in columns.items()}
        student = _student(cells)
        if student is None or student.name.lower() in _NOT_STUDENTS:
            continue
        if re.fullmatch(r"\d[.,]\d+E\+\d+", student.id or ""):
            raise UsageError(f"{path}:{line}: a spreadsheet rounded the id to {student.id}; format the column as text")
        first_line, first = students.setdefault(student.id or line, (line, student))
        if first.name != student.name:
            message = f"the id {student.id} is also on line {first_line}; give each student their own"
            raise UsageError(f"{path}:{line}: {message}")
    if not students:
        raise UsageError(f"{path}: lists no students; put one on each line under the headings")
    return [student for _, student in students.values()]


def _student(cells: dict[str, list[str]]) -> Student | None:
    ids = [re.sub(r'^="(.*)"$|^\'(.*)|^Participant (\d+)$|^(\d+)\.0$', r"\1\2\3\4", each) for each in cells["id"]]
    logins = cells["login"] + cells["email"]
    # Next to a First name column, a Name column holds the last name.
    if cells["first"] and not cells["last"] and not any(cells["first"][0] in name for name in cells["name"]):
        cells["last"] = cells["name"]
    joined = " ".join(cells["first"][:1] + cells["last"][:1])
    names = [joined] if cells["first"] and cells["last"] else [*cells["name"], joined, *logins, *ids]
    name = next((name for name in names if re.search(r"\w", name)), None)
    temporary = any(cell.startswith("Participant ") for cell in cells["id"][:1])
    return Student(name, next(iter(ids + logins), None), tuple(ids), tuple(logins), temporary) if name else None


def _read_table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings, and each row under them with its line number."""
    content = _read_text(path)
    known = {heading for headings in _HEADINGS.values() for heading in headings}
    lines = list(io.StringIO(content, newline=None))
    candidates = []
    for index, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        for delimiter in ",;\t|":
            header = [_heading(cell) for cell in next(csv.reader([line[:100_000]], delimiter=delimiter), [])]
            rank = (len(known.intersection(header)), -index, len(header), delimiter == ",")
            candidates.append((rank, delimiter, index + 1, header))
    if not any(known.intersection(header) for *_, header in candidates):
        raise UsageError(f"{path}:1: no column is headed name, id, email or username; add a line such as 'name,id'")
    _, delimiter, header_line, header = max(candidates)
    # With one column, the comma in `Lee, Ann` is not a delimiter.
    delimiter = delimiter if len(header) > 1 else "\t"
    reader = csv.reader(lines[header_line:], delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[int, list[str]]] = []
    line_number = header_line + 1
    try:
        for row in reader:
            if reader.line_num + header_line == len(lines) and row and row[-1].endswith("\n"):
                raise csv.Error("a quote is never closed")
            rows.append((line_number, [" ".join(cell.split()) for cell in row]))
            line_number = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}:{line_number}: {error}; mend the quotes, or save it again as CSV") from None
    return header, rows


def _read_text(path: Path) -> str:
    data = text.read_bounded(path, str(path), _MAX_BYTES, "the limit for a roster", "the roster cannot be read ({})")
    content = text.decode(data)
    if "\0" in content:
        raise UsageError(f"{path}: not a CSV file; in the spreadsheet, save it as 'CSV UTF-8'")
    return unicodedata.normalize("NFC", re.sub("[\x1a\u200b\ufeff]", "", content)).rstrip() + "\n"


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", folded(cell))
