"""The choices that every workflow shares."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from judge.cache.cache import Cache
from judge.errors import UsageError
from judge.formats import locate
from judge.languages.catalog import Catalog
from judge.model.package import Package, parse_language_code
from judge.model.problem import MIB
from judge.sandbox.guards import Mode

_DEBUG_FACTOR = 4


class Options(Struct, frozen=True, kw_only=True):
    """Each field is the flag of the same name, and None leaves its default."""

    jobs: int | None = None
    lang: str | None = None
    all_tests: bool = False
    time_limit: float | None = None
    memory_limit: float | None = None
    sandbox: Mode | None = None
    python: str | Path | None = None
    languages: str | Path | None = None
    testlib: str | Path | None = None
    cache: str | Path | None = None
    tolerance: float | None = None
    debug: bool = False
    statement_language: str | None = None

    def __post_init__(self) -> None:
        for name in ("jobs", "time_limit", "memory_limit"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise UsageError(f"{name} must be above 0, not {value}")
        if self.tolerance is not None and not 0 <= self.tolerance <= 1e9:
            raise UsageError(f"tolerance must be 0 or more, as in 1e-6, not {self.tolerance}")
        if self.sandbox not in (None, *get_args(Mode)):
            raise UsageError(f"sandbox must be one of {', '.join(get_args(Mode))}, not {self.sandbox!r}")

    def catalog(self) -> Catalog:
        return Catalog(*(Path(path) if path else None for path in (self.languages, self.python)))

    def applied_to(self, package: Package) -> Package:
        if self.tolerance is not None:
            package = _with_tolerance(package, self.tolerance)
        changes: dict[str, float] = {}
        if self.time_limit:
            changes["time_s"] = float(self.time_limit)
            package = replace(package, timing=None)
        if self.memory_limit:
            changes["memory"] = round(self.memory_limit * MIB)
        if self.debug:  # sanitizers take time and memory
            limits = package.limits
            time_s, memory = changes.get("time_s", limits.time_s), changes.get("memory", limits.memory)
            changes = {"time_s": time_s * _DEBUG_FACTOR, "memory": memory * _DEBUG_FACTOR}
        if not changes:
            return package
        tests = tuple(replace(test, setup=replace(test.setup, **dict.fromkeys(changes))) for test in package.tests)
        return replace(package, limits=replace(package.limits, **changes), tests=tests)


def _with_tolerance(package: Package, tolerance: float) -> Package:
    checker, rules = package.checker, package.rules
    if checker.name not in ("tokens", "floats", "numbers") or rules.interactor or rules.unit_tests:
        raise UsageError(f"{package.location}: has its own way to compare outputs, so --tolerance does not apply")
    name = "numbers" if checker.name == "numbers" else "floats"
    return replace(package, checker=replace(checker, name=name, options=checker.options | {"tolerance": tolerance}))


def load_problem(problem: str | Path, options: Options | None = None) -> Package:
    """Reads a folder, a zip, a problem under ./problems or a bundled one. It runs none of the problem's code."""
    options = options or Options()
    try:
        language = parse_language_code(options.statement_language) if options.statement_language else ""
    except ValueError as error:
        raise UsageError(f"--statement-language: {error}") from None
    return locate.load(str(problem), options.catalog(), Cache(options.cache), language)


def load_problems(problems: str | Path, options: Options | None = None) -> list[Package]:
    """Reads one problem, each problem in a folder of them, or those of a contest or an assignment file."""
    from judge.contest.files.contest_file import read_contest_file
    from judge.record.listed_problems import contest_problems, is_contest

    if is_contest(Path(problems)):
        file = read_contest_file(Path(problems), warn=lambda _: None)
        return [each.package for each in contest_problems(file, lambda place: load_problem(place, options))]
    return [load_problem(name, options) for name in locate.members(str(problems))]


def refuse_unit_tests(package: Package, command: str) -> None:
    if package.rules.unit_tests:
        raise UsageError(f"{package.location}: has unit tests, and `judge {command}` needs inputs and outputs")


def require_plain_answers(package: Package, command: str) -> None:
    refuse_unit_tests(package, command)
    if package.rules.output_only:
        raise UsageError(f"{package.location}: is output-only, and `judge {command}` needs submissions to be programs")
    if package.checker.name == "regex":
        raise UsageError(
            f"{package.location}: its answers are patterns, and `judge {command}` needs them to be outputs"
        )


def as_paths(paths: str | Path | Iterable[str | Path]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | Path) else [Path(path) for path in paths]


def nameable_problems() -> list[str]:
    return list(locate.nameable())
