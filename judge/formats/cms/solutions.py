"""The solutions under sol/, with task-maker's `@check-` comments as their expectations."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.cms.programs import DRIVERS, HEADERS, Programs, with_python_version
from judge.formats.folder import Folder
from judge.model.package import Example, Expectation, TestRecipe, expecting
from judge.model.problem import Source
from judge.model.results import Verdict
from judge.model.scoring import Group

_OFFICIAL = ("solution", "soluzione")
# What every test of the subtask may get, and what one of them must.
_CHECKS = {
    "accepted": ("AC", ""),
    "partial-score": ("AC PA", "PA"),
    "wrong-answer": ("", "WA"),
    "time-limit-exceeded": ("", "TLE"),
    "memory-limit-exceeded": ("", "MLE"),
    "runtime-error": ("", "RE OLE"),
    "zero": ("", "WA TLE MLE RE OLE"),
}


def read_solutions(folder: Folder) -> list[Source]:
    """The official ones first, and of those, one in C++."""
    entries = folder.entries(folder.path / "sol")
    paths = [path for path in entries if folder.is_code(path) and path.stem not in DRIVERS and path.is_file()]
    paths.sort(key=lambda path: (path.stem not in _OFFICIAL, path.suffix != ".cpp"))
    return [_solution(folder, path) for path in paths if not path.stem.startswith("template")]


def _solution(folder: Folder, path: Path) -> Source:
    """Its own file comes first, and then the headers that it includes."""
    source = with_python_version(folder.read_program(path))
    if not re.search(rb'#\s*include\s*"', source.files[0][1]):
        return source
    others = [each.name.lower() for each in folder.entries(path.parent) if each.suffix not in HEADERS]
    headers = (file for file in folder.program_with_imports(path, others).files if file[0] != path.name)
    return replace(source, files=(*source.files, *headers))


def is_official(source: Source) -> bool:
    return Path(source.name).stem in _OFFICIAL


def read_examples(
    sources: Sequence[Source], programs: Programs, tests: Sequence[TestRecipe], scoring: Group, notes: list[str]
) -> tuple[Example, ...]:
    groups = [group for group in scoring.groups() if group.name] or [scoring]
    subtasks = {group.name: frozenset(tests[index].name for index in group.tests()) for group in groups}
    examples, unchecked = [], []
    for source in sources:
        checks = tuple(_checks(source, subtasks))
        if not (checks or is_official(source)):
            unchecked.append(source.name)
        elif not programs.is_runnable(source):
            notes.append(f"skipped {source.name}: it is in Python 2")
        else:
            examples.append(Example(source, checks or expecting(Verdict.AC)))
    if unchecked:
        more = f" and {len(unchecked) - 1} more" if len(unchecked) > 1 else ""
        notes.append(f"`verify` skips {unchecked[0]}{more}: no @check- comment says what is expected")
    return tuple(examples)


def _checks(source: Source, subtasks: dict[str, frozenset[str]]) -> Iterator[Expectation]:
    for number, line in enumerate(source.files[0][1].decode(errors="replace").split("\n"), 1):
        if not (found := re.search(r"@check-([\w-]*)(:?)(.*)", line)):
            continue
        place = f"{source.path}, line {number}"
        if found[1] not in _CHECKS or not found[2]:
            hint = "add a colon after it" if found[1] in _CHECKS else suggestion(found[1], _CHECKS)
            raise UsageError(f"{place}: @check-{found[1][:40]} is not a check; {hint}")
        permitted, required = (frozenset(map(Verdict, each.split())) or None for each in _CHECKS[found[1]])
        for pattern in found[3].removesuffix("\r").strip().removesuffix("*/").split():
            if not (names := [name for name in subtasks if fnmatchcase(name, pattern)]):
                raise UsageError(f"{place}: no subtask matches '{pattern[:40]}'; {suggestion(pattern, subtasks)}")
            for name in names:
                yield Expectation(tests=subtasks[name], permitted=permitted, required=required, group=name or None)
