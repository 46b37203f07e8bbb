"""The one place that decides who is who: for downloads, rosters, accounts, extensions and the names that users type."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from judge import text
from judge.downloads.keys import normal_id
from judge.model.contest import UNKNOWN_ROSTER
from judge.model.people import Author, Student
from judge.model.record import Merged, now
from judge.record.recognition import recognise
from judge.record.store import Store


def identify(
    store: Store,
    authors: Sequence[Author],
    warn: Callable[[str], None],
    settled: Mapping[int, int] | None = None,
    apart_from: Container[int] = (),
) -> list[int]:
    """Each author's id in the record. It adds those who are new, and what it has learnt of the others.

    `settled` gives the ids of the authors who are already known, by their position. None is one of those `apart_from`.
    """
    stored = {person: author for person, author in store.people().items() if person not in apart_from}
    doubted = _without_outdated_ids(stored, authors)
    known, people = stored | doubted, []
    for same, author in recognise(authors, known, warn, settled):
        person = min(same, default=None)
        people.append(person if person and stored[person] == author else store.add_person(person, author))
        for other in same[1:]:
            store.add_person(other, known[other], merged_into=people[-1])
            for assignment in store.configs():
                store.add(assignment, Merged(other, people[-1], time=now()))
        for each in same:
            doubted.pop(each, None)
    for person, author in doubted.items():  # they have left the roster, and their number is another's
        store.add_person(person, author)
    return people


def _without_outdated_ids(people: Mapping[int, Author], authors: Sequence[Author]) -> dict[int, Author]:
    """The students of a roster that has been edited, without what no longer tells who they are.

    It is the same roster if it has the same path, and most of the same names. It was renumbered if a student has a
    number that was another's, or has left one to another. All its earlier numbers are then forgotten.
    """
    now_listed = [each.student for each in authors if each.student]
    rosters = {roster for each in authors if each.student for roster in (each.roster, UNKNOWN_ROSTER)}
    earlier = {person: each.student for person, each in people.items() if each.student and each.roster in rosters}
    before, after = _by_name(list(earlier.values())), _by_name(now_listed)
    on_both = [(before[name], after[name]) for name in before.keys() & after.keys()]
    shared = _name_counts(earlier.values()) & _name_counts(now_listed)
    is_same_class = 2 * shared.total() > min(len(earlier), len(now_listed))
    old_ids, new_ids = (set().union(*map(_ids, students)) for students in (earlier.values(), now_listed))
    have_moved = any((_ids(new) - _ids(old)) & old_ids or (_ids(old) - _ids(new)) & new_ids for old, new in on_both)
    is_renumbered = is_same_class and (have_moved or _namesakes_have_moved(list(earlier.values()), now_listed))
    # An address whose domain was corrected is the same student's.
    corrected = {old for old, new in on_both if old.logins != new.logins and _usernames(old) & _usernames(new)}
    changed = {}
    for person, student in earlier.items():
        logins = () if student in corrected else student.logins
        ids = student.ids[: student.id_is_temporary] if is_renumbered else student.ids
        if (ids, logins) != (student.ids, student.logins):
            shown = student.id if student.id in (*ids, *logins) else None
            changed[person] = replace(
                people[person], id=shown, student=replace(student, id=shown, ids=ids, logins=logins)
            )
    return changed


def _namesakes_have_moved(earlier: Sequence[Student], now_listed: Sequence[Student]) -> bool:
    """Whether students who share a name have both lost a number and gained one, so that it may have shifted."""
    for name in (name for name, count in _name_counts(earlier).items() if count > 1):
        old, new = (
            set().union(*(_ids(each) for each in students if each.name.casefold() == name))
            for students in (earlier, now_listed)
        )
        if old - new and new - old and old & new:
            return True
    return False


def _by_name(students: Sequence[Student]) -> dict[str, Student]:
    """Those who have their name to themselves."""
    counts = _name_counts(students)
    return {each.name.casefold(): each for each in students if counts[each.name.casefold()] == 1}


def _name_counts(students: Iterable[Student]) -> Counter[str]:
    return Counter(each.name.casefold() for each in students)


def _ids(student: Student) -> set[str]:
    return set(map(normal_id, student.lasting_ids))


def _usernames(student: Student) -> set[str]:
    return {login.partition("@")[0].casefold() for login in student.logins}


def people_called(people: Mapping[int, Author], name: str) -> list[int]:
    """By the name that reports show; or else by an id, a login, or a name in a download; or else without accents."""
    shown = [person for person, author in people.items() if author.name.casefold() == name.casefold()]
    for plain in (str.casefold, text.fold):
        wanted = plain(name)
        if found := shown or [person for person, author in people.items() if wanted in map(plain, _names(author))]:
            return found
    return []


def choices(people: Mapping[int, Author], found: Sequence[int]) -> str:
    """How to name one of several people."""
    names = [people[person].name for person in found]
    if len(set(map(str.casefold, names))) < len(names):
        names = [people[person].id or people[person].name for person in found]
    return " or ".join(f"'{name}'" for name in names)


def _names(author: Author) -> Iterator[str]:
    student = author.student
    listed = (student.name, *student.ids, *student.logins, *_usernames(student)) if student else ()
    found = (each.name for each in author.identities if not (student and each.name.isdigit()))
    return filter(None, (author.name, author.id, author.team, *listed, *found))
