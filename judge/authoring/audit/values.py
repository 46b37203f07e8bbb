"""Probes that change one token of an accepted output."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from checkers.text import TOKEN
from judge.authoring.audit.probes import BINARY, WORD, Probe, TokenPosition
from judge.authoring.audit.profile import MAX_PROBE_DIGITS, Number, OutputProfile, parse_number, token_kind

PRIMES = (1_000_000_007, 998_244_353)
_DEPTH = 6  # how many tokens are probed at each end of the output
_RANDOM_TOKENS = 3  # how many more are picked at random from the middle
_NEIGHBOURS = 100
_ALMOST_INTEGERS = (b"-", b"1.5", b"1e3", b"0x1", "\N{SUPERSCRIPT TWO}".encode())


def token_probes(output: bytes, profile: OutputProfile, rng: Random, thorough: bool) -> Iterator[Probe]:
    """Probes of single tokens. Unless `thorough`, only the first, the last and one more get extreme values."""
    spans = [match.span() for match in TOKEN.finditer(output)]
    indices = range(len(spans))
    inner = indices[_DEPTH:-_DEPTH]
    chosen = sorted({*indices[:_DEPTH], *indices[-_DEPTH:], *rng.sample(inner, min(len(inner), _RANDOM_TOKENS))})
    with_extremes = chosen if thorough else [*chosen[:1], *chosen[-1:], *rng.sample(chosen, min(len(chosen), 1))]
    for index in chosen:
        start, stop = spans[index]
        token = output[start:stop]
        kind, value = token_kind(token, profile), parse_number(token)
        ends = TokenPosition(False, index, "first", kind), TokenPosition(False, len(spans) - 1 - index, "last", kind)
        places = tuple(place for place in ends if place.depth < _DEPTH)
        if value is None:
            probes = [*_other_words(token, profile, places, rng)]
        else:
            similar = _similar_numbers(output, spans[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS], start)
            counted = places if similar or len(spans) == 1 else ()
            probes = [*_nearby_numbers(value, similar or profile.numbers, counted, rng)]
            probes += _extreme_numbers(value, len(spans), profile) if index in with_extremes else ()
        probes += _malformed_tokens(value, profile) if index in with_extremes else ()
        yield from (replace(probe, start=start, stop=stop) for probe in probes if probe.text != token)


def _similar_numbers(output: bytes, spans: Sequence[tuple[int, int]], start: int) -> list[Number]:
    """Numbers that probably have the same range as the one at `start`: those on its line, or else nearby."""
    line = range(output.rfind(b"\n", 0, start) + 1, output.find(b"\n", start) + 1 or len(output))
    for group in ([span for span in spans if span[0] in line], spans):
        values = {value for low, high in group if (value := parse_number(output[low:high])) is not None}
        if len(values) > 1:
            return sorted(values)
    return []


def _nearby_numbers(
    value: Number, similar: Sequence[Number], places: tuple[TokenPosition, ...], rng: Random
) -> Iterator[Probe]:
    """Small changes. Only those within the range of `similar` get `places`: a range check rejects the rest."""
    low, high = (similar[0], similar[-1]) if similar else (value, value)
    others = [value + 1, value - 1, value * 2, 0, low, high, high + 1, *rng.sample(similar, min(len(similar), 3))]
    if isinstance(value, int):
        others += [value & (value - 1), value ^ (1 << rng.randrange(value.bit_length() + 1))]
    else:
        others += [value * 1.001, value + 1e-4]
    for other in dict.fromkeys(others):
        # A small step in a real number may be within the tolerance.
        distinct = isinstance(value, int) or abs(other - value) > max(abs(value), 1) / 100
        if other != value:
            counted = places if distinct and low <= other <= high else ()
            yield Probe("one value changed", "near", str(other).encode(), places=counted)


def _extreme_numbers(value: Number, count: int, profile: OutputProfile) -> Iterator[Probe]:
    def far(change: str, other: Number) -> Probe:
        kind = None
        if other <= -1 and not profile.may_be_negative and other not in profile.numbers[:1]:
            kind = "negative-value"
        elif abs(other) >= profile.too_large:
            kind = "large-value"
        return Probe(change, "far", str(other).encode(), kind=kind, waiver=kind)

    yield far("a value negated", -value)
    yield far("-1 as a value", -1)
    for step in (count, count + 1):  # a negative index counts from the end
        yield far(f"a value lowered by {step}", value - step)
    for bits in (32, 62, 64):
        yield far(f"2^{bits} added to a value", value + (1 << bits))
    for bits in (31, 64):
        yield far(f"a value's bits set from bit {bits} up", value - (1 << bits))
    yield far(f"{PRIMES[0]} taken from a value", value - PRIMES[0])
    if isinstance(value, float):
        yield far("1e300 as a value", 1e300)
    elif 0 <= value < min(PRIMES):
        for prime in PRIMES:
            yield Probe(f"{prime} added to a value", "far", b"%d" % (value + prime), kind=f"modular:{prime}")
            yield Probe(f"{prime - 1} added to a value", "far", b"%d" % (value + prime - 1), kind=f"control:{prime}")
    kind = "large-value" if profile.too_large < 10**MAX_PROBE_DIGITS else None
    yield Probe(f"a value of {MAX_PROBE_DIGITS:,} digits", "far", b"9" * MAX_PROBE_DIGITS, kind=kind, waiver=kind)


def _other_words(
    token: bytes, profile: OutputProfile, places: tuple[TokenPosition, ...], rng: Random
) -> Iterator[Probe]:
    kind = token_kind(token, profile)
    for offset in sorted({0, len(token) // 2, len(token) - 1}):
        edge = {0: "first", len(token) - 1: "last"}.get(offset) if kind == "text" and len(token) > 1 else None
        edges = tuple(replace(place, character=True) for place in places if (place.end, place.depth) == (edge, 0))
        alphabet = token if len(set(token)) > 1 else profile.letters
        letters = sorted(set(alphabet.lower() if token.islower() else alphabet) - set(token[offset : offset + 1]))
        for letter in rng.sample(letters, min(len(letters), 3)):
            changed = token[:offset] + bytes([letter]) + token[offset + 1 :]
            if changed.lower() != token.lower():
                yield Probe("one character changed", "near", changed, places=places + edges if kind == "text" else ())
    others = [word for word in profile.words if word.lower() != token.lower() and token_kind(word, profile) == kind]
    for word in rng.sample(others, min(len(others), 3)):
        yield Probe(
            "one word changed", "near", word, places=places if kind == "keyword" or len(word) == len(token) else ()
        )
    yield Probe("a word cut short", "near", token[:-1])
    yield Probe("a word made longer", "near", token + token[-1:])
    yield Probe("a word in the other case", "near", token.swapcase())
    yield Probe("a number in place of a word", "near", b"0")


def _malformed_tokens(value: Number | None, profile: OutputProfile) -> Iterator[Probe]:
    numeric = value is not None
    yield Probe("a word as a value", "malformed", WORD, kind="garbage", waiver=None if numeric else "garbage:word")
    yield Probe("binary bytes as a value", "malformed", BINARY, kind="garbage")
    yield Probe("a word of 100,000 letters", "far", b"a" * 100_000)
    # A checker that reads an integer stops at the e, and must not then find the right value.
    overflow = b"2e999" if value == 1 else b"1e999"
    for token in (b"nan", b"inf", b"-inf", overflow) if numeric else ():
        known = any(word.lower().startswith(token) for word in profile.words)
        yield Probe(f"{token.decode()} as a value", "malformed", token, kind=None if known else "not-finite")
    for token in _ALMOST_INTEGERS:
        yield Probe(f"{token.decode()} as a value", "malformed", token)
