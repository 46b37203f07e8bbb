"""The example submissions, what is expected of each, and which of their runs set the time limit."""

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
from judge.problems.kattis.languages import PYTHON_2, our_languages, with_language
from judge.problems.kattis.programs import program_entries, with_constants
from judge.problems.kattis.settings import Scalar, Settings

Run = tuple[Source, frozenset[str] | None]
_Verdicts = list[Literal["AC", "WA", "TLE", "RTE"]]
_Score = Annotated[float, Meta(ge=-1e18, le=1e18)]
_Range = Annotated[list[_Score], Meta(min_length=2, max_length=2)]  # a pair in a union crashes msgspec 0.23
_FILE = "submissions.yaml"


class _Demand(Struct, frozen=True):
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
    demand: _Demand


_DEFAULTS = {
    "accepted": _Demand(permitted=["AC"]),
    "wrong_answer": _Demand(permitted=["AC", "WA"], required=["WA"]),
    "time_limit_exceeded": _Demand(permitted=["AC", "TLE"], required=["TLE"]),
    "run_time_error": _Demand(permitted=["AC", "RTE"], required=["RTE"]),
    "rejected": _Demand(required=["WA", "TLE", "RTE"]),
    "brute_force": _Demand(permitted=["AC", "TLE", "RTE"], required=["TLE", "RTE"]),
}


def read_sources(settings: Settings) -> list[Source]:
    """Each is named by its path under submissions/."""
    folder, sources = settings.folder, []
    top, order = folder.path / "submissions", list(verdicts.FOLDERS)
    # BAPCtools, whose packages have this file, leaves constants in submissions as they are.
    expands = not (folder.path / "generators/generators.yaml").exists()
    kinds = program_entries(folder, top)
    for kind in sorted(kinds, key=lambda path: order.index(path.name) if path.name in order else len(order)):
        for path in program_entries(folder, kind) if kind.is_dir() else filter(folder.is_code, [kind]):
            source = replace(folder.program(path), name=path.relative_to(top).as_posix())
            sources.append(replace(source, files=with_constants(settings, source.files)) if expands else source)
    return sources


class ExampleReader:
    def __init__(self, settings: Settings, tests: Sequence[str], scoring: Group, validator_scores: bool) -> None:
        self._settings = settings
        self._tests = tests
        self._scoring = scoring
        self._validator_scores = validator_scores
        self._rules = list(_read_rules(settings))
        # Before 2025-09, a folder speaks of the submission's verdict. Since then, it speaks of every test.
        self._by_test = not settings.legacy and (not settings.draft or settings.scored or bool(self._rules))

    def read(self, sources: Sequence[Source], catalog: Catalog) -> tuple[tuple[Example, ...], tuple[Run, ...]]:
        examples, notes = [], self._settings.notes
        runs: list[Run] = []
        for each in sources:
            whole, rules = self._terms(each)
            source = with_language(_configured(each, rules, catalog), self._settings.legacy)
            expectations = (*whole, *(one for rule in rules for one in self._expectations(rule)))
            if source.language == PYTHON_2 and PYTHON_2 not in catalog.languages:
                notes.append(f"skipped {source.name}: it is in Python 2")
            elif not expectations:
                notes.append(f"skipped {source.name}: nothing says what is expected of it")
            else:
                examples.append(Example(source, expectations))
                runs += [(source, None)] if whole and source.name.startswith("accepted/") and not self._by_test else []
                runs += [(source, self._covered(rule)) for rule in rules if _sets_time_limit(rule.demand)]
        return tuple(examples), tuple(runs)

    def _terms(self, source: Source) -> tuple[list[Expectation], list[_Rule]]:
        """What is expected of the submission as a whole, and the rules that apply to its tests."""
        kind = source.name.partition("/")[0]
        rules = [rule for rule in self._rules if matches(rule.submissions, source.name)]
        override = next((rule for rule in rules if rule.submissions == kind and rule.tests is None), None)
        whole = []
        if kind not in verdicts.STANDARD_FOLDERS and (tagged := verdicts.tagged_verdicts(source)):
            whole.append(Expectation(verdicts=verdicts.admitted(tagged, self._settings.scored)))
        elif kind in _DEFAULTS and (self._by_test or override):
            changes = asdict(override.demand) if override else {}
            demand = replace(_DEFAULTS[kind], **{key: value for key, value in changes.items() if value is not None})
            rules = [_Rule(kind, None, demand), *(rule for rule in rules if rule is not override)]
        elif kind in verdicts.FOLDERS and not (override and (override.demand.permitted or override.demand.required)):
            names = verdicts.FOLDERS[kind].split()
            names += ["AC"] if names == ["PA"] and self._scoring.unbounded else []
            names += ["PA"] if kind in ("rejected", "brute_force") else []
            whole.append(Expectation(verdicts=verdicts.admitted(names, self._validator_scores)))
        if self._settings.scored and (score := verdicts.tagged_score(source)) is not None:
            whole.append(Expectation(score=(score, score)))
        return whole, rules

    def _covered(self, rule: _Rule) -> frozenset[str] | None:
        return None if rule.tests is None else frozenset(name for name in self._tests if matches(rule.tests, name))

    def _expectations(self, rule: _Rule) -> Iterator[Expectation]:
        demand, tests, scored = rule.demand, self._covered(rule), self._settings.scored
        if tests == frozenset():
            self._settings.notes.append(f"passed over '{rule.tests}' in {_FILE}, which matches no test")
            return
        permitted = demand.permitted or (["AC", "WA", "RTE"] if demand.use_for_time_limit == "lower" else None)
        required = demand.required or (["TLE"] if demand.use_for_time_limit == "upper" else None)
        if permitted or required or demand.message:
            yield Expectation(
                tests=tests,
                permitted=verdicts.admitted(permitted, scored) if permitted else None,
                required=verdicts.admitted(required, scored) if required else None,
                message=str(demand.message) if demand.message else None,
            )
        if demand.score is not None and scored:
            low, high = demand.score if isinstance(demand.score, list) else (demand.score, demand.score)
            for group in [None] if rule.tests is None else self._groups(rule.tests):
                yield Expectation(score=(Fraction(str(low)), Fraction(str(high))), group=group)

    def _groups(self, glob: str) -> list[str]:
        """Those that it names, without the groups within them."""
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
        yield _Rule(glob, None, settings.convert(file, _Demand, own, _FILE, (glob,)))
        for tests, demand in by_tests.items():
            yield _Rule(glob, tests, settings.convert(file, _Demand, demand, _FILE, (glob, tests)))


def _configured(source: Source, rules: Sequence[_Rule], catalog: Catalog) -> Source:
    for demand in (rule.demand for rule in rules):
        if demand.language:
            source = replace(source, language=our_languages(demand.language)[0])
        if demand.entrypoint:
            with contextlib.suppress(UsageError):  # the name of a class will not tell the language
                source = replace(source, language=source.language or catalog.of(source).id)
            source = replace(source, entry=demand.entrypoint)
    return source


def _sets_time_limit(demand: _Demand) -> bool:
    never_too_slow = demand.permitted is not None and "TLE" not in demand.permitted
    return demand.use_for_time_limit == "lower" or (never_too_slow and demand.use_for_time_limit is not False)
