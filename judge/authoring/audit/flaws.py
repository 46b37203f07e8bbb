"""Finds a checker's flaws in its responses to the probes."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.authoring.audit.probes import TokenPosition
from judge.authoring.audit.probing import Baseline, ProbeResult, Response
from judge.authoring.audit.profile import OutputProfile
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
_MIN_CHANGES = 3


class Flaw(Struct, frozen=True):
    kind: str
    message: str
    example: ProbeResult
    waiver: str | None = None
    site: Hashable = None  # tells apart two flaws of one kind


def flaws_of_single_probes(results: Sequence[ProbeResult]) -> Iterator[Flaw]:
    """A flaw for each result that shows one by itself."""
    for result in results:
        probe, response = result.probe, result.response
        output = f"an output with {probe.change}"
        if response.hung:
            yield Flaw("hang", f"the checker hangs on {output}: {response.message}", result)
        elif response.share is None:
            site = tuple(_CODE_PLACE.findall(response.message))
            yield Flaw("crash", f"the checker crashes on {output}: {response.message}", result, site=site)
        elif probe.kind == JURY_ANSWER and not response.share:
            yield Flaw(JURY_ANSWER, f"the checker rejects the jury's answer: {response.message}", result)
        elif probe.kind == "whitespace" and not result.accepted:
            yield Flaw(probe.kind, f"the checker rejects {output}: {response.message}", result, probe.waiver)
        elif probe.kind in _NEVER_VALID and result.accepted:
            yield Flaw(probe.kind, f"the checker accepts {output}{_NEVER_VALID[probe.kind]}", result, probe.waiver)
        if result.other and response.share is not None:
            theirs = result.other.share
            if theirs is None or abs(theirs - response.share) > 1e-6:
                message = f"on {output}, the checker {_described(response)}, but the other {_described(result.other)}"
                yield Flaw("disagreement", message, result, site=None if theirs is None else theirs < response.share)


def flaws_across_probes(results: Sequence[ProbeResult], profile: OutputProfile) -> Iterator[Flaw]:
    """Changes that may well give another valid answer on one test, but hardly on every test."""
    by_kind = _grouped(results, lambda result: result.probe.kind)
    if taken := [result for result in by_kind["empty-output"] if result.accepted]:
        always = len(taken) == len(by_kind["empty-output"])
        if always or not profile.may_be_empty:
            waiver = None if always and not profile.may_be_empty else "empty-output"
            yield Flaw("empty-output", "the checker accepts an empty output", _smallest(taken), waiver)
    kinds = {"cut-output": "cut-output", "repeated-output": "extra-output"}
    for prime in PRIMES:
        if not all(result.accepted for result in by_kind[f"control:{prime}"]):  # or else such values are simply as good
            kinds[f"modular:{prime}"] = "modular-value"
    for probed, kind in kinds.items():
        for change, alike in _grouped(by_kind[probed], lambda result: result.probe.change).items():
            if all(result.accepted for result in alike) and _test_count(alike) >= min(2, _test_count(results)):
                yield Flaw(kind, f"the checker never rejects an output with {change}", _smallest(alike), kind)
    yield from _unchecked(results)


def _smallest(results: Iterable[ProbeResult]) -> ProbeResult:
    return min(results, key=size_of)


def size_of(result: ProbeResult) -> int:
    return result.baseline.test.input.size + len(result.output)


def _unchecked(results: Sequence[ProbeResult]) -> Iterator[Flaw]:
    unchecked = dict(_unchecked_places(results))

    def continues_run(place: TokenPosition) -> bool:
        return replace(place, depth=place.depth - 1) in unchecked

    # The neighbour of an unchecked position, or the same one seen from the other end, is the same flaw.
    explained: set[tuple[Baseline, int]] = set()
    for place in sorted(
        unchecked, key=lambda place: (place.character, place.depth > 0, not continues_run(place), place)
    ):
        changes = unchecked[place]
        tokens = {(result.baseline, result.probe.start) for result in changes}
        if not continues_run(place) and 2 * len(tokens & explained) < len(tokens):
            name, wording = _named(place)
            tally = f"{text.count(len(changes), 'change')} on {text.count(_test_count(changes), 'test')}"
            message = f"the checker never rejects a plausible change of {wording} ({tally})"
            yield Flaw("unchecked", message, _smallest(changes), f"unchecked:{name}", site=name)
        if not place.depth or replace(place, depth=0) in unchecked or not continues_run(place):
            explained |= tokens


def _unchecked_places(results: Sequence[ProbeResult]) -> Iterator[tuple[TokenPosition, list[ProbeResult]]]:
    by_place: dict[TokenPosition, list[ProbeResult]] = defaultdict(list)
    for result in results:
        for place in result.probe.places:
            by_place[place].append(result)
    for place, changes in by_place.items():
        # An output of one token is often a case apart, such as n = 1: it counts only if there is no other.
        changes = [result for result in changes if not _has_one_token(result)] or changes
        many, widespread = len(changes) >= _MIN_CHANGES, _test_count(changes) > 1
        enough = (many and widespread) if place.depth else (many or widespread)
        if enough and all(each.accepted and each.response.share == each.baseline.share for each in changes):
            yield place, changes


def _has_one_token(result: ProbeResult) -> bool:
    return len(result.baseline.output.split(None, 1)) == 1


def _named(place: TokenPosition) -> tuple[str, str]:
    """The position's name for a waiver, and its wording for a message."""
    if place.character:
        return f"{place.end}-character", f"the {place.end} character"
    if not place.depth:
        return place.end, f"the {place.end} token"
    if place.end == "first":
        return f"first+{place.depth}", f"token {place.depth + 1}"
    return f"last-{place.depth}", f"token {place.depth + 1} from the end"


def _described(response: Response) -> str:
    if response.share is None:
        return f"fails ({response.message})"
    if not response.share:
        return f"rejects it ({response.message})"
    return "accepts it" if response.share == 1 else f"gives {response.share * 100:g}%"


def _test_count(results: Iterable[ProbeResult]) -> int:
    return len({result.baseline.test.name for result in results})


def _grouped(results: Iterable[ProbeResult], key: Callable[[ProbeResult], K]) -> dict[K, list[ProbeResult]]:
    groups: dict[K, list[ProbeResult]] = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups
