"""Finds and loads the problems that a contest file lists."""

import itertools
import os
import string
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.cache.cache import Cache
from judge.contest.files.contest_file import ContestFile, ListedProblem
from judge.contest.files.values import as_id, find_file, parse_count
from judge.errors import UsageError, suggestion
from judge.formats import locate
from judge.formats.fingerprint import fingerprint
from judge.formats.folder import Folder
from judge.model.contest import ContestProblem
from judge.model.package import Package
from judge.record.database import relative_to


class ProblemFiles(NamedTuple):
    listed: ContestProblem  # as far as it is known before the problem is prepared
    package: Package


def is_contest(path: Path) -> bool:
    """A contest file, or a folder that holds one."""
    return bool(find_file(path, "contest")) or (path.suffix.lower() in (".yaml", ".yml") and path.stem != "problem")


def contest_problems(file: ContestFile | None, load: Callable[[str], Package]) -> list[ProblemFiles]:
    """With no file, those that `judge list` shows."""
    return [as_listed(in_language(load(place), file), listed) for place, listed in find_problems(file)]


def in_language(package: Package, file: ContestFile | None) -> Package:
    """With the file's `statement_language`, unless a flag has chosen one."""
    return replace(package, statement_language=package.statement_language or (file.statement_language if file else ""))


def find_problems(file: ContestFile | None) -> list[tuple[str, ContestProblem]]:
    """Where each is, and what the file says of it. Each has a label."""
    found = []
    for each in file.problems if file else ():
        assert file
        listed = ContestProblem(id=_id_of(each.id), label=each.label or "", name=each.name or "")
        listed = replace(listed, rgb=each.rgb, color=each.color, listed_time_s=each.time_s)
        found.append((_place_of(each, file.folder), replace(listed, weight=1 if each.weight is None else each.weight)))
    if not found:
        places = _all_in(file) if file else map(str, locate.nameable().values())
        found = [(place, ContestProblem(id=_id_of(place))) for place in places]
    for count, (_, listed) in enumerate(found):
        if listed.id in [earlier.id for _, earlier in found[:count]]:
            path = file.path if file else "problems"
            raise UsageError(f"{path}: two of the problems are called {listed.id}; rename or remove one")
    free = (label for label in labels() if label not in {listed.label for _, listed in found})
    return [(place, replace(listed, label=listed.label or next(free))) for place, listed in found]


def listed_ids(file: ContestFile) -> list[str]:
    """The ids that the file lists, whether or not those problems are still there. Empty if it lists none."""
    return [_id_of(each.id) for each in file.problems]


def as_stored(files: ProblemFiles, folder: str, cache: Cache) -> ContestProblem:
    """The problem as the record describes it, but for its number. `folder` is the database's."""
    package = files.package
    return replace(
        files.listed,
        id=text.escape_surrogates(files.listed.id),
        name=text.escape_surrogates(files.listed.name),
        path=relative_to(folder, package.path),
        version=fingerprint(package, cache),
        max_score=package.max_score,
        unbounded=not package.scoring.has_maximum(),
    )


def as_listed(package: Package, listed: ContestProblem) -> ProblemFiles:
    """The list's time limit is only for a package that has none, as in BAPCtools."""
    package = replace(package, name=listed.id)
    if listed.listed_time_s and package.timing:
        package = replace(package, limits=replace(package.limits, time_s=listed.listed_time_s), timing=None)
    files = ProblemFiles(replace(listed, name=listed.name or package.title), package)
    return files if package.native else _with_domjudges_keys(files)


def _with_domjudges_keys(files: ProblemFiles) -> ProblemFiles:
    """DOMjudge's exported problems say in their own folders what they are worth in the contest."""
    from judge.formats.kattis.settings import INI, read_ini

    listed, package = files
    keys = read_ini(Folder(Path(package.folders[0]), package.location, ()))
    try:
        weight = parse_count(keys.get("points") or "1") if listed.weight == 1 else listed.weight
    except ValueError as error:
        raise UsageError(f"{package.location}/{INI}: points: {error}") from None
    off = (key for key in ("allow_submit", "allow_judge") if keys.get(key, "").lower() in ("0", "false", "no", "off"))
    notes = (f"`{key}` in {INI} has no effect; to close a problem, take it off the contest's list" for key in off)
    return ProblemFiles(replace(listed, weight=weight), replace(package, notes=(*package.notes, *notes)))


def allowed_languages(
    named: Sequence[str], known: Collection[str], file: Path | None, warn: Callable[[str], None]
) -> Sequence[str]:
    """The language ids that may be handed in; empty means any."""
    if named and all(len(name) == 2 and name not in known for name in named):  # BAPCtools lists those of statements
        warn(f"{file}: `languages` names no programming language, so all are allowed")
        return ()
    for name in named:
        if name not in known:
            raise UsageError(f"{file}: languages: unknown language '{name}'; {suggestion(name, known)}")
    return named


def _id_of(place: str) -> str:
    name = os.path.basename(os.path.abspath(place))
    if not (found := as_id(name[:-4] if name.lower().endswith(".zip") else name)):
        raise UsageError(f"{place}: a problem's name is its id, which needs letters from A to Z or digits; rename it")
    return found


def _place_of(listed: ListedProblem, folder: Path) -> str:
    for top, name in itertools.product((folder, folder / "problems"), (listed.id, f"{listed.id}.zip")):
        if os.path.exists(top / name):
            return str(top / name)
    named = locate.nameable()
    if listed.id not in named:
        hint = suggestion(listed.id, {*named, *(path.name for path in folder.iterdir() if path.is_dir())})
        listed.fields.file.fail(listed.fields.at, f"no problem is called '{listed.id}'; {hint}")
    return str(named[listed.id])


def _all_in(file: ContestFile) -> list[str]:
    top = file.folder / "problems" if (file.folder / "problems").is_dir() else file.folder
    return locate.members(os.path.join(os.curdir, top))


def labels() -> Iterator[str]:
    """A to Z, then AA, AB and so on."""
    for length in itertools.count(1):
        yield from map("".join, itertools.product(string.ascii_uppercase, repeat=length))
