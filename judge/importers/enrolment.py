"""Matches authors with the students on the roster."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from judge import text
from judge.model.people import Author, Student


def match_roster(authors: Sequence[Author], roster: Sequence[Student], warn: Callable[[str], None]) -> list[Author]:
    """An author for each student on the roster, with the roster's name and id, and then the unmatched authors."""
    index: dict[tuple[str, str], set[int]] = defaultdict(set)
    for row, student in enumerate(roster):
        for key in student_keys(student):
            index[key].add(row)
    matched: dict[int, list[Author]] = defaultdict(list)
    by_name: list[tuple[Author, set[int]]] = []
    for author in authors:
        name_rows = next((index[key] for key in name_keys(author.name) if key in index), set())
        if len(id_rows := _rows_by_id(author, name_rows, index)) == 1:
            matched[min(id_rows)].append(author)
        else:
            by_name.append((author, name_rows or id_rows))
    # Two authors with their own ids or sections are different people, so they cannot match the same row.
    candidates: dict[int, list[Author]] = defaultdict(list, {row: list(found) for row, found in matched.items()})
    for author, rows in by_name:
        if len(rows) == 1:
            candidates[min(rows)].append(author)
    unmatched = []
    for author, rows in by_name:
        if len(rows) == 1 and sum(map(_has_id_or_section, candidates[min(rows)])) <= 1:
            matched[min(rows)].append(author)
            continue
        unmatched.append(author)
        shown = f"{author.name} ({author.id})" if author.id else author.name
        if rows:
            warn(f"{shown} has a namesake and was not matched with the roster; put the id of the submission on it")
        else:
            warn(f"{shown} handed something in but is not on the roster")
    listed = [
        Author(student.name, student.id, tuple(each for one in matched[row] for each in one.identities), student)
        for row, student in enumerate(roster)
    ]
    return listed + unmatched


def _has_id_or_section(author: Author) -> bool:
    return any(identity.id or identity.section for identity in author.identities)


def _rows_by_id(author: Author, name_rows: set[int], index: dict[tuple[str, str], set[int]]) -> set[int]:
    for identity in author.identities:
        rows = index.get(("id", normal_id(identity.id)), set()) if identity.id else set()
        # Moodle's participant number can be someone else's id by chance.
        if identity.download and identity.name != "Participant":
            rows = rows & name_rows
        if rows:
            return rows
    name = author.name
    if found := index.get(("id", normal_id(name))) or index.get(("login", name.casefold())):
        return found
    # As in `12345_Ann Lee`, or a username that the site put before the name.
    words = [word for word in re.split(r"[\s_()]+", name) if not word.isalpha() and len(word) > 3]
    keys = [key for word in words for key in (("id", normal_id(word)), ("login", word.casefold()))]
    return {row for key in keys for row in index.get(key, ())}


def student_keys(student: Student) -> Iterator[tuple[str, str]]:
    for each in student.ids:
        yield "id", normal_id(each)
    for login in student.logins:
        yield "login", login.casefold()
        yield "login", login.casefold().partition("@")[0]
        yield "name", _sorted_words(f"{login} {student.name}")
    yield from _exact_keys(student.name)
    yield "name", _sorted_words(student.name)
    words = name_words(student.name)
    for split in range(len(words)):  # Canvas runs the last and first names together
        yield "name", "".join(words[split:] + words[:split])


def name_keys(name: str) -> list[tuple[str, str]]:
    """The keys under which a name is looked up among those of `student_keys`, the most exact first."""
    return [*_exact_keys(name), ("name", _sorted_words(name)), ("name", "".join(name_words(name)))]


def _exact_keys(name: str) -> Iterator[tuple[str, str]]:
    """Keys that keep the order of the words, with and without accents. `Lee, Ann` counts as `Ann Lee`."""
    last, _, first = name.partition(",")
    yield "exact", " ".join(re.findall(r"[^-\s_.]+", f"{first} {last}".casefold()))
    yield "ordered", " ".join(name_words(f"{first} {last}"))


def normal_id(value: str) -> str:
    return value.casefold().lstrip("0")


def name_words(name: str) -> list[str]:
    return [word for word in re.split(r"[-\s_.,()]+", text.fold(name)) if word]


def _sorted_words(name: str) -> str:
    return " ".join(sorted(name_words(name)))
