"""A Polygon package's solutions, with their tags as expectations."""

from collections.abc import Sequence

from judge.formats.polygon.descriptor import Element
from judge.formats.polygon.programs import Programs
from judge.formats.polygon.testset import cases_by_group
from judge.model.package import Example, Expectation, TestRecipe, expecting
from judge.model.results import Verdict

_TAGS = {
    "main": "AC",
    "accepted": "AC",
    "wrong-answer": "WA PA",
    "presentation-error": "WA",
    "time-limit-exceeded": "TLE",
    "memory-limit-exceeded": "MLE",
    "time-limit-exceeded-or-accepted": "TLE AC",
    "time-limit-exceeded-or-memory-limit-exceeded": "TLE MLE",
    "runtime-error": "RE",
    "rejected": "PA WA TLE MLE OLE RE",
    "failed": "PA WA TLE MLE OLE RE JE",
}


def read_examples(
    programs: Programs, root: Element, testset: Element, tests: Sequence[TestRecipe], notes: list[str]
) -> dict[Element, Example]:
    """The solutions to verify, with the main solution first."""
    groups = {
        name: frozenset(tests[case.test].name for case in cases) for name, cases in cases_by_group(testset).items()
    }
    examples = {}
    for solution in sorted(root.all("assets/solutions/solution"), key=lambda each: each.get("tag") != "main"):
        tag, path = solution.get("tag"), solution.required("source").get("path")
        if tag == "do-not-run":
            continue
        if tag not in _TAGS:
            notes.append(f"skipped {path}: its tag '{tag}' is unknown")
        elif not programs.exists(solution):
            notes.append(f"skipped {path}: it is not in the package")
        else:
            examples[solution] = Example(programs.source(solution), _expectations(solution, testset, groups))
    return examples


def _expectations(solution: Element, testset: Element, groups: dict[str, frozenset[str]]) -> tuple[Expectation, ...]:
    """What the solution's tag expects. An <extra-tag> overrides it for one group or testset."""
    tag, by_group = solution.get("tag"), {}
    for extra in solution.all("extra-tags/extra-tag"):
        if extra.get("tag") in _TAGS and extra.get("testset") in ("", testset.get("name")):
            if not extra.get("group"):
                tag = extra.get("tag")
            elif extra.get("group") in groups:
                by_group[extra.get("group")] = extra.get("tag")
    if not by_group:
        return expecting(*_TAGS[tag].split())
    parts = [_expectation_for(groups[name], extra) for name, extra in by_group.items()]
    rest = frozenset[str]().union(*(tests for name, tests in groups.items() if name not in by_group))
    # If the solution's own tag expects a failure, that may happen in any group.
    return (*parts, _expectation_for(rest if "AC" in _TAGS[tag] else None, tag)) if rest else tuple(parts)


def _expectation_for(tests: frozenset[str] | None, tag: str) -> Expectation:
    verdicts = frozenset(map(Verdict, _TAGS[tag].split()))
    if Verdict.AC in verdicts:
        return Expectation(tests=tests, permitted=verdicts)
    return Expectation(tests=tests, required=verdicts)
