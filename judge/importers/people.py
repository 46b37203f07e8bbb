"""Recognises the authors of a download among the people who were graded before.

Joining two students would give one the other's marks, so a doubtful author is kept apart, with a warning.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.importers.authors import is_anonymous
from judge.importers.keys import Key, name_keys, name_words, normal_id, student_keys
from judge.model.people import Author

_LASTING_IDS = ("roster", "login", "email", "site")  # unlike Moodle's, which change with the assignment
_MIN_UNIQUE_ID = 4  # characters; a shorter id may be only a row number


class Match(NamedTuple):
    people: list[int]  # the earlier people who are this author; several if a roster has now joined them
    author: Author  # with all that is now known of them


class _Profile:
    """What an author can be recognised by."""

    def __init__(self, author: Author, use_roster_keys: bool) -> None:
        self.author, student = author, author.student
        self.ids: dict[str, set[str]] = defaultdict(set)  # by kind
        self.names: set[str] = set()
        for identity in author.identities:
            name = identity.name.casefold()
            self.names.add(f"{name} {identity.id}" if is_anonymous(name) else name)
            if identity.id:
                self.ids["temporary" if identity.download else "site"].add(normal_id(identity.id))
            self.ids["section"].update(filter(None, [identity.section]))
        if student:
            self.ids["temporary"].update(map(normal_id, student.ids[: student.id_is_temporary]))
            self.ids["roster"].update(map(normal_id, student.ids[student.id_is_temporary :]))
            for login in student.logins:
                self.ids["email" if "@" in login else "login"].add(login.casefold())
            self.names |= {student.name.casefold(), *self.ids["login"], *self.ids["email"]}
        self.lasting_ids = {each for kind in _LASTING_IDS for each in self.ids[kind]}
        # A name is looked up under the `sought` keys, among the `offered` keys of the other side.
        self.sought: set[Key] = {("found", name) for name in self.names}
        self.sought.add(("shown", f"{author.name} {author.id}"))  # format 1 kept no other name
        # A name that has changed is known by any one of its words, and an id of the same kind.
        long_ids = [f"{kind} {each}" for kind in _LASTING_IDS for each in self.ids[kind] if len(each) >= _MIN_UNIQUE_ID]
        words = [word for word in name_words(author.name) if word.isalpha()]
        self.sought.update(("id and word", f"{each} {word}") for each in long_ids for word in words)
        self.offered = self.sought.union(student_keys(student) if student else ())
        for name in self.names if use_roster_keys else ():
            self.sought.update(name_keys(name), [("id", normal_id(name)), ("login", name)])

    @property
    def is_namesake(self) -> bool:
        """Whether an id was added to its name, as in `Wei Wang (101)`."""
        return self.author.name.endswith(")") and self.author.name.casefold() not in self.names

    def conflicts_with(self, other: "_Profile") -> bool:
        """Whether their ids or sections show two people. A shared id outweighs any that differ."""
        if self.lasting_ids & other.lasting_ids:
            return False
        pairs = [(self.ids[kind], other.ids[kind]) for kind in (*_LASTING_IDS, "section")]
        return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)

    def likeness(self, other: "_Profile") -> int:
        """How well this new author fits an earlier person. With 0, only as loosely as a roster matches names."""
        could_be_any_section = other.ids["section"] and not self.ids["section"]
        if (self.author.name, self.author.id) == (other.author.name, other.author.id) and not could_be_any_section:
            return 4
        if set().union(*self.ids.values()) & set().union(*other.ids.values()):
            return 3
        if self.names & other.names:
            return 1 if could_be_any_section else 2
        return 0

    def is_distinct_from(self, other: "_Profile") -> bool:
        """For two earlier people: whether they were kept apart on purpose."""
        names_agree = bool(self.sought & other.offered or other.sought & self.offered)
        namesakes = names_agree and (self.is_namesake or other.is_namesake)
        return namesakes or bool(self.author.student and other.author.student) or self.conflicts_with(other)


def recognise(authors: Sequence[Author], people: Mapping[int, Author], warn: Callable[[str], None]) -> list[Match]:
    """One match for each author. No earlier person is given to two authors."""
    any_roster = any(each.student for each in (*authors, *people.values()))
    new = [_Profile(author, any_roster) for author in authors]
    known = {person: _Profile(author, any_roster) for person, author in people.items()}
    claims: dict[int, dict[int, int]] = defaultdict(dict)  # for each person, the likeness of each author
    doubts: dict[int, str] = {}  # by author: what to say if no earlier person turns out to be them
    for position, person in _related(new, known):
        if new[position].conflicts_with(known[person]):
            doubts[position] = "has another id or section than"
        else:
            claims[person][position] = new[position].likeness(known[person])
    candidates: dict[int, dict[int, list[int]]] = defaultdict(dict)  # for each author, the people by likeness
    for person, likenesses in sorted(claims.items()):
        best = max(likenesses.values())
        if len(rivals := [position for position, each in likenesses.items() if each == best]) == 1:
            candidates[rivals[0]].setdefault(best, []).append(person)
        doubts |= dict.fromkeys(rivals, "cannot be told from")
    matches, taken = [], {(each.name, each.id): person for person, each in people.items()}
    for position, author in enumerate(authors):
        same: list[int] = []
        for _, tier in sorted(candidates[position].items(), reverse=True):
            if not any(known[a].is_distinct_from(known[b]) for a, b in itertools.combinations(same + tier, 2)):
                same += tier
        if position in doubts and not same:
            warn(f"{author.name} {doubts[position]} a namesake who was graded earlier, and so has separate rows")
        combined = _combined(author, [known[person] for person in same])
        matches.append(Match(sorted(same), _with_free_name(combined, same, taken)))
    return matches


def _related(new: Sequence[_Profile], known: Mapping[int, _Profile]) -> Iterator[tuple[int, int]]:
    """Each author and earlier person whose names agree."""
    offering: dict[Key, set[int]] = defaultdict(set)
    seeking: dict[Key, set[int]] = defaultdict(set)
    for person, profile in known.items():
        for index, keys in ((offering, profile.offered), (seeking, profile.sought)):
            for key in keys:
                index[key].add(person)
    for position, profile in enumerate(new):
        groups = [*(offering[key] for key in profile.sought), *(seeking[key] for key in profile.offered)]
        yield from ((position, person) for person in set().union(*groups))


def _combined(author: Author, earlier: Sequence[_Profile]) -> Author:
    """A roster's name is kept over a download's, and a namesake keeps the id in their name."""
    everyone = [author, *(each.author for each in earlier)]
    settled = [each for each in everyone if each.student] or [each.author for each in earlier if each.is_namesake]
    shown = (settled or everyone)[0]
    # The folder that a Moodle id belongs to is temporary; only the fact that there is one is worth keeping.
    found = (
        replace(identity, download=identity.download and "moodle")
        for each in everyone[::-1]
        for identity in each.identities
    )
    known_id = shown.id or (None if shown.student else next((each.id for each in everyone if each.id), None))
    return Author(shown.name, known_id, tuple(dict.fromkeys(found)), shown.student)


def _with_free_name(author: Author, people: Sequence[int], taken: dict[tuple[str, str | None], int]) -> Author:
    """Reports tell people apart by name and id, so a second `ann` becomes `ann (section2)` or `ann (2)`."""
    suffixes = itertools.chain(filter(None, (each.section for each in author.identities)), itertools.count(2))
    name = author.name
    while (name, author.id) in taken and taken[name, author.id] not in people:
        name = f"{author.name} ({next(suffixes)})"
    taken[name, author.id] = min(people, default=0)
    return replace(author, name=name)
