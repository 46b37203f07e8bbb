from hypothesis import given, settings
from hypothesis import strategies as st

from checkers.outcome import JuryFault
from checkers.parsed import ParsedReader
from checkers.reader import Reader
from judge.graders.integer_cache import pack

TOKENS = st.one_of(st.integers(-9, 9).map(str), st.sampled_from(["007", "-0", "2147483648", "1.5", "x", "1,2", "-"]))
TEXTS = st.lists(st.tuples(TOKENS, st.sampled_from([" ", "\n", "  ", " \n"])), max_size=8)
READS = st.sampled_from(
    [
        ("int",),
        ("int", 0, 5),
        ("ints", 2),
        ("ints", 3, -5, None),
        ("ints", 0),
        ("int32s", 2),
        ("token",),
        ("line",),
        ("end",),
    ]
)


def outcomes(reader, reads):
    seen = []
    for name, *args in reads:
        try:
            seen.append(getattr(reader, name)(*args))
        except JuryFault as error:
            return [*seen, str(error)]
    return seen


@settings(derandomize=True, deadline=None, max_examples=500)
@given(TEXTS, st.lists(READS, max_size=6))
def test_it_cannot_be_told_from_a_plain_reader(pairs, reads):
    data = "".join(token + space for token, space in pairs).encode()
    assert outcomes(ParsedReader(pack(data), lambda: data), reads) == outcomes(Reader(data, "input", JuryFault), reads)


def test_integers_are_served_without_the_text():
    numbers = list(range(-100_000, 100_000))
    reader = ParsedReader(pack(" \n".join(map(str, numbers)).encode()), load_text=None)
    assert [reader.int(), *reader.int32s(9), *reader.ints(len(numbers) - 10)] == numbers
