"""Reads the example submissions, what is expected of each, and which of their runs set the time limit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import asdict, replace

from judge.errors import suggestion
from judge.formats.kattis.languages import PYTHON_2, with_language
from judge.formats.kattis.programs import program_entries, with_constants
from judge.formats.kattis.settings import Settings
from judge.formats.requirements import FILE, Requirements, Rule, matches, read_rules, with_language_and_entry
from judge.languages.catalog import Catalog
from judge.model.package import Example, Expectation, TimingRun
from judge.model.problem import Source
from judge.model.results import Verdict
from judge.model.scoring import Group

# Kattis has no OLE. Its judges report too much output as WA, TLE or RTE.
_MEANINGS = {"AC": "AC", "PA": "PA", "WA": "WA OLE", "TLE": "TLE OLE", "RTE": "RE MLE OLE", "CE": "CE"}
_DOMJUDGE = {
    "CORRECT": "AC",
    "ACCEPTED": "AC",
    "WRONG-ANSWER": "WA",
    "NO-OUTPUT": "WA",
    "PRESENTATION-ERROR": "WA",
    "TIMELIMIT": "TLE",
    "TIME-LIMIT-EXCEEDED": "TLE",
    "RUN-ERROR": "RTE",
    "RUN-TIME-ERROR": "RTE",
    "MEMORY-LIMIT": "RTE",
    "OUTPUT-LIMIT": "RTE",
    "COMPILER-ERROR": "CE",
}
_STANDARD_FOLDERS = {"accepted": "AC", "wrong_answer": "WA", "time_limit_exceeded": "TLE", "run_time_error": "RTE"}
_FOLDERS = _STANDARD_FOLDERS | {
    "partially_accepted": "PA",
    "rejected": "WA TLE RTE",
    "brute_force": "TLE RTE",
    "runtime_error": "RTE",
    "memory_limit_exceeded": "RTE",
    "output_limit": "RTE",
    "no_output": "WA",
    "compiler_error": "CE",
}
_VERDICTS = ("AC", "WA", "TLE", "RTE")
_DEFAULTS = {
    "accepted": Requirements(permitted=["AC"]),
    "wrong_answer": Requirements(permitted=["AC", "WA"], required=["WA"]),
    "time_limit_exceeded": Requirements(permitted=["AC", "TLE"], required=["TLE"]),
    "run_time_error": Requirements(permitted=["AC", "RTE"], required=["RTE"]),
    "rejected": Requirements(required=["WA", "TLE", "RTE"]),
    "brute_force": Requirements(permitted=["AC", "TLE", "RTE"], required=["TLE", "RTE"]),
}


def read_sources(settings: Settings) -> list[Source]:
    """The programs under submissions/, each named by its path there, such as accepted/a.py."""
    folder, sources = settings.folder, []
    top, order = folder.path / "submissions", list(_FOLDERS)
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
            source = with_language(with_language_and_entry(each, rules, catalog), self._settings.legacy)
            expectations = (*overall, *(one for rule in rules for one in self._expectations(rule)))
            if source.language == PYTHON_2 and PYTHON_2 not in catalog.languages:
                notes.append(f"skipped {source.name}: it is in Python 2")
            elif not expectations:
                notes.append(f"skipped {source.name}: nothing says what is expected of it")
            else:
                examples.append(Example(source, expectations))
                if overall and source.name.startswith("accepted/") and not self._per_test:
                    runs.append((source, None))
                runs += [(source, self._matching_tests(rule)) for rule in rules if rule.wanted.sets_time_limit]
        return tuple(examples), tuple(runs)

    def _expectations_and_rules(self, source: Source) -> tuple[list[Expectation], list[Rule]]:
        """What is expected of the submission as a whole, and the rules that apply to its tests."""
        kind = source.name.partition("/")[0]
        rules = [rule for rule in self._rules if matches(rule.submissions, source.name)]
        override = next((rule for rule in rules if rule.submissions == kind and rule.tests is None), None)
        overall = []
        if kind not in _STANDARD_FOLDERS and (tagged := _tagged_verdicts(source)):
            overall.append(Expectation(verdicts=to_verdicts(tagged, self._settings.scored)))
        elif kind in _DEFAULTS and (self._per_test or override):
            changes = asdict(override.wanted) if override else {}
            wanted = replace(_DEFAULTS[kind], **{key: value for key, value in changes.items() if value is not None})
            rules = [Rule(kind, None, wanted), *(rule for rule in rules if rule is not override)]
        elif kind in _FOLDERS and not (override and (override.wanted.permitted or override.wanted.required)):
            names = _FOLDERS[kind].split()
            if names == ["PA"] and self._scoring.unbounded:
                names.append("AC")
            if kind in ("rejected", "brute_force"):
                names.append("PA")
            overall.append(Expectation(verdicts=to_verdicts(names, self._validator_scores)))
        if self._settings.scored and (score := tagged_score(source)) is not None:
            overall.append(Expectation(score=(score, score)))
        return overall, rules

    def _matching_tests(self, rule: Rule) -> frozenset[str] | None:
        return None if rule.tests is None else frozenset(name for name in self._tests if matches(rule.tests, name))

    def _expectations(self, rule: Rule) -> Iterator[Expectation]:
        wanted, tests, scored = rule.wanted, self._matching_tests(rule), self._settings.scored
        if tests == frozenset():
            self._settings.notes.append(f"passed over '{rule.tests}' in {FILE}, which matches no test")
            return
        yield from wanted.of_tests(tests, lambda names: to_verdicts(names, scored))
        if wanted.score_range and scored:
            for group in [None] if rule.tests is None else self._matching_groups(rule.tests):
                yield Expectation(score=wanted.score_range, group=group)

    def _matching_groups(self, glob: str) -> list[str]:
        """The names of the groups that `glob` matches, without their subgroups."""
        names = [group.name for group in self._scoring.groups() if group.name and matches(glob, group.name)]
        return [name for name in names if name.rpartition("/")[0] not in names]


def _read_rules(settings: Settings) -> Iterator[Rule]:
    if path := settings.folder.find(FILE, within=settings.folder.path / "submissions"):
        file = settings.folder.yaml(path)
        for rule in read_rules(file, lambda written, at: settings.convert(file, Requirements, written, FILE, at)):
            for name in {*(rule.wanted.permitted or ()), *(rule.wanted.required or ())}.difference(_VERDICTS):
                file.fail((rule.submissions,), f"unknown value '{name}'; {suggestion(name, _VERDICTS)}")
            yield rule


def to_verdicts(names: Iterable[str], partial_is_accepted: bool = False) -> frozenset[Verdict]:
    """Our verdicts that satisfy these Kattis ones. With `partial_is_accepted`, PA satisfies AC."""
    verdicts = frozenset(Verdict(each) for name in names for each in _MEANINGS[name].split())
    return verdicts | {Verdict.PA} if partial_is_accepted and Verdict.AC in verdicts else verdicts


def _tagged_verdicts(source: Source) -> list[str]:
    """The verdicts in an @EXPECTED_RESULTS@ comment. Empty if any word is not a verdict, as in CHECK-MANUALLY."""
    written = _tag(source, "RESULTS") or _tag(source, "SCORE")  # DOMjudge takes verdicts under either
    names = [each.upper().replace("_", "-") for each in re.findall(r"\w[\w-]*", written)]
    return [_DOMJUDGE[name] for name in names] if _DOMJUDGE.keys() >= set(names) else []


def tagged_score(source: Source) -> Fraction | None:
    number = re.match(r"-?\d{1,18}(\.\d{1,18})?", _tag(source, "SCORE"))
    return Fraction(number[0]) if number else None


def _tag(source: Source, name: str) -> str:
    pattern = re.compile(rf"(?i)@EXPECTED_{name}@:[ \t]*(.*)".encode())
    return next((found[1].decode(errors="replace") for _, code in source.files if (found := pattern.search(code))), "")
