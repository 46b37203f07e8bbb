"""Changes to single tokens of an accepted output."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from checkers.text import TOKEN
from judge.authoring.audit.norms import MOST_DIGITS, Norms, Number, number_in, sort_of
from judge.authoring.audit.probes import BINARY, WORD, Place, Probe

PRIMES = (1_000_000_007, 998_244_353)
_DEPTH = 6  # how many positions are followed from each end
_INNER = 3  # how many others are drawn
_NEIGHBOURS = 100
_ODD_TOKENS = (b"-", b"1.5", b"1e3", b"0x1", "\N{SUPERSCRIPT TWO}".encode())


def revalued(output: bytes, norms: Norms, rng: Random, thorough: bool) -> Iterator[Probe]:
    """Unless `thorough`, only the ends and one other token get the wild changes."""
    spans = [match.span() for match in TOKEN.finditer(output)]
    indices = range(len(spans))
    inner = indices[_DEPTH:-_DEPTH]
    chosen = sorted({*indices[:_DEPTH], *indices[-_DEPTH:], *rng.sample(inner, min(len(inner), _INNER))})
    wild = chosen if thorough else [*chosen[:1], *chosen[-1:], *rng.sample(chosen, min(len(chosen), 1))]
    for index in chosen:
        start, stop = spans[index]
        token = output[start:stop]
        sort, value = sort_of(token, norms), number_in(token)
        ends = Place(False, index, "first", sort), Place(False, len(spans) - 1 - index, "last", sort)
        places = tuple(place for place in ends if place.depth < _DEPTH)
        if value is None:
            probes = [*_other_words(token, norms, places, rng)]
        else:
            peers = _peers(output, spans[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS], start)
            probes = [*_other_numbers(value, peers or norms.numbers, places if peers or len(spans) == 1 else (), rng)]
            probes += _far_numbers(value, len(spans), norms) if index in wild else ()
        probes += _non_values(value is not None, norms) if index in wild else ()
        yield from (replace(probe, start=start, stop=stop) for probe in probes if probe.text != token)


def _peers(output: bytes, spans: Sequence[tuple[int, int]], start: int) -> list[Number]:
    """The numbers that probably share a range with the one at `start`: of its line, or else of the lines around."""
    line = range(output.rfind(b"\n", 0, start) + 1, output.find(b"\n", start) + 1 or len(output))
    for group in ([span for span in spans if span[0] in line], spans):
        values = {value for low, high in group if (value := number_in(output[low:high])) is not None}
        if len(values) > 1:
            return sorted(values)
    return []


def _other_numbers(value: Number, peers: Sequence[Number], places: tuple[Place, ...], rng: Random) -> Iterator[Probe]:
    """Only a value among its peers is plausible: a mere range check must not pass for a check of the position."""
    low, high = (peers[0], peers[-1]) if peers else (value, value)
    others = [value + 1, value - 1, value * 2, 0, low, high, high + 1, *rng.sample(peers, min(len(peers), 3))]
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


def _far_numbers(value: Number, count: int, norms: Norms) -> Iterator[Probe]:
    def far(change: str, other: Number) -> Probe:
        kind = None
        if other <= -1 and not norms.may_be_negative and other not in norms.numbers[:1]:
            kind = "negative-value"
        elif abs(other) >= norms.vast:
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
    kind = "large-value" if norms.vast < 10**MOST_DIGITS else None
    yield Probe(f"a value of {MOST_DIGITS:,} digits", "far", b"9" * MOST_DIGITS, kind=kind, waiver=kind)


def _other_words(token: bytes, norms: Norms, places: tuple[Place, ...], rng: Random) -> Iterator[Probe]:
    sort = sort_of(token, norms)
    for offset in sorted({0, len(token) // 2, len(token) - 1}):
        edge = {0: "first", len(token) - 1: "last"}.get(offset) if sort == "text" and len(token) > 1 else None
        edges = tuple(replace(place, character=True) for place in places if (place.end, place.depth) == (edge, 0))
        alphabet = token if len(set(token)) > 1 else norms.letters
        letters = sorted(set(alphabet.lower() if token.islower() else alphabet) - set(token[offset : offset + 1]))
        for letter in rng.sample(letters, min(len(letters), 3)):
            changed = token[:offset] + bytes([letter]) + token[offset + 1 :]
            if changed.lower() != token.lower():
                yield Probe("one character changed", "near", changed, places=(places + edges) * (sort == "text"))
    others = [word for word in norms.words if word.lower() != token.lower() and sort_of(word, norms) == sort]
    for word in rng.sample(others, min(len(others), 3)):
        yield Probe("one word changed", "near", word, places=places * (sort == "keyword" or len(word) == len(token)))
    yield Probe("a word cut short", "near", token[:-1])
    yield Probe("a word made longer", "near", token + token[-1:])
    yield Probe("a word in the other case", "near", token.swapcase())
    yield Probe("a number in place of a word", "near", b"0")


def _non_values(numeric: bool, norms: Norms) -> Iterator[Probe]:
    yield Probe("a word as a value", "malformed", WORD, kind="garbage", waiver=None if numeric else "garbage:word")
    yield Probe("binary bytes as a value", "malformed", BINARY, kind="garbage")
    yield Probe("a word of 100,000 letters", "far", b"a" * 100_000)
    for token in (b"nan", b"inf", b"-inf", b"1e999") if numeric else ():
        known = any(word.lower().startswith(token) for word in norms.words)
        yield Probe(f"{token.decode()} as a value", "malformed", token, kind=None if known else "not-finite")
    for token in _ODD_TOKENS:
        yield Probe(f"{token.decode()} as a value", "malformed", token)
