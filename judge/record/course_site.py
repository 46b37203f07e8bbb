"""Who is who, for the files that go back to a course site."""

from collections.abc import Callable, Mapping, Sequence

from judge.downloads.return_address import ReturnAddress, return_address
from judge.downloads.roster import Roster
from judge.model.people import Author
from judge.record.recognition import recognise
from judge.record.reporting import Part


def authors_by_row(people: Mapping[int, Author], roster: Roster, warn: Callable[[str], None]) -> dict[int, Author]:
    """A student whom `grade` has not seen on this roster is looked for as `grade` would."""
    seen = {author.student: author for author in people.values() if author.student}
    found = {row: seen[student] for row, student in roster.students.items() if student in seen}
    new = {row: Author(each.name, each.id, (), each) for row, each in roster.students.items() if row not in found}
    matched = set(found.values())
    others = {person: author for person, author in people.items() if author not in matched}
    for row, (same, _) in zip(new, recognise(list(new.values()), others, warn), strict=True):
        if len(same) == 1:
            found[row] = others[same[0]]
    return found


def problems_left_out(parts: Sequence[Part]) -> list[str]:
    """Those of the same assignments that the report does not cover."""
    return [book.label(each) for book, problems, _ in parts for each in book.contest.problems if each not in problems]


def return_addresses(parts: Sequence[Part]) -> dict[tuple[str, str | None], ReturnAddress]:
    """By name and id. Each comes from the student's latest file in a download, even if another submission counts."""
    addresses = {}
    for book, problems, _ in parts:
        for each in book.contest.submissions.values():
            author = book.people[each.person]
            if not each.withdrawn and each.problem in (*problems, 0) and (address := return_address(each.name, author)):
                addresses[author.name, author.id] = address
    return addresses


def is_for_another_assignment(parts: Sequence[Part], roster: Roster, authors: Mapping[int, Author]) -> bool:
    """Whether a Moodle worksheet has none of the download's participant numbers. `authors` are by row."""
    addresses = return_addresses(parts)
    agreement = [
        address.id == roster.students[row].participant
        for row, author in authors.items()
        if (address := addresses.get((author.name, author.id))) and address.site == "Moodle"
        if roster.students[row].participant
    ]
    return bool(agreement) and not any(agreement)
