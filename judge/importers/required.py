"""Adds to each program the files that its problem asks for. Unit tests import them, so no other file need do so."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.importers.programs import Program
from judge.importers.tree import SubmittedFile
from judge.languages.file_names import is_version_of


def with_required_files(programs: list[Program], sources: list[SubmittedFile], names: Sequence[str]) -> list[Program]:
    """Programs that end up with the same files become one."""
    completed: dict[object, Program] = {}
    for program in programs:
        beside = [file for file in sources if file.folders == program.entry.folders]
        for name in names:
            versions = [file for file in beside if is_version_of(file.name, name)]
            versions = [file for file in versions if file.node.suffix == program.entry.node.suffix]
            if versions and not any(is_version_of(each, name) for each in program.files):
                latest = max(versions, key=lambda file: (file.site.number, len(file.name), file.name))
                program = replace(program, code=[*program.code, latest], files=program.files | {latest.name: latest})
        completed.setdefault(frozenset(map(id, program.files.values())), program)
    return list(completed.values())
