"""Groups the identities found in downloads into authors, and gives each author a unique name."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from judge.model.people import Author, Identity

_ANONYMOUS = re.compile(r"(?i)anon|participante?|teilnehmer(?:[\W_]?in)?")


def is_anonymous(name: str) -> bool:
    """Whether Canvas or Moodle gives every student this name."""
    return _ANONYMOUS.fullmatch(name) is not None


def group_identities(identities: Iterable[Identity], warn: Callable[[str], None]) -> list[Author]:
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for identity in identities:
        by_name[identity.name.casefold()].append(identity)
    found = []
    for name, namesakes in by_name.items():
        if len(namesakes) == 1 or (not is_anonymous(name) and _is_one_person(namesakes)):
            first_id = next((each.id for each in namesakes if each.id), None)
            found.append(Author(namesakes[0].name, first_id, tuple(namesakes)))
            continue
        groups: dict[tuple[str | None, str, str], list[Identity]] = defaultdict(list)
        for identity in namesakes:
            groups[identity.id, identity.section, identity.name].append(identity)
        found += [Author(group[0].name, group[0].id, tuple(group)) for group in groups.values()]
        if not is_anonymous(name) and len({each.download for each in namesakes}) > 1:
            warn(f"several students are called {namesakes[0].name}, so their downloads cannot be joined; see the ids")
    return found


def _is_one_person(namesakes: list[Identity]) -> bool:
    """False for two sections, or two ids in one download. Ids may differ between downloads, as Moodle's do."""
    ids = {(each.download, each.id) for each in namesakes if each.id}
    sections = {each.section for each in namesakes if each.section}
    return len(ids) == len({download for download, _ in ids}) and len(sections) <= 1


def with_unique_names(authors: Sequence[Author]) -> list[Author]:
    counts = Counter(author.name for author in authors)
    taken: Counter[str] = Counter()
    found = []
    for author in authors:
        qualifier = author.id or next((each.section for each in author.identities), "")
        name = wanted = f"{author.name} ({qualifier})" if qualifier and counts[author.name] > 1 else author.name
        while taken[name]:
            taken[wanted] += 1
            name = f"{wanted} ({taken[wanted]})"
        taken[name] += 1
        found.append(replace(author, name=name))
    return found
