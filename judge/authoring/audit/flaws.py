"""From a checker's rulings to its flaws."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.authoring.audit.norms import Norms
from judge.authoring.audit.probes import Place
from judge.authoring.audit.trials import Baseline, Ruling, Trial
from judge.authoring.audit.values import PRIMES

K = TypeVar("K", bound=Hashable)

JURY_ANSWER = "rejected-answer"
WAIVABLE = (
    "cut-output",
    "empty-output",
    "extra-output",
    "garbage",
    "large-value",
    "modular-value",
    "negative-value",
    "special-answer",
    "unchecked",
    "whitespace",
)
# The kinds that one accepted output is enough to show, and what the message adds.
_NEVER_VALID = {
    "garbage": "",
    "not-finite": "",
    "extra-output": "",
    "negative-value": ", though no accepted answer is as low",
    "large-value": ", though no accepted answer is nearly as large",
    "special-answer": ", though an answer exists",
}
_CODE_PLACE = re.compile(r"\([^()]*, line \d+\)$")
_LEAST_CHANGES = 3


class Flaw(Struct, frozen=True):
    kind: str
    message: str
    witness: Trial
    waiver: str | None = None
    site: Hashable = None  # tells apart two flaws of one kind


def shown_by_one(trials: Sequence[Trial]) -> Iterator[Flaw]:
    """A flaw for each trial that shows one by itself."""
    for trial in trials:
        probe, ruling = trial.probe, trial.ruling
        output = f"an output with {probe.change}"
        if ruling.hung:
            yield Flaw("hang", f"the checker hangs on {output}: {ruling.message}", trial)
        elif ruling.share is None:
            site = tuple(_CODE_PLACE.findall(ruling.message))
            yield Flaw("crash", f"the checker crashes on {output}: {ruling.message}", trial, site=site)
        elif probe.kind == JURY_ANSWER and not ruling.share:
            yield Flaw(JURY_ANSWER, f"the checker rejects the jury's answer: {ruling.message}", trial)
        elif probe.kind == "whitespace" and not trial.accepted:
            yield Flaw(probe.kind, f"the checker rejects {output}: {ruling.message}", trial, probe.waiver)
        elif probe.kind in _NEVER_VALID and trial.accepted:
            yield Flaw(probe.kind, f"the checker accepts {output}{_NEVER_VALID[probe.kind]}", trial, probe.waiver)
        if trial.other and ruling.share is not None:
            theirs = trial.other.share
            if theirs is None or abs(theirs - ruling.share) > 1e-6:
                message = f"on {output}, the checker {_stance(ruling)}, but the other {_stance(trial.other)}"
                yield Flaw("disagreement", message, trial, site=None if theirs is None else theirs < ruling.share)


def shown_by_all(trials: Sequence[Trial], norms: Norms) -> Iterator[Flaw]:
    """Changes that may well give another valid answer on one test, but hardly on every test."""
    by_kind = _grouped(trials, lambda trial: trial.probe.kind)
    if taken := [trial for trial in by_kind["empty-output"] if trial.accepted]:
        always = len(taken) == len(by_kind["empty-output"])
        if always or not norms.may_be_empty:
            waiver = None if always and not norms.may_be_empty else "empty-output"
            yield Flaw("empty-output", "the checker accepts an empty output", _smallest(taken), waiver)
    kinds = {"cut-output": "cut-output", "repeated-output": "extra-output"}
    for prime in PRIMES:
        if not all(trial.accepted for trial in by_kind[f"control:{prime}"]):  # or else such values are simply as good
            kinds[f"modular:{prime}"] = "modular-value"
    for probed, kind in kinds.items():
        for change, alike in _grouped(by_kind[probed], lambda trial: trial.probe.change).items():
            if all(trial.accepted for trial in alike) and _test_count(alike) >= min(2, _test_count(trials)):
                yield Flaw(kind, f"the checker never rejects an output with {change}", _smallest(alike), kind)
    yield from _unchecked(trials)


def _smallest(trials: Iterable[Trial]) -> Trial:
    return min(trials, key=size_of)


def size_of(trial: Trial) -> int:
    return trial.baseline.test.input.size + len(trial.output)


def _unchecked(trials: Sequence[Trial]) -> Iterator[Flaw]:
    free = dict(_free_places(trials))

    def continues_run(place: Place) -> bool:
        return replace(place, depth=place.depth - 1) in free

    # The neighbour of a free position, or the same one seen from the other end, is the same flaw.
    explained: set[tuple[Baseline, int]] = set()
    for place in sorted(free, key=lambda place: (place.character, place.depth > 0, not continues_run(place), place)):
        changes = free[place]
        tokens = {(trial.baseline, trial.probe.start) for trial in changes}
        if not continues_run(place) and 2 * len(tokens & explained) < len(tokens):
            name, wording = _named(place)
            tally = f"{text.count(len(changes), 'change')} on {text.count(_test_count(changes), 'test')}"
            message = f"the checker never rejects a plausible change of {wording} ({tally})"
            yield Flaw("unchecked", message, _smallest(changes), f"unchecked:{name}", site=name)
        if not place.depth or replace(place, depth=0) in free or not continues_run(place):
            explained |= tokens


def _free_places(trials: Sequence[Trial]) -> Iterator[tuple[Place, list[Trial]]]:
    by_place: dict[Place, list[Trial]] = defaultdict(list)
    for trial in trials:
        for place in trial.probe.places:
            by_place[place].append(trial)
    for place, changes in by_place.items():
        # An output of one token is often a case apart, such as n = 1: it counts only if there is no other.
        changes = [trial for trial in changes if not _is_alone(trial)] or changes
        many, widespread = len(changes) >= _LEAST_CHANGES, _test_count(changes) > 1
        enough = (many and widespread) if place.depth else (many or widespread)
        if enough and all(trial.ruling.share == trial.baseline.share for trial in changes):
            yield place, changes


def _is_alone(trial: Trial) -> bool:
    return len(trial.baseline.output.split(None, 1)) == 1


def _named(place: Place) -> tuple[str, str]:
    """In a waiver, and in a message."""
    if place.character:
        return f"{place.end}-character", f"the {place.end} character"
    if not place.depth:
        return place.end, f"the {place.end} token"
    if place.end == "first":
        return f"first+{place.depth}", f"token {place.depth + 1}"
    return f"last-{place.depth}", f"token {place.depth + 1} from the end"


def _stance(ruling: Ruling) -> str:
    if ruling.share is None:
        return f"fails ({ruling.message})"
    if not ruling.share:
        return f"rejects it ({ruling.message})"
    return "accepts it" if ruling.share == 1 else f"gives {ruling.share * 100:g}%"


def _test_count(trials: Iterable[Trial]) -> int:
    return len({trial.baseline.test.name for trial in trials})


def _grouped(trials: Iterable[Trial], key: Callable[[Trial], K]) -> dict[K, list[Trial]]:
    groups: dict[K, list[Trial]] = defaultdict(list)
    for trial in trials:
        groups[key(trial)].append(trial)
    return groups
