"""Decides which identities are one person, and gives each person a name of their own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from judge.model.people import Author, Identity, Student

ANONYMOUS = ("participant", "anon")


class Person(Struct):
    name: str
    id: str | None
    identities: list[Identity]  # empty for the absent
    student: Student | None = None


def people(identities: Iterable[Identity], warn: Callable[[str], None]) -> list[Person]:
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for identity in identities:
        by_name[identity.name.casefold()].append(identity)
    found = []
    for name, namesakes in by_name.items():
        if len(namesakes) == 1 or (name not in ANONYMOUS and _is_one_person(namesakes)):
            found.append(Person(namesakes[0].name, next((each.id for each in namesakes if each.id), None), namesakes))
            continue
        apart: dict[tuple[str | None, str, str], list[Identity]] = defaultdict(list)
        for identity in namesakes:
            apart[identity.id, identity.section, identity.name].append(identity)
        found += [Person(group[0].name, group[0].id, group) for group in apart.values()]
        if name not in ANONYMOUS and len({each.download for each in namesakes}) > 1:
            warn(f"several students are called {namesakes[0].name}, so their downloads cannot be joined; see the ids")
    return found


def _is_one_person(namesakes: list[Identity]) -> bool:
    """Moodle's ids differ from one download to the next, so only two within a download prove two people."""
    numbered = {(each.download, each.id) for each in namesakes if each.id}
    sections = {each.section for each in namesakes if each.section}
    return len(numbered) == len({download for download, _ in numbered}) and len(sections) <= 1


def authors(persons: Sequence[Person]) -> list[Author]:
    counts = Counter(person.name for person in persons)
    taken: Counter[str] = Counter()
    found = []
    for person in persons:
        mark = person.id or next((each.section for each in person.identities), "")
        name = wanted = f"{person.name} ({mark})" if mark and counts[person.name] > 1 else person.name
        while taken[name]:
            taken[wanted] += 1
            name = f"{wanted} ({taken[wanted]})"
        taken[name] += 1
        found.append(Author(name, person.id, tuple(person.identities), person.student))
    return found
