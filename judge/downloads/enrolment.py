"""Matches authors with the students on the roster.

A match gives a student that author's marks, so where a name and an id disagree, it always warns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.downloads.authors import is_anonymous
from judge.downloads.keys import Key, name_keys, name_words, normal_id, student_keys
from judge.downloads.roster import Roster, check_columns
from judge.downloads.tree import SubmittedFile
from judge.model.people import Author, Identity, Student

_GROUP_NAME = re.compile(r"(?i).*(\d|\b(group|team|gruppe)\b)")


class _Evidence(NamedTuple):
    """The rows of the roster that an author's name and id point to."""

    by_name: set[int]
    by_id: set[int]


def match_roster(authors: Sequence[Author], roster: Roster, warn: Callable[[str], None]) -> list[Author]:
    """An author for each student on the roster, with the roster's name and id, and then the unmatched authors."""
    matcher = _Matcher(authors, roster, warn)
    found = {author: matcher.rows(author) for author in authors}
    # Two authors with their own ids or sections are different people, so only an id can give one of them the row.
    claims = Counter(min(rows) for author, rows in found.items() if len(rows) == 1 and _has_id_or_section(author))
    matched: dict[int, list[Author]] = defaultdict(list)
    unmatched = []
    for author, rows in found.items():
        if len(rows) == 1 and (claims[min(rows)] <= 1 or matcher.is_certain(author, rows)):
            matched[min(rows)].append(author)
            matcher.warn_of_another_id(author, min(rows))
            continue
        unmatched.append(author)
        if rows:
            warn(f"{_shown(author)} has a namesake and was not matched with the roster; put the submission's id on it")
        else:
            warn(f"{_shown(author)} handed something in but is not on the roster")
    check_columns([author.name for author in unmatched if not found[author]], len(authors), roster, warn)
    listed = [
        Author(student.name, student.id, tuple(each for one in matched[row] for each in one.identities), student)
        for row, student in roster.students.items()
    ]
    return listed + unmatched


class _Matcher:
    def __init__(self, authors: Sequence[Author], roster: Roster, warn: Callable[[str], None]) -> None:
        self._roster, self._warn = roster, warn
        self._index: dict[Key, set[int]] = defaultdict(set)
        for row, student in roster.students.items():
            for key in student_keys(student):
                self._index[key].add(row)
        # How many of the listed students follow each text before a dash.
        splits = (split for author in authors for split in _dash_splits(author.name))
        self._prefixes = Counter(prefix for prefix, rest in splits if self._first(name_keys(rest)))
        self._evidence = {author: self._look_up(author) for author in authors}
        # The students who are found by name show whether the download's ids are the roster's kind of id.
        votes = [bool(by_name & by_id) for author, (by_name, by_id) in self._evidence.items() if author.id and by_name]
        is_canvas_export = any(heading.startswith("SIS ") for heading in roster.headings)
        self._ids_differ = False in votes
        self._ids_agree = not self._ids_differ and (bool(votes) or is_canvas_export)
        self._most_ids_agree = is_canvas_export or 2 * sum(votes) >= len(votes)

    def rows(self, author: Author) -> set[int]:
        by_name, by_id = self._evidence[author]
        if not by_id or by_name & by_id:
            return by_name & by_id or by_name
        owner = self._roster.students[min(by_id)]
        conflict = f"the roster gives the id of {_shown(author)} to {owner.name}"
        use_ids = self._use_ids()
        if by_name:
            self._warn(f"{conflict}, but the name decides; {use_ids}")
            return by_name
        if len(by_id) > 1 or _lacks_a_name(author, owner):
            return by_id
        if not self._ids_differ and _is_same_name(author.name, owner.name):
            return by_id
        if self._ids_agree or is_anonymous(author.name):
            use_names = f"if that is wrong, use {self._roster.flag('id', 'participant')}"
            self._warn(f"{conflict}, who gets the work; {use_names}")
            return by_id
        self._warn(f"{conflict}, who does not get the work; {use_ids}")
        return set()

    def warn_of_another_id(self, author: Author, row: int) -> None:
        """The author may be a namesake of this student, from another class."""
        student = self._roster.students[row]
        if author.id and student.ids and self._most_ids_agree and not self._evidence[author].by_id:
            conflict = f"the roster gives {student.name} another id than that of {_shown(author)}"
            self._warn(f"{conflict}, but the name decides; {self._use_ids()}")

    def _use_ids(self) -> str:
        return f"if the ids are right, use {self._roster.flag('name', 'first', 'last')}"

    def is_certain(self, author: Author, rows: set[int]) -> bool:
        """Whether an id or a login gives these rows."""
        return rows <= self._evidence[author].by_id or rows <= self._first(_id_keys(author.name))

    def _look_up(self, author: Author) -> _Evidence:
        name = author.name
        by_id = {row for identity in author.identities for row in self._rows_with_id(identity)}
        if by_name := self._first([*_id_keys(name), *name_keys(name)]):
            return _Evidence(by_name, by_id)
        # As in `12345_Ann Lee`, or a username that the site put before the name.
        words = re.split(r"[\s_()]+", name)
        codes = [word for word in words if not word.isalpha() and len(word) > 3 and self._first(_id_keys(word))]
        if by_code := {row for code in codes for row in self._first(_id_keys(code))}:
            rest = " ".join(word for word in words if word not in codes)
            return _Evidence(self._first(name_keys(rest)) or by_code, by_code)
        return _Evidence(self._without_group(author, by_id), by_id)

    def _rows_with_id(self, identity: Identity) -> set[int]:
        rows = self._first([("id", normal_id(identity.id))] if identity.id else [])
        if not identity.download:
            return rows
        # Moodle's participant number is some other kind of id only by chance.
        students = self._roster.students
        numbered = {row for row in rows if students[row].participant == identity.id}
        return numbered or (rows if is_anonymous(identity.name) else rows & self._first(name_keys(identity.name)))

    def _without_group(self, author: Author, by_id: set[int]) -> set[int]:
        """Moodle may write `Team Red-Ann Lee`. But `Anne-Marie Lee` is not Marie Lee."""
        for prefix, rest in _dash_splits(author.name) if _is_from_moodle(author) else ():
            rows = self._first(name_keys(rest))
            is_group = _GROUP_NAME.match(prefix) or self._prefixes[prefix] > 1
            if rows & by_id or (rows and is_group):
                return rows
        return set()

    def _first(self, keys: Iterable[Key]) -> set[int]:
        return next((self._index[key] for key in keys if key in self._index), set())


def _id_keys(name: str) -> list[Key]:
    return [("id", normal_id(name)), ("login", name.casefold())]


def _dash_splits(name: str) -> list[tuple[str, str]]:
    return [(name[: dash.start()], name[dash.end() :]) for dash in re.finditer("-", name)]


def _lacks_a_name(author: Author, student: Student) -> bool:
    """Whether the download or the roster has only an id, so that nothing can contradict it."""
    if is_anonymous(author.name):
        return student.id_is_temporary or not _is_from_moodle(author)
    return author.name == author.id or student.name in (*student.ids, *student.logins)


def _is_same_name(found: str, listed: str) -> bool:
    """Whether one is part of the other, as `ann` is of Ann Lee, and Ann Lee of `leeannmarie`."""
    ours, theirs = name_words(found), name_words(listed)
    return set(ours) <= set(theirs) or all(word in "".join(ours) for word in theirs)


def _is_from_moodle(author: Author) -> bool:
    return any(identity.download for identity in author.identities)


def _has_id_or_section(author: Author) -> bool:
    return any(identity.id or identity.section for identity in author.identities)


def _shown(author: Author) -> str:
    return f"{author.name} ({author.id})" if author.id else author.name


def share_group_work(
    files: Mapping[Identity, list[SubmittedFile]], roster: Roster, warn: Callable[[str], None]
) -> dict[Identity, list[SubmittedFile]]:
    """The same files, with a copy of each group's for each student whom the roster puts in that group."""
    members: dict[str, list[Student]] = defaultdict(list)
    for row, student in roster.students.items():
        for group in {_key(roster.cell(row, column)) for column in roster.columns["group"]} - {""}:
            members[group].append(student)
    for student in roster.students.values():  # a group that is named after a student is that student
        members.pop(_key(student.name), None)
    shared: dict[Identity, list[SubmittedFile]] = defaultdict(list)
    for identity, own in files.items():
        # A plain folder called 10A is more likely to hold a class than to be the work of all of it.
        is_from_site = identity.id or identity.download
        if not is_from_site or not (students := members.get(_key(identity.name))):
            shared[identity] += own
            continue
        warn(f"the work of {identity.name} counts for {text.count(len(students), 'member')} of that group")
        for student in students:
            member = replace(identity, name=student.name, id=student.participant or student.id)
            shared[member] += [replace(file, identity=member) for file in own]
    return shared


def _key(group: str) -> str:
    """Canvas runs the words together."""
    return "".join(name_words(group))
