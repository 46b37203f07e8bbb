"""Takes hand-in times from a roster: Moodle's grading worksheet, or any with a column `submitted_at`."""

import contextlib
import re
from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime, tzinfo

from msgspec.structs import replace

from judge import text
from judge.downloads.roster import Roster
from judge.errors import UsageError
from judge.model.submissions import FoundSubmission

# Moodle's status, in English and in German.
_DRAFT = re.compile(r"(?i)\b(draft|entwurf)\b")
_LATE = re.compile(r"(?i)\b(late|zu spät|verspätet)\b")
_EXTENSION = re.compile(r"(?i)extension granted|verlängerung")
_NUMERIC_DATE = re.compile(r"(?<![\d:.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b")
_FROM_GERMAN = {
    "Januar": "Jan", "Jänner": "Jan", "Februar": "Feb", "März": "Mar", "Mai": "May", "Juni": "Jun", "Juli": "Jul",
    "Oktober": "Oct", "Okt": "Oct", "Dezember": "Dec", "Dez": "Dec",
    **dict.fromkeys(("Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag", "um", "Uhr"), ""),
}  # fmt: skip


def with_sheet_times(
    found: Sequence[FoundSubmission], roster: Roster, are_needed: bool, warn: Callable[[str], None]
) -> list[FoundSubmission]:
    """A file whose name has a time keeps that. A worksheet's time is only for a file from its own download.

    A time that cannot be read stops the command if times `are_needed` for the marks.
    """
    rows = {student: row for row, student in roster.students.items()}
    written = {row: _cell(roster, row, "submitted_at") for row in roster.students}
    day_first = _day_first(written.values())
    drafts, extended, other_sheet = (dict[str, None]() for _ in range(3))  # the names, in order
    timed = []
    for each in found:
        student = each.author.student
        if student and each.origin and not each.submitted_at:
            row, moodle = rows[student], [one for one in each.author.identities if one.download]
            is_from_moodle = "_assignsubmission_" in each.name
            if student.participant and is_from_moodle and student.participant not in {one.id for one in moodle}:
                other_sheet[student.name] = None
            elif is_from_moodle or not student.participant:
                status = _cell(roster, row, "status") if student.participant else ""
                time = _time(roster, row, written[row], day_first, are_needed)
                each = replace(each, submitted_at=time, late=each.late or bool(_LATE.search(status)))
                if _DRAFT.search(status):
                    drafts[student.name] = None
                if _EXTENSION.search(status):
                    extended[student.name] = None
        timed.append(each)
    path = roster.table.path
    if drafts:
        warn(f"{path}: {text.first_few(list(drafts), 20)} never submitted, but left a draft, which is graded as it is")
    if extended and are_needed:
        warn(f"{path}: Moodle gives {text.first_few(list(extended))} an extension; add it to `extensions`")
    if other_sheet and are_needed:
        names = text.first_few(list(other_sheet))
        warn(f"{path}: its times are not used for {names}, whose participant numbers are not those of the download")
    return timed


def _cell(roster: Roster, row: int, kind: str) -> str:
    """Moodle writes a dash for none."""
    cells = (roster.cell(row, column) for column in roster.columns[kind])
    return next((cell for cell in cells if cell not in ("", "-")), "")


def _day_first(column: Collection[str]) -> bool | None:
    """How to read 01/02/2026, if some date in the column shows that. With dots, the day always comes first."""
    dates = [found for each in column if (found := _NUMERIC_DATE.search(each))]
    orders = {
        int(each[1]) > 12 or each[2] == "." for each in dates if each[2] == "." or max(int(each[1]), int(each[3])) > 12
    }
    return orders.pop() if len(orders) == 1 else None


def _time(roster: Roster, row: int, written: str, day_first: bool | None, is_needed: bool) -> datetime | None:
    try:
        return _parsed(written, day_first) if written else None
    except ValueError as error:
        if not is_needed:
            return None
        place = f"{roster.table.path}:{roster.table.rows[row].line}"
        remedy = "write the times as in 2026-10-13 01:59, or download the sheet in English"
        raise UsageError(f"{place}: the time '{written[:60]}' {error}; {remedy}") from None


def _parsed(written: str, day_first: bool | None) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> tzinfo | int | None:
        if name and offset is None:
            raise ValueError(name)  # such as CST, which names several zones
        return UTC if offset == 0 else offset

    numeric = _NUMERIC_DATE.search(written)
    if numeric and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise ValueError("may have the day or the month first")
    plain = re.sub(r"(?<=\d)\.(?= [^\W\d])", "", written[:100])  # the dot of 13. Oktober
    plain = re.sub(r"[^\W\d]+", lambda word: _FROM_GERMAN.get(word[0], word[0]), plain)
    times = set()
    # What the text leaves out comes from the default, so two defaults show whether it is whole.
    for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)):
        with contextlib.suppress(ValueError, OverflowError):
            read = parser.parse(plain, default=default, dayfirst=bool(numeric and day_first), tzinfos=zone)
            times.add(datetime.fromisoformat(read.isoformat()))
    if len(times) != 1 or not 1970 < min(times).year < 2900:
        raise ValueError("lacks the year, the day or the hour" if len(times) > 1 else "is not understood")
    return times.pop()
