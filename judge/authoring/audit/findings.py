"""One finding for each flaw of a checker that the setter has not waived."""

from collections.abc import Hashable, Iterator, Sequence

from checkers.text import character_start
from judge import text
from judge.authoring.audit.flaws import WAIVABLE, Flaw, size_of
from judge.errors import suggestion
from judge.model.events import Notice
from judge.model.package import Package
from judge.model.results import Finding

_MAX_BYTES = 4000
# A checker with the first flaw would show the others too.
_IMPLIED = {
    "garbage": ("not-finite", "negative-value", "large-value"),
    "empty-output": ("cut-output",),
    "large-value": ("modular-value",),
}


def findings_of(flaws: Sequence[Flaw], package: Package) -> tuple[tuple[Finding, ...], int]:
    """The findings, the certain ones first, and how many suspicions were waived."""
    kept: dict[tuple[str, Hashable], Flaw] = {}
    waived: set[tuple[str, Hashable]] = set()
    for flaw in sorted(flaws, key=lambda flaw: (flaw.waiver is not None, size_of(flaw.example))):
        if flaw.waiver and {flaw.waiver, flaw.kind} & set(package.waivers):
            waived.add((flaw.kind, flaw.site))
        else:
            kept.setdefault((flaw.kind, flaw.site), flaw)
    causes = [flaw for flaw in kept.values() if flaw.waiver != "garbage:word"]
    implied = {kind for flaw in causes for kind in _IMPLIED.get(flaw.kind, ())}
    return tuple(_finding(flaw, package) for flaw in kept.values() if flaw.kind not in implied), len(waived)


def unknown_waivers(package: Package) -> Iterator[Notice]:
    for waiver in package.waivers:
        if (kind := waiver.partition(":")[0]) not in WAIVABLE:
            yield Notice(f"{package.name}: the waiver '{waiver}' names no suspicion; {suggestion(kind, WAIVABLE)}")


def _finding(flaw: Flaw, package: Package) -> Finding:
    test, output = flaw.example.baseline.test, flaw.example.output
    with open(test.input.path, "rb") as file:
        given = file.read(_MAX_BYTES)
    return Finding(
        kind=flaw.kind,
        message=f"{test.name}: {flaw.message}",
        problem=package.name,
        input=_shown(given, test.input.size),
        output=_shown(output, len(output)),
        waiver=flaw.waiver,
    )


def _shown(data: bytes, size: int) -> str:
    shown = text.printable(data[: character_start(data, _MAX_BYTES)].decode(errors="backslashreplace"))
    return shown if size <= _MAX_BYTES else f"{shown}... ({text.size(size)} in all)"
