"""Gives the work of a course site's group to its members."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from msgspec.structs import replace

from judge import text
from judge.importers.keys import name_words
from judge.importers.roster import Roster
from judge.importers.tree import SubmittedFile
from judge.model.people import Identity, Student


def share_group_work(
    files: Mapping[Identity, list[SubmittedFile]], roster: Roster, warn: Callable[[str], None]
) -> dict[Identity, list[SubmittedFile]]:
    """The same files, with a copy of each group's for each student whom the roster puts in that group."""
    members: dict[str, list[Student]] = defaultdict(list)
    for row, student in roster.students.items():
        for group in {_key(roster.cell(row, column)) for column in roster.columns["group"]} - {""}:
            members[group].append(student)
    for student in roster.students.values():  # a group that is named after a student is that student
        members.pop(_key(student.name), None)
    shared: dict[Identity, list[SubmittedFile]] = defaultdict(list)
    for identity, own in files.items():
        # A plain folder called 10A is more likely to hold a class than to be the work of all of it.
        is_from_site = identity.id or identity.download
        if not is_from_site or not (students := members.get(_key(identity.name))):
            shared[identity] += own
            continue
        warn(f"the work of {identity.name} counts for {text.count(len(students), 'member')} of that group")
        for student in students:
            member = replace(identity, name=student.name, id=student.participant or student.id)
            shared[member] += [replace(file, identity=member) for file in own]
    return shared


def _key(group: str) -> str:
    """Canvas runs the words together."""
    return "".join(name_words(group))
