"""Reads the example submissions, what is expected of each, and which of their runs set the time limit."""

import contextlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from judge.errors import UsageError
from judge.languages.catalog import Catalog
from judge.model.package import Example, Expectation
from judge.model.problem import Source
from judge.model.scoring import Group
from judge.problems.kattis import verdicts
from judge.problems.kattis.globs import matches
from judge.problems.kattis.languages import PYTHON_2, language_ids, with_language
from judge.problems.kattis.programs import program_entries, with_constants
from judge.problems.kattis.settings import Scalar, Settings

TimingRun = tuple[Source, frozenset[str] | None]
_Verdicts = list[Literal["AC", "WA", "TLE", "RTE"]]
_Score = Annotated[float, Meta(ge=-1e18, le=1e18)]
_Range = Annotated[list[_Score], Meta(min_length=2, max_length=2)]  # a pair in a union crashes msgspec 0.23
_FILE = "submissions.yaml"


class _Requirements(Struct, frozen=True):
    language: str | None = None
    entrypoint: str | None = None
    permitted: _Verdicts | None = None
    required: _Verdicts | None = None
    score: _Score | _Range | None = None
    message: Scalar | None = None
    use_for_time_limit: bool | Literal["lower", "upper"] | None = None


class _Rule(NamedTuple):
    submissions: str
    tests: str | None
    wanted: _Requirements


_DEFAULTS = {
    "accepted": _Requirements(permitted=["AC"]),
    "wrong_answer": _Requirements(permitted=["AC", "WA"], required=["WA"]),
    "time_limit_exceeded": _Requirements(permitted=["AC", "TLE"], required=["TLE"]),
    "run_time_error": _Requirements(permitted=["AC", "RTE"], required=["RTE"]),
    "rejected": _Requirements(required=["WA", "TLE", "RTE"]),
    "brute_force": _Requirements(permitted=["AC", "TLE", "RTE"], required=["TLE", "RTE"]),
}


def read_sources(settings: Settings) -> list[Source]:
    """The programs under submissions/, each named by its path there, such as accepted/a.py."""
    folder, sources = settings.folder, []
    top, order = folder.path / "submissions", list(verdicts.FOLDERS)
    # BAPCtools, whose packages have this file, leaves constants in submissions as they are.
    expands = not (folder.path / "generators/generators.yaml").exists()
    kinds = program_entries(folder, top)
    for kind in sorted(kinds, key=lambda path: order.index(path.name) if path.name in order else len(order)):
        for path in program_entries(folder, kind) if kind.is_dir() else filter(folder.is_code, [kind]):
            source = replace(folder.read_program(path), name=path.relative_to(top).as_posix())
            sources.append(replace(source, files=with_constants(settings, source.files)) if expands else source)
    if settings.flat:
        sources += map(folder.read_program, filter(folder.is_code, program_entries(folder, folder.path)))
    return sources


class ExampleReader:
    def __init__(self, settings: Settings, tests: Sequence[str], scoring: Group, validator_scores: bool) -> None:
        self._settings = settings
        self._tests = tests
        self._scoring = scoring
        self._validator_scores = validator_scores
        self._rules = list(_read_rules(settings))
        # A folder such as wrong_answer constrains the overall verdict before 2025-09, and every test's since then.
        self._per_test = not settings.legacy and (not settings.draft or settings.scored or bool(self._rules))

    def read(self, sources: Sequence[Source], catalog: Catalog) -> tuple[tuple[Example, ...], tuple[TimingRun, ...]]:
        examples, notes = [], self._settings.notes
        runs: list[TimingRun] = []
        for each in sources:
            overall, rules = self._expectations_and_rules(each)
            source = with_language(_with_language_and_entry(each, rules, catalog), self._settings.legacy)
            expectations = (*overall, *(one for rule in rules for one in self._expectations(rule)))
            if source.language == PYTHON_2 and PYTHON_2 not in catalog.languages:
                notes.append(f"skipped {source.name}: it is in Python 2")
            elif not expectations:
                notes.append(f"skipped {source.name}: nothing says what is expected of it")
            else:
                examples.append(Example(source, expectations))
                if overall and source.name.startswith("accepted/") and not self._per_test:
                    runs.append((source, None))
                runs += [(source, self._matching_tests(rule)) for rule in rules if _sets_time_limit(rule.wanted)]
        return tuple(examples), tuple(runs)

    def _expectations_and_rules(self, source: Source) -> tuple[list[Expectation], list[_Rule]]:
        """What is expected of the submission as a whole, and the rules that apply to its tests."""
        kind = source.name.partition("/")[0]
        rules = [rule for rule in self._rules if matches(rule.submissions, source.name)]
        override = next((rule for rule in rules if rule.submissions == kind and rule.tests is None), None)
        overall = []
        if kind not in verdicts.STANDARD_FOLDERS and (tagged := verdicts.tagged_verdicts(source)):
            overall.append(Expectation(verdicts=verdicts.to_verdicts(tagged, self._settings.scored)))
        elif kind in _DEFAULTS and (self._per_test or override):
            changes = asdict(override.wanted) if override else {}
            wanted = replace(_DEFAULTS[kind], **{key: value for key, value in changes.items() if value is not None})
            rules = [_Rule(kind, None, wanted), *(rule for rule in rules if rule is not override)]
        elif kind in verdicts.FOLDERS and not (override and (override.wanted.permitted or override.wanted.required)):
            names = verdicts.FOLDERS[kind].split()
            names += ["AC"] if names == ["PA"] and self._scoring.unbounded else []
            names += ["PA"] if kind in ("rejected", "brute_force") else []
            overall.append(Expectation(verdicts=verdicts.to_verdicts(names, self._validator_scores)))
        if self._settings.scored and (score := verdicts.tagged_score(source)) is not None:
            overall.append(Expectation(score=(score, score)))
        return overall, rules

    def _matching_tests(self, rule: _Rule) -> frozenset[str] | None:
        return None if rule.tests is None else frozenset(name for name in self._tests if matches(rule.tests, name))

    def _expectations(self, rule: _Rule) -> Iterator[Expectation]:
        wanted, tests, scored = rule.wanted, self._matching_tests(rule), self._settings.scored
        if tests == frozenset():
            self._settings.notes.append(f"passed over '{rule.tests}' in {_FILE}, which matches no test")
            return
        permitted = wanted.permitted or (["AC", "WA", "RTE"] if wanted.use_for_time_limit == "lower" else None)
        required = wanted.required or (["TLE"] if wanted.use_for_time_limit == "upper" else None)
        if permitted or required or wanted.message:
            yield Expectation(
                tests=tests,
                permitted=verdicts.to_verdicts(permitted, scored) if permitted else None,
                required=verdicts.to_verdicts(required, scored) if required else None,
                message=str(wanted.message) if wanted.message else None,
            )
        if wanted.score is not None and scored:
            low, high = wanted.score if isinstance(wanted.score, list) else (wanted.score, wanted.score)
            for group in [None] if rule.tests is None else self._matching_groups(rule.tests):
                yield Expectation(score=(Fraction(str(low)), Fraction(str(high))), group=group)

    def _matching_groups(self, glob: str) -> list[str]:
        """The names of the groups that `glob` matches, without their subgroups."""
        names = [group.name for group in self._scoring.groups() if group.name and matches(glob, group.name)]
        return [name for name in names if name.rpartition("/")[0] not in names]


def _read_rules(settings: Settings) -> Iterator[_Rule]:
    path = settings.folder.find(_FILE, within=settings.folder.path / "submissions")
    if not path:
        return
    file = settings.folder.yaml(path)
    for glob, entry in file.convert(dict[str, dict[str, Any] | None], file.data or {}).items():
        by_tests = {key: value for key, value in (entry or {}).items() if isinstance(value, dict) and key != "authors"}
        own = {key: value for key, value in (entry or {}).items() if key not in by_tests}
        yield _Rule(glob, None, settings.convert(file, _Requirements, own, _FILE, (glob,)))
        for tests, wanted in by_tests.items():
            yield _Rule(glob, tests, settings.convert(file, _Requirements, wanted, _FILE, (glob, tests)))


def _with_language_and_entry(source: Source, rules: Sequence[_Rule], catalog: Catalog) -> Source:
    for wanted in (rule.wanted for rule in rules):
        if wanted.language:
            source = replace(source, language=language_ids(wanted.language)[0])
        if wanted.entrypoint:
            with contextlib.suppress(UsageError):  # an entry point that is a class name has no extension
                source = replace(source, language=source.language or catalog.of(source).id)
            source = replace(source, entry=wanted.entrypoint)
    return source


def _sets_time_limit(wanted: _Requirements) -> bool:
    never_too_slow = wanted.permitted is not None and "TLE" not in wanted.permitted
    return wanted.use_for_time_limit == "lower" or (never_too_slow and wanted.use_for_time_limit is not False)
