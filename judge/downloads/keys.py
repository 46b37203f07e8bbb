"""The keys under which a person's name, ids and logins are looked up."""

import re
from collections.abc import Iterator

from judge import text
from judge.model.people import Student

Key = tuple[str, str]


def student_keys(student: Student) -> Iterator[Key]:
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


def name_keys(name: str) -> list[Key]:
    """The keys under which a name is looked up among those of `student_keys`, the most exact first."""
    return [*_exact_keys(name), ("name", _sorted_words(name)), ("name", "".join(name_words(name)))]


def _exact_keys(name: str) -> Iterator[Key]:
    """Keys that keep the order of the words, with and without accents. `Lee, Ann` counts as `Ann Lee`."""
    last, _, first = name.partition(",")
    yield "exact", " ".join(re.findall(r"[^-\s_.]+", f"{first} {last}".casefold()))
    yield "ordered", " ".join(name_words(f"{first} {last}"))


def normal_id(value: str) -> str:
    return value.casefold().lstrip("0")


def name_words(name: str) -> list[str]:
    """Split at spaces and ASCII punctuation."""
    return [word for word in re.split(r"[\s!-/:-@[-`{-~]+", text.fold(name)) if word]


def _sorted_words(name: str) -> str:
    return " ".join(sorted(name_words(name)))
