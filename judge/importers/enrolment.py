"""Matches those who handed something in with the students on the roster."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from judge.importers.authors import Person
from judge.importers.names import folded
from judge.model.people import Student

_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"}


def enrolled(persons: Sequence[Person], roster: Sequence[Student], warn: Callable[[str], None]) -> list[Person]:
    """Everyone on the roster under its name and id, and then the other submitters."""
    index: dict[tuple[str, str], set[int]] = defaultdict(set)
    for place, student in enumerate(roster):
        for key in student_keys(student):
            index[key].add(place)
    matched: dict[int, list[Person]] = defaultdict(list)
    by_name: list[tuple[Person, set[int]]] = []
    for person in persons:
        named = next((index[key] for key in name_keys(person.name) if key in index), set())
        if len(sure := _by_id(person, named, index)) == 1:
            matched[min(sure)].append(person)
        else:
            by_name.append((person, named or sure))
    # Two people with ids of their own cannot both be the one student of that name.
    rivals: dict[int, list[Person]] = defaultdict(list, {place: list(found) for place, found in matched.items()})
    for person, places in by_name:
        if len(places) == 1:
            rivals[min(places)].append(person)
    others = []
    for person, places in by_name:
        if len(places) == 1 and sum(map(_is_told_apart, rivals[min(places)])) <= 1:
            matched[min(places)].append(person)
            continue
        others.append(person)
        shown = f"{person.name} ({person.id})" if person.id else person.name
        if places:
            warn(f"{shown} has a namesake and was not matched with the roster; put the id of the submission on it")
        else:
            warn(f"{shown} handed something in but is not on the roster")
    listed = [
        Person(student.name, student.id, [each for person in matched[place] for each in person.identities], student)
        for place, student in enumerate(roster)
    ]
    return listed + others


def _is_told_apart(person: Person) -> bool:
    return any(identity.id or identity.section for identity in person.identities)


def _by_id(person: Person, named: set[int], index: dict[tuple[str, str], set[int]]) -> set[int]:
    for identity in person.identities:
        places = index.get(("id", _id(identity.id)), set()) if identity.id else set()
        # Moodle's participant number can be someone else's id by chance.
        if identity.download and identity.name != "Participant":
            places = places & named
        if places:
            return places
    name = person.name
    if found := index.get(("id", _id(name))) or index.get(("login", name.casefold())):
        return found
    # As in `12345_Ann Lee`, or a username that the site put before the name.
    words = [word for word in re.split(r"[\s_()]+", name) if not word.isalpha() and len(word) > 3]
    keys = [key for word in words for key in (("id", _id(word)), ("login", word.casefold()))]
    return {place for key in keys for place in index.get(key, ())}


def student_keys(student: Student) -> Iterator[tuple[str, str]]:
    for each in student.ids:
        yield "id", _id(each)
    for login in student.logins:
        yield "login", login.casefold()
        yield "login", login.casefold().partition("@")[0]
        yield "name", _sorted_words(f"{login} {student.name}")
    yield from _exact_keys(student.name)
    yield "name", _sorted_words(student.name)
    words = _words(student.name)
    for turn in range(len(words)):  # Canvas runs the last and first names together
        yield "name", "".join(words[turn:] + words[:turn])


def name_keys(name: str) -> list[tuple[str, str]]:
    """The keys under which a name is looked up among those of `student_keys`, the most exact first."""
    return [*_exact_keys(name), ("name", _sorted_words(name)), ("name", _joined(name))]


def _exact_keys(name: str) -> Iterator[tuple[str, str]]:
    """The words in their order: with accents, then without."""
    last, _, first = name.partition(",")
    yield "exact", " ".join(re.findall(r"[^-\s_.]+", f"{first} {last}".casefold()))
    yield "ordered", " ".join(_words(f"{first} {last}"))


def _id(value: str) -> str:
    return value.casefold().lstrip("0")


def _words(name: str) -> list[str]:
    plain = "".join(_PLAIN_LETTERS.get(each, each) for each in folded(name) if each not in "'\u2019")
    return [word for word in re.split(r"[-\s_.,()]+", plain) if word]


def _sorted_words(name: str) -> str:
    return " ".join(sorted(_words(name)))


def _joined(name: str) -> str:
    return "".join(_words(name))
