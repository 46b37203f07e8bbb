"""Who is who, for the files that go back to a course site."""

from collections.abc import Callable, Collection, Mapping

from judge.importers.people import recognise
from judge.importers.return_address import ReturnAddress, return_address
from judge.importers.roster import Roster
from judge.model.people import Author
from judge.model.record import Record


def authors_by_row(record: Record, roster: Roster, warn: Callable[[str], None]) -> dict[int, Author]:
    """A student whom `grade` has not seen on this roster is looked for as `grade` would."""
    seen = {author.student: author for author in record.people.values() if author.student}
    found = {row: seen[student] for row, student in roster.students.items() if student in seen}
    new = {row: Author(each.name, each.id, (), each) for row, each in roster.students.items() if row not in found}
    matched = set(found.values())
    others = {person: author for person, author in record.people.items() if author not in matched}
    for row, (people, _) in zip(new, recognise(list(new.values()), others, warn), strict=True):
        if len(people) == 1:
            found[row] = others[people[0]]
    return found


def problems_left_out(record: Record, problems: set[int]) -> list[str]:
    """Those that were graded together with these, unless an assignment file has named just these since."""
    versions = record.latest_versions()
    for each in reversed(record.assignments):
        if problems < set(each.problems) or (each.file and problems == set(each.problems)):
            return [versions[problem].name for problem in each.problems if problem not in problems]
    return []


def return_addresses(record: Record, problems: Collection[int]) -> dict[tuple[str, str | None], ReturnAddress]:
    """By name and id. Each comes from the student's latest file in a download, even if another attempt counts."""
    submissions = list(record.live_submissions())
    downloads = {each.path for each in submissions if each.cell.problem in problems}
    addresses = {}
    for each in submissions:
        is_related = each.cell.problem in problems or (each.cell.problem is None and each.path in downloads)
        author = record.people[each.cell.person]
        if is_related and (address := return_address(each.name, author)):
            addresses[author.name, author.id] = address
    return addresses


def is_for_another_assignment(
    record: Record, problems: Collection[int], roster: Roster, authors: Mapping[int, Author]
) -> bool:
    """Whether a Moodle worksheet has none of the download's participant numbers. `authors` are by row."""
    addresses = return_addresses(record, problems)
    agreement = [
        address.id == roster.students[row].id
        for row, author in authors.items()
        if (address := addresses.get((author.name, author.id))) and address.site == "Moodle"
        if roster.students[row].id_is_temporary
    ]
    return bool(agreement) and not any(agreement)
