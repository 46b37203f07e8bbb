"""Recognises the authors of a download, a roster's students and a contest's teams among the people of the record.

Joining two students would give one the other's marks, so a doubtful author is kept apart, with a warning.
"""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.downloads.authors import is_anonymous
from judge.downloads.keys import Key, name_keys, name_words, normal_id, student_keys
from judge.model.people import Author, Identity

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
            if not is_named_by_id(author, identity):
                self.names.add(f"{name} {identity.id}" if is_anonymous(name) else name)
            if identity.id:
                self.ids["temporary" if identity.download else "site"].add(normal_id(identity.id))
            self.ids["section"].update(filter(None, [identity.section]))
        if student:
            self.ids["temporary"].update(map(normal_id, filter(None, [student.participant])))
            self.ids["roster"].update(map(normal_id, student.lasting_ids))
            for login in student.logins:
                self.ids["email" if "@" in login else "login"].add(login.casefold())
            self.names |= {student.name.casefold(), *self.ids["login"], *self.ids["email"]}
        self.lasting_ids = {each for kind in _LASTING_IDS for each in self.ids[kind]}
        # A name is looked up under the `sought` keys, among the `offered` keys of the other side.
        self.sought: set[Key] = {("found", name) for name in self.names}
        self.sought.add(("shown", f"{author.name} {author.id}"))
        # A name that has changed is known by any one of its words, and an id of the same kind.
        long_ids = [f"{kind} {each}" for kind in _LASTING_IDS for each in self.ids[kind] if len(each) >= _MIN_UNIQUE_ID]
        words = [word for word in name_words(author.name) if word.isalpha()]
        self.sought.update(("id and word", f"{each} {word}") for each in long_ids for word in words)
        self.offered = self.sought.union(student_keys(student) if student else ())
        if author.team:  # a file may be named after it, but another contest's team is not found by it
            self.offered.add(("found", author.team.casefold()))
        for name in self.names if use_roster_keys else ():
            self.sought.update(name_keys(name), [("id", normal_id(name)), ("login", name)])

    def conflicts_with(self, other: "_Profile") -> bool:
        """Whether their ids or sections show two people. A shared id outweighs any that differ."""
        if self.lasting_ids & other.lasting_ids:
            return False
        pairs = [(self.ids[kind], other.ids[kind]) for kind in (*_LASTING_IDS, "section")]
        return any(ours and theirs and ours.isdisjoint(theirs) for ours, theirs in pairs)

    def likeness(self, other: "_Profile") -> int:
        """How well this new author fits an earlier person. With 0, only as loosely as a roster matches names."""
        could_be_any_section = other.ids["section"] and not self.ids["section"]
        if _shown(self.author) == _shown(other.author) and not could_be_any_section:
            return 4
        if set().union(*self.ids.values()) & set().union(*other.ids.values()):
            return 3
        if self.names & other.names:
            return 1 if could_be_any_section else 2
        return 0

    def is_distinct_from(self, other: "_Profile") -> bool:
        """For two earlier people: whether they were kept apart on purpose."""
        names_agree = bool(self.sought & other.offered or other.sought & self.offered)
        namesakes = names_agree and (_is_namesake(self.author) or _is_namesake(other.author))
        are_listed = (self.author.student and other.author.student) or (self.author.team and other.author.team)
        return namesakes or bool(are_listed) or self.conflicts_with(other)


def is_named_by_id(author: Author, identity: Identity) -> bool:
    """Whether a student's file is named only by a number on the roster, which may be another's tomorrow."""
    student = author.student
    return student is not None and (identity.name.isdigit() or identity.name in student.ids)


def recognise(
    authors: Sequence[Author],
    people: Mapping[int, Author],
    warn: Callable[[str], None],
    settled: Mapping[int, int] | None = None,
) -> list[Match]:
    """One match for each author. No earlier person is given to two authors.

    `settled` gives the people of those authors who are already known, by their position.
    """
    taken = {_shown(each): person for person, each in people.items()}
    found = {position: [person] for position, person in (settled or {}).items()}
    claimed = set((settled or {}).values())
    for position, author in enumerate(authors):  # most are just as they were last time
        person = taken.get(_shown(author))
        if person and person not in claimed and position not in found and _is_unchanged(author, people[person]):
            found[position] = [person]
            claimed.add(person)
    left = {position: author for position, author in enumerate(authors) if position not in found}
    others = {person: author for person, author in people.items() if person not in claimed}
    if left and others:
        found |= _most_alike(left, others, warn)
    matches = []
    for position, author in enumerate(authors):
        same = found.get(position, [])
        combined = _combined(author, [people[person] for person in same])
        matches.append(Match(sorted(same), _with_free_name(combined, same, taken)))
    return matches


def _shown(author: Author) -> tuple[str, str | None]:
    return author.name, author.id


def _is_unchanged(author: Author, earlier: Author) -> bool:
    return _combined(author, [earlier]) == earlier


def _most_alike(
    authors: Mapping[int, Author], people: Mapping[int, Author], warn: Callable[[str], None]
) -> dict[int, list[int]]:
    """For each author, the earlier people who are they."""
    any_roster = any(each.student for each in (*authors.values(), *people.values()))
    new = {position: _Profile(author, any_roster) for position, author in authors.items()}
    known: dict[int, _Profile] = {}
    claims: dict[int, dict[int, int]] = defaultdict(dict)  # for each person, the likeness of each author
    doubts: dict[int, str] = {}  # by author: what to say if no earlier person turns out to be them
    for position, person, profile in _related(new, people, any_roster):
        known[person] = profile
        if new[position].conflicts_with(profile):
            doubts[position] = "has another id or section than"
        else:
            claims[person][position] = new[position].likeness(profile)
    candidates: dict[int, dict[int, list[int]]] = defaultdict(dict)  # for each author, the people by likeness
    for person, likenesses in sorted(claims.items()):
        best = max(likenesses.values())
        if len(rivals := [position for position, each in likenesses.items() if each == best]) == 1:
            candidates[rivals[0]].setdefault(best, []).append(person)
        doubts |= dict.fromkeys(rivals, "cannot be told from")
    found = {}
    for position, author in authors.items():
        same: list[int] = []
        for _, tier in sorted(candidates[position].items(), reverse=True):
            if not any(known[a].is_distinct_from(known[b]) for a, b in itertools.combinations(same + tier, 2)):
                same += tier
        if position in doubts and not same:
            warn(f"{author.name} {doubts[position]} a namesake who was seen earlier, and so has separate rows")
        found[position] = same
    return found


def _related(
    new: Mapping[int, _Profile], people: Mapping[int, Author], any_roster: bool
) -> Iterator[tuple[int, int, _Profile]]:
    """Each author and earlier person whose names agree, with that person's profile."""
    offering: dict[Key, list[int]] = defaultdict(list)
    seeking: dict[Key, list[int]] = defaultdict(list)
    for position, profile in new.items():
        for index, keys in ((offering, profile.offered), (seeking, profile.sought)):
            for key in keys:
                index[key].append(position)
    for person, author in people.items():
        profile = _Profile(author, any_roster)
        groups = [
            *(offering.get(key, ()) for key in profile.sought),
            *(seeking.get(key, ()) for key in profile.offered),
        ]
        yield from ((position, person, profile) for position in sorted(set().union(*groups)))


def _combined(author: Author, earlier: Sequence[Author]) -> Author:
    """A roster's or a team's name is kept over a download's, and a namesake keeps the id in their name."""
    everyone = [author, *earlier]
    listed = [each for each in everyone if each.student] or [each for each in everyone if each.team]
    shown = (listed or list(filter(_is_namesake, earlier)) or everyone)[0]
    # The folder that a Moodle id belongs to is temporary; only the fact that there is one is worth keeping.
    found = (
        replace(identity, download=identity.download and "moodle")
        for each in everyone[::-1]
        for identity in each.identities
    )
    known_id = shown.id or (None if shown.student else next((each.id for each in everyone if each.id), None))
    team = next((each.team for each in everyone if each.team), "")
    return replace(shown, id=known_id, identities=tuple(dict.fromkeys(found)), team=team)


def _is_namesake(author: Author) -> bool:
    """Whether an id was added to its name, as in `Wei Wang (101)`."""
    own = [each.name for each in author.identities] + ([author.student.name] if author.student else [])
    return author.name.endswith(")") and author.name.casefold() not in map(str.casefold, own)


def _with_free_name(author: Author, people: Sequence[int], taken: dict[tuple[str, str | None], int]) -> Author:
    """Reports tell people apart by name and id, so a second `ann` becomes `ann (section2)` or `ann (2)`."""
    suffixes = itertools.chain(filter(None, (each.section for each in author.identities)), itertools.count(2))
    name = author.name
    while (name, author.id) in taken and taken[name, author.id] not in people:
        name = f"{author.name} ({next(suffixes)})"
    taken[name, author.id] = min(people, default=0)
    return replace(author, name=name)
