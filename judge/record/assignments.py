"""Which stored assignment a command is for, and what reading its file changes."""

import itertools
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from judge import text
from judge.contest.files.contest_file import ContestFile
from judge.contest.state import Contest
from judge.errors import UsageError
from judge.model.contest import (
    PRACTICE,
    UNKNOWN_FILE,
    Audience,
    ContestConfig,
    ContestProblem,
    Interpreter,
    RosterFile,
    Rule,
    Settings,
)
from judge.record.database import Database
from judge.record.store import Store

Origin = Literal["files", "server"]


def file_config(database: Database, file: ContestFile, earlier: ContestConfig | None = None) -> ContestConfig:
    """What the file says, apart from its problems and languages, laid over what is stored.

    An id that it does not write stays as a server last gave it, since that depends on what else was served.
    """
    settings = file.settings
    if earlier and earlier.first_served and not (file.written_id or earlier.written_id):
        settings = replace(settings, id=earlier.settings.id, name=file.written_name or earlier.settings.id)
    return replace(
        earlier or ContestConfig(settings=settings),
        settings=settings,
        file=database.relative(file.path / "contest.yaml" if file.path.is_dir() else file.path),
        written_id=file.written_id,
        written_name=file.written_name,
        written_scoreboard=file.scoreboard,
        needs_login=file.needs_login,
        names_a_rule=file.names_a_rule,
        extensions=dict(file.extensions),
        extra_time=dict(file.extra_time),
    )


def unfiled_config(problems: Sequence[ContestProblem]) -> ContestConfig:
    """For work that is graded without a file."""
    return ContestConfig(settings=Settings(id="results", name="Results", rule="latest"), problems=tuple(problems))


def name_of(config: ContestConfig) -> str:
    """What reports call it."""
    if not config.file:
        return text.first_few([each.id for each in config.problems], 3)
    stem = Path(config.file).stem
    is_telling = stem != "contest" and config.file not in (PRACTICE, UNKNOWN_FILE)
    return config.written_name or config.written_id or (stem if is_telling else config.settings.name)


def described(config: ContestConfig) -> str:
    """What messages call it: by its file, which is how a user names it."""
    return config.file if config.file not in ("", PRACTICE, UNKNOWN_FILE) else f"'{name_of(config)}'"


def stored_for_file(
    store: Store, read: ContestConfig, shares_a_problem: Callable[[ContestConfig], bool], in_copy: bool = False
) -> int | None:
    """The assignment that a file stands for: the one at its path, or one that was moved there.

    With `in_copy`, also one whose file is gone and whose path ends as this one does, as it seems from a backup.
    """

    def has_its_id(config: ContestConfig) -> bool:
        return not (config.written_id or read.written_id) or config.settings.id == read.settings.id

    def was_moved(config: ContestConfig) -> bool:
        is_copied = in_copy and _shared_ending(config, read) == min(len(_parts(config)), len(_parts(read)))
        return not store.database.absolute(config.file).exists() and (is_copied or is_named_alike(config, read))

    filed = reversed(store.configs().items())
    configs = {number: each for number, each in filed if each.file and shares_a_problem(each)}
    own = {number: each for number, each in configs.items() if has_its_id(each)}
    if at_path := [number for number, each in own.items() if each.file == read.file]:
        return at_path[0]
    if moved := {number: _shared_ending(each, read) for number, each in own.items() if was_moved(each)}:
        nearest = [number for number, ending in moved.items() if ending == max(moved.values())]
        if len(files := dict.fromkeys(described(own[number]) for number in nearest)) > 1:
            raise UsageError(
                f"{read.file}: could be what was {' or '.join(files)}; put it back there, or give it a new `id`"
            )
        return nearest[0]
    unknown = {number: each for number, each in configs.items() if each.file == UNKNOWN_FILE}
    for each in unknown.values():
        if each.written_id and not (read.written_id or read.written_name):  # the upgrade found several files that fit
            raise UsageError(
                f"{read.file}: it is not known which file here was served before the upgrade; "
                f"add `id: {each.written_id}` to that one, and another id to the others"
            )
    served = (
        number for number, each in unknown.items() if not each.written_id and each.settings.id == read.settings.id
    )
    return next(served, None)


def is_named_alike(stored: ContestConfig, read: ContestConfig) -> bool:
    pairs = (stored.written_id, read.written_id), (stored.written_name, read.written_name)
    return any(old and old == new for old, new in pairs)


def _parts(config: ContestConfig) -> list[str]:
    return [part for part in Path(config.file).parts if part != os.pardir]


def _shared_ending(one: ContestConfig, other: ContestConfig) -> int:
    """How many parts their files' paths share, from the end."""
    pairs = zip(reversed(_parts(one)), reversed(_parts(other)), strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def stored_for_problems(store: Store, problems: Sequence[ContestProblem], paths: Collection[str]) -> int | None:
    """The assignment that work goes to when no file is named: the one that includes all of these problems."""
    configs = store.configs()

    def including(is_same: Callable[[ContestConfig, ContestProblem], object]) -> list[int]:
        return [number for number, config in configs.items() if all(is_same(config, each) for each in problems)]

    found = including(lambda config, problem: any(each.path == problem.path for each in config.problems))
    found = found or including(lambda config, problem: same_problem(store.database, config, problem))
    unfiled = [number for number in found if not configs[number].file]
    # Of the assignments that one file has stood for, it stands for the last.
    filed = list({configs[number].file: number for number in found if configs[number].file}.values())
    if repeated := [number for number in unfiled if not filed or not store.paths(number).isdisjoint(paths)]:
        return repeated[-1]
    if len(filed) > 1:
        names = text.first_few([described(configs[number]) for number in filed], 10)
        subject = text.first_few([each.id for each in problems])
        raise UsageError(f"{subject}: is in {len(filed)} assignments; in its place, name one of their files: {names}")
    return next(iter(filed), None)


def same_problem(
    database: Database, config: ContestConfig, problem: ContestProblem, is_own_file: bool = False
) -> ContestProblem | None:
    """The assignment's problem that this is: the one at its path, or else the one with its name and content.

    A copy is not an assignment file's problem while the original is there, unless that file lists the copy.
    """

    def was_moved(known: ContestProblem) -> bool:
        is_free = is_own_file or not config.file or not database.absolute(known.path).exists()
        return known.id == problem.id and (not known.version or (known.version == problem.version and is_free))

    listed = (*config.problems, *config.former_problems) if is_own_file else config.problems
    at_path = (each for each in listed if each.path == problem.path)
    return next(at_path, None) or next(filter(was_moved, listed), None)


def with_problems(
    store: Store, config: ContestConfig, problems: Sequence[ContestProblem], order: Sequence[str] | None
) -> ContestConfig:
    """The assignment with these versions of its problems. `order` is the ids that its file lists, if that was read."""
    database, others = store.database, list(reversed(store.configs().values()))
    own = {each.number: each for each in (*config.problems, *config.former_problems)}
    every = [each.number for other in (config, *others) for each in (*other.problems, *other.former_problems)]
    numbers = [same.number if (same := same_problem(database, config, each, True)) else None for each in problems]
    current: dict[int, ContestProblem] = {}
    for problem, number in zip(problems, numbers, strict=True):
        if not number and order is not None and any(numbers):  # it was moved and edited at once
            number = next((key for key, each in own.items() if each.id == problem.id and key not in numbers), None)
        if not number:  # the same number as in other assignments, which a report and an adoption go by
            twins = [each for other in others for each in other.problems if each.path == problem.path]
            twins += filter(None, (same_problem(database, other, problem) for other in others))
            number = next((twin.number for twin in twins if twin.number not in own), None)
        if not number or number in current:
            number = max([*every, *current], default=0) + 1
        problem = replace(problem, number=number)
        if (known := own.get(number)) and not problem.test_count and known.version == problem.version:
            problem = replace(problem, time_s=known.time_s, test_count=known.test_count, attachments=known.attachments)
        current[number] = problem
    names = {each.id for each in current.values()}
    kept = [each for each in config.problems if each.number in current or order is None or each.id in {*order} - names]
    listed = list(({each.number: each for each in kept} | current).values())
    if order is not None:
        listed.sort(key=lambda each: order.index(each.id) if each.id in order else len(order))
    former = [each for key, each in own.items() if key not in {problem.number for problem in listed}]
    return replace(config, problems=tuple(listed), former_problems=tuple(former))


def with_defaults(config: ContestConfig, contest: Contest | None, origin: Origin | None) -> ContestConfig:
    """Fills in the rule and the audience where the file names none. `origin` is where work is about to come from."""
    settings = config.settings
    rule = settings.rule if config.names_a_rule else _default_rule(config, contest, origin)
    has_roster = config.roster or (contest and any(each.is_on_roster for each in contest.teams.values()))
    is_homework = settings.due or (has_roster and rule in ("best", "last"))
    audience: Audience = "private" if is_homework else "teams" if config.needs_login else "public"
    return replace(config, settings=replace(settings, rule=rule, scoreboard=config.written_scoreboard or audience))


def _default_rule(config: ContestConfig, contest: Contest | None, origin: Origin | None) -> Rule:
    """Serving and grading have different defaults, so one assignment cannot have work from both without a rule."""
    submissions = contest.submissions.values() if contest else ()
    origins = {"files" if each.path else "server" for each in submissions if not each.withdrawn} | {origin} - {None}
    if len(origins) > 1:
        raise needs_rule(config)
    return "icpc" if "server" in origins or (not origins and config.first_served) else "latest"


def needs_rule(config: ContestConfig) -> UsageError:
    return UsageError(
        f"{described(config)}: has no rule, so it cannot take work both as files and through the server; "
        "add a line such as `rules: best`, and name the file"
    )


def file_notices(store: Store, earlier: ContestConfig | None, read: ContestConfig) -> Iterable[str]:
    """Says where a file is taken for another assignment than a user may think."""
    if earlier is None:
        if any(each.file == read.file for each in store.configs().values()):
            yield f"{read.file} has another id or other problems, so it starts a new assignment; the old marks are kept"
    elif earlier.file not in (read.file, UNKNOWN_FILE):
        yield f"{read.file} is taken as what was {earlier.file}; to start a new assignment, give it a new `id`"
    elif earlier.written_name and earlier.written_name != read.written_name:
        yield (
            f"{read.file} was called '{earlier.written_name}', and is still that assignment, with its marks; "
            "to start a new one, give it a new `id`"
        )


def stored_roster(database: Database, roster: RosterFile | None) -> RosterFile | None:
    return roster and replace(roster, path=database.relative(roster.path))


def stored_python(database: Database, named: str | Path) -> Interpreter:
    """The path keeps its last link, since a virtual environment's Python is a link to another."""
    place = os.path.abspath(shutil.which(named) or named)
    folder = os.path.realpath(os.path.dirname(place))
    return Interpreter(os.path.relpath(os.path.join(folder, os.path.basename(place)), database.folder), _stamp(place))


def remembered_python(database: Database, config: ContestConfig | None) -> Path | None:
    """A database may come from a stranger, so it can name only the very file that was named on this machine."""
    if not (config and config.python):
        return None
    path = database.absolute(config.python.path)
    if not config.python.stamp or _stamp(path) != config.python.stamp:
        raise UsageError(
            f"{described(config)}: was last judged with --python {path}, which is gone or has been replaced; "
            "name the Python to use with --python"
        )
    return path


def _stamp(path: str | Path) -> str:
    try:
        info = os.lstat(path)
    except OSError:
        return ""
    return f"{info.st_ino}-{info.st_ctime_ns}"
