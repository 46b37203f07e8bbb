"""Records what one `grade` command was given, in one transaction, before anything is judged."""

import contextlib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.cache.cache import Cache
from judge.contest.files.contest_file import ContestFile
from judge.contest.state import Contest
from judge.errors import UsageError
from judge.model.contest import ContestConfig, ContestProblem, RosterFile, Team
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.people import Author
from judge.model.problem import Files
from judge.model.record import Cell, Keep
from judge.model.submissions import FoundSubmission
from judge.record import adoption, assignments, unfinished
from judge.record.assignments import described, same_problem
from judge.record.enrolment import add_edition
from judge.record.hand_ins import HandInRecorder
from judge.record.listed_problems import ProblemFiles, as_listed, as_stored, find_problems
from judge.record.people import identify
from judge.record.server_lock import is_served
from judge.record.store import Assignment, Store
from judge.record.unfinished import Outcome


class Request(NamedTuple):
    packages: Sequence[Package]
    paths: Sequence[str]  # the real ones
    file: ContestFile | None
    roster: RosterFile | None
    python: str | Path | None
    keep: Keep


class Batch(NamedTuple):
    """What one `grade` command covers."""

    assignment: Assignment
    packages: dict[int, Package]  # by the problem's id in the record
    versions: dict[int, str]  # likewise
    paths: set[str]  # relative to the database
    authors: Mapping[int, Author]  # everyone in the record
    people: set[int]  # everyone whom it found, or found absent
    cells: list[Cell]  # those with a file in the paths
    before: dict[Cell, Outcome]  # all of the assignment's
    is_served: bool  # a server is running on the assignment


def python_for(store: Store, request: Request, cache: Cache) -> Path | None:
    """The Python that this work was last judged with, if `--python` named one."""
    configs = store.configs()
    if not any(each.python for each in configs.values()):
        return None
    target = _Target(store, request, cache)
    candidates = [configs[number] for number in (*filter(None, [target.number]), *target.sources)]
    return assignments.remembered_python(store.database, next((each for each in candidates if each.python), None))


class _Target:
    """The assignment that a command's work goes to, and the work without a file that it takes over."""

    def __init__(self, store: Store, request: Request, cache: Cache) -> None:
        database, file = store.database, request.file
        self.paths = {path: database.relative(path) for path in request.paths}
        listed = _listed_problems(file)
        self.order = list(listed) if file else None
        self.files = [ProblemFiles(_as_named(each, listed), each) for each in request.packages]
        self.problems = [as_stored(each, database.folder, cache) for each in self.files]
        if file:
            not_given = listed.keys() - {each.id for each in self.problems}

            def shares_a_problem(config: ContestConfig) -> bool:
                is_given = any(same_problem(database, config, each, is_own_file=True) for each in self.problems)
                return is_given or any(each.id in not_given for each in config.problems)

            self.number = assignments.stored_for_file(store, assignments.file_config(database, file), shares_a_problem)
        else:
            self.number = assignments.stored_for_problems(store, self.problems, self.paths.values())
        unfiled = adoption.unfiled_with(store, self.problems)
        if file:
            new_paths = set(self.paths.values()) - (store.paths(self.number) if self.number else set())
            self.sources = [number for number in unfiled if store.paths(number) & new_paths]
        elif self.number:
            self.sources = []
            self._use_listing(store, store.configs()[self.number], cache)
        else:  # problems that were graded apart are one assignment once they are graded together
            self.number, *self.sources = list(unfiled) or [0]

    def _use_listing(self, store: Store, config: ContestConfig, cache: Cache) -> None:
        """Without its file, a problem still has the name and the time limit that the file gave it."""
        for position, problem in enumerate(self.problems if config.file else ()):
            known = same_problem(store.database, config, problem)
            assert known
            self.files[position] = as_listed(self.files[position].package, known)
            self.problems[position] = as_stored(self.files[position], store.database.folder, cache)


def _listed_problems(file: ContestFile | None) -> dict[str, ContestProblem]:
    """A program may name a file only for its settings, and give problems from elsewhere."""
    with contextlib.suppress(UsageError):
        return {each.id: each for _, each in find_problems(file)} if file else {}
    return {}


def _as_named(package: Package, listed: dict[str, ContestProblem]) -> ContestProblem:
    problem = listed.get(package.name) or ContestProblem(id=package.name)
    return replace(problem, name=problem.name or package.title)


def record_batch(
    store: Store,
    request: Request,
    found: Sequence[FoundSubmission],
    allowed_languages: tuple[str, ...],
    language_of: Callable[[Files, str | None], str],
    cache: Cache,
    listener: Listener,
) -> Batch:
    def warn(message: str) -> None:
        listener(Notice(message))

    def tell(message: str) -> None:
        listener(Notice(message, is_warning=False))

    with store.database.transaction():
        target = _Target(store, request, cache)
        people = _identified(store, request.roster, found, warn)
        assignment = Assignment(store, target.number) if target.number else None
        sources = [Assignment(store, number) for number in target.sources]
        before = {cell: each for one in (*sources, assignment) if one for cell, each in _outcomes(one.contest).items()}
        is_running = bool(assignment and is_served(store.database.path, assignment.id))
        config = _config(store, request, target, assignment, sources, allowed_languages, is_running, warn)
        numbers = [_number_of(store, config, each) for each in target.problems]
        if config.file and not request.file:
            tell(f"this work is added to {described(config)}, whose settings hold for it")
        moving = _to_adopt(request, target, sources, numbers, people.values())
        teams = [team for source, going in moving for team in adoption.teams_that_go(source.contest, going, numbers)]
        teams = _teams(assignment, teams, people, config.roster.path if request.roster and config.roster else None)
        assignment = add_edition(
            store, assignment, config, teams, warn, knows_everyone=bool(request.file and request.roster)
        )
        for source, adopted in moving:
            adoption.adopt(source, assignment, adopted)
            if request.file:
                count = text.count(len(adopted.people), "student")
                warn(f"{config.file} adopts the work of {count} that was graded without a file, with its marks by hand")
        problems = {package.name: number for package, number in zip(request.packages, numbers, strict=True)}
        authors = store.people()
        cells = HandInRecorder(assignment, target.paths, authors, request.keep, language_of, warn).record(
            found, people, problems
        )
        earlier = unfinished.unfinished(assignment)
        contest = assignment.contest
        outdated = (each.cell for each in contest.submissions.values() if contest.is_outdated(each) and not is_running)
        begun = {cell: before.get(cell) for cell in (*cells, *outdated) if cell.problem in (*numbers, 0)}
        unfinished.begin(assignment, {cell: each for cell, each in begun.items() if cell not in earlier})
    _tell_of_zone(contest, found, tell)
    return Batch(
        assignment=assignment,
        packages={number: each.package for number, each in zip(numbers, target.files, strict=True)},
        versions={number: each.version for number, each in zip(numbers, target.problems, strict=True)},
        paths=set(target.paths.values()),
        authors=authors,
        people={*people.values(), *(cell.person for cell in cells)},
        cells=cells,
        before=before | begun | earlier,
        is_served=is_running,
    )


def _identified(
    store: Store, roster: RosterFile | None, found: Sequence[FoundSubmission], warn: Callable[[str], None]
) -> dict[Author, int]:
    authors, path = list(dict.fromkeys(each.author for each in found)), roster and store.database.relative(roster.path)
    listed = [replace(each, roster=path) if each.student else each for each in authors]
    return dict(zip(authors, identify(store, listed, warn), strict=True))


def _outcomes(contest: Contest) -> dict[Cell, Outcome]:
    absent = (team.person for team in contest.participants() if not contest.submissions_of(team.person))
    cells = [
        *contest.cells,
        *contest.marks_by_hand,
        *(Cell(each, number) for each in absent for number in contest.problems),
    ]
    return {cell: unfinished.outcome_of(contest, cell) for cell in cells}


def _config(
    store: Store,
    request: Request,
    target: _Target,
    assignment: Assignment | None,
    sources: Sequence[Assignment],
    allowed_languages: tuple[str, ...],
    is_running: bool,
    warn: Callable[[str], None],
) -> ContestConfig:
    """The assignment as this command reads it."""
    database, contest = store.database, assignment.contest if assignment else None
    earlier, taken_over = contest.config if contest else None, [each.contest.config for each in sources]
    config = earlier or assignments.unfiled_config(())
    if request.file:
        config = replace(assignments.file_config(database, request.file, earlier), allowed_languages=allowed_languages)
        for notice in assignments.file_notices(store, earlier, config):
            warn(notice)
    elif taken_over:
        config = replace(config, problems=(*config.problems, *(each for one in taken_over for each in one.problems)))
    if not request.file:
        _warn_of_namesakes(store, target.problems, warn)
    config = assignments.with_problems(store, config, target.problems, target.order)
    roster = assignments.stored_roster(database, request.roster)
    python = request.python and assignments.stored_python(database, request.python)
    config = replace(
        config,
        roster=roster or next((each.roster for each in (config, *taken_over) if each.roster), None),
        python=python or next((each.python for each in (config, *taken_over) if each.python), None),
    )
    if is_running and not config.names_a_rule:
        raise assignments.needs_rule(config)
    config = assignments.with_defaults(config, contest, "files")
    if not (contest and earlier):
        return config
    if (is_running or contest.is_final) and contest.problems.keys() != {each.number for each in config.problems}:
        remedy = "restart the server first" if is_running else "its results are final, so put them back"
        raise UsageError(f"{described(config)}: lists other problems than were served; {remedy}")
    if contest.is_final:
        warn(f"the results of {described(config)} are final, so its settings stay, and only new work is judged")
        return earlier
    if dropped := [each.id for each in config.former_problems if each.number in contest.problems]:
        warn(f"{described(config)} no longer lists {text.first_few(dropped)}, so that work is in no report")
    return config


def _number_of(store: Store, config: ContestConfig, problem: ContestProblem) -> int:
    """Once the results are final, the assignment keeps the version that it had."""
    same = same_problem(store.database, config, problem, is_own_file=True)
    return (same or next(each for each in config.problems if each.id == problem.id)).number


def _warn_of_namesakes(store: Store, problems: Sequence[ContestProblem], warn: Callable[[str], None]) -> None:
    configs = store.configs().values()
    for problem in problems:
        namesakes = [each for config in configs for each in config.problems if each.id == problem.id]
        if namesakes and not any(same_problem(store.database, config, problem) for config in configs):
            warn(f"{problem.path} is kept as a new problem, apart from the {problem.id} at {namesakes[-1].path}")


def _to_adopt(
    request: Request, target: _Target, sources: Sequence[Assignment], problems: Collection[int], people: Collection[int]
) -> list[tuple[Assignment, adoption.Adoption]]:
    if not request.file:
        return [(each, adoption.all_work(each.contest)) for each in sources]
    found = [
        (each, adoption.work_of_download(each.contest, problems, target.paths.values(), people)) for each in sources
    ]
    return [(source, going) for source, going in found if going.people]


def _teams(
    assignment: Assignment | None, adopted: Sequence[Team], people: dict[Author, int], roster: str | None
) -> list[Team]:
    """Everyone's place. `roster` is the path of the one that was read, which no longer lists those whom it lacks."""
    teams = dict(assignment.contest.teams) if assignment else {}
    teams |= {team.person: team for team in adopted if team.person not in teams}
    replaced = {roster}
    if assignment and assignment.contest.config.file:  # a roster with none of these students is another section's
        listed = (teams[person] for author, person in people.items() if author.student and person in teams)
        replaced |= {team.listed_in for team in listed if team.is_on_roster}
    for person, team in teams.items() if roster else ():
        if team.listed_in in replaced:
            teams[person] = replace(team, listed_in="")
    for author, person in people.items():
        team = teams.get(person) or Team("", author.name, person=person)
        teams[person] = replace(team, listed_in=team.listed_in or roster) if author.student and roster else team
    return list(teams.values())


def _tell_of_zone(contest: Contest, found: Sequence[FoundSubmission], tell: Callable[[str], None]) -> None:
    settings = contest.settings
    if not (settings.zone and any(each.submitted_at and not each.submitted_at.tzinfo for each in found)):
        return
    if settings.timezone:
        tell(f"the course site's times are read in {settings.timezone}")
    else:
        tell(
            f"the course site's times are read as {settings.zone}, like the file's own; "
            "if the clocks have changed since, add a line such as `timezone: Europe/Berlin`"
        )
