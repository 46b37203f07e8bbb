"""The keys of submissions.yaml, which native problems share with Kattis 2025-09."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.kattis.languages import language_ids
from judge.languages.catalog import Catalog
from judge.model.package import Expectation
from judge.model.problem import Source
from judge.model.results import Verdict
from judge.yamlfile import Place, YamlFile

FILE = "submissions.yaml"
_Score = Annotated[float, Meta(ge=-1e18, le=1e18)]
_Range = Annotated[list[_Score], Meta(min_length=2, max_length=2)]  # a pair in a union crashes msgspec 0.23
_Verdicts = list[Literal["AC", "WA", "TLE", "RTE", "PA", "RE", "MLE", "OLE"]]  # Kattis has only the first four


class Requirements(Struct, frozen=True):
    language: str | None = None
    entrypoint: str | None = None
    permitted: _Verdicts | None = None
    required: _Verdicts | None = None
    score: _Score | _Range | None = None
    message: str | int | float | None = None
    use_for_time_limit: bool | Literal["lower", "upper"] | None = None

    @property
    def sets_time_limit(self) -> bool:
        never_too_slow = self.permitted is not None and "TLE" not in self.permitted
        return self.use_for_time_limit == "lower" or (never_too_slow and self.use_for_time_limit is not False)

    @property
    def score_range(self) -> tuple[Fraction, Fraction] | None:
        if self.score is None:
            return None
        low, high = self.score if isinstance(self.score, list) else (self.score, self.score)
        return Fraction(str(low)), Fraction(str(high))

    def of_tests(
        self, tests: frozenset[str] | None, to_verdicts: Callable[[Sequence[str]], frozenset[Verdict]]
    ) -> Iterator[Expectation]:
        """What is expected of the verdicts and messages of `tests`, if anything is."""
        permitted = self.permitted or (["AC", "WA", "RTE"] if self.use_for_time_limit == "lower" else None)
        required = self.required or (["TLE"] if self.use_for_time_limit == "upper" else None)
        if permitted or required or self.message:
            yield Expectation(
                tests=tests,
                permitted=to_verdicts(permitted) if permitted else None,
                required=to_verdicts(required) if required else None,
                message=str(self.message) if self.message else None,
            )


class Rule(NamedTuple):
    submissions: str
    tests: str | None
    wanted: Requirements


def read_rules(file: YamlFile, convert: Callable[[dict[str, Any], Place], Requirements]) -> Iterator[Rule]:
    for glob, entry in file.convert(dict[str, dict[Any, Any] | None], file.data or {}).items():
        by_tests = {key: value for key, value in (entry or {}).items() if isinstance(value, dict) and key != "authors"}
        own = {key: value for key, value in (entry or {}).items() if key not in by_tests}
        yield Rule(glob, None, convert(own, (glob,)))
        for tests, wanted in by_tests.items():
            yield Rule(glob, str(tests), convert(wanted, (glob, str(tests))))


def with_language_and_entry(source: Source, rules: Sequence[Rule], catalog: Catalog) -> Source:
    for wanted in (rule.wanted for rule in rules):
        if wanted.language:
            source = replace(source, language=language_ids(wanted.language)[0])
        if wanted.entrypoint:
            with contextlib.suppress(UsageError):  # an entry point that is a class name has no extension
                source = replace(source, language=source.language or catalog.of(source).id)
            source = replace(source, entry=wanted.entrypoint)
    return source


def matches(glob: str, path: str) -> bool:
    """Whether `glob` matches `path` or a parent of it. It tracks all positions at once, so it never backtracks."""
    positions = {0}
    braces: list[tuple[set[int], set[int]]] = []  # for each open brace: positions before it, and after its options
    for char in glob.rstrip("/"):
        if char == "{":
            braces.append((positions, set()))
        elif braces and char == ",":
            braces[-1][1].update(positions)
            positions = braces[-1][0]
        elif braces and char == "}":
            positions = positions | braces.pop()[1]
        elif char == "*":
            positions = {end for start in positions for end in range(start, f"{path}/".index("/", start) + 1)}
        elif not (braces and char == " "):
            positions = {each + 1 for each in positions if path.startswith(char, each)}
    return any(path[each : each + 1] in ("", "/") for each in positions)
