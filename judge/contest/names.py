"""Finds people by a name that a teacher typed."""

from collections.abc import Iterator, Mapping

from judge import text
from judge.model.people import Author


def people_called(people: Mapping[int, Author], name: str) -> list[int]:
    """By the name that reports show; or else by an id, a login, or a name in a download; or else without accents."""
    shown = [person for person, author in people.items() if author.name.casefold() == name.casefold()]
    for plain in (str.casefold, text.fold):
        wanted = plain(name)
        if found := shown or [person for person, author in people.items() if wanted in map(plain, _names(author))]:
            return found
    return []


def choices(people: Mapping[int, Author], found: list[int]) -> str:
    """How to name one of several people."""
    names = [people[person].name for person in found]
    if len(set(map(str.casefold, names))) < len(names):
        names = [people[person].id or people[person].name for person in found]
    return " or ".join(f"'{name}'" for name in names)


def _names(author: Author) -> Iterator[str]:
    student = author.student
    listed = (student.name, *student.ids, *student.logins) if student else ()
    usernames = [login.partition("@")[0] for login in student.logins] if student else []
    return filter(None, (author.name, author.id, *listed, *usernames, *(each.name for each in author.identities)))
