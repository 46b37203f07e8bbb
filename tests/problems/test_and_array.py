from functools import reduce
from itertools import combinations, combinations_with_replacement, product
from math import comb
from operator import and_

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

P = 10**9 + 7
LARGEST = 2**29 - 1
VALUES = st.integers(0, 7) | st.integers(0, LARGEST) | st.sampled_from([LARGEST, 2**28, P - LARGEST])
ARRAYS = st.lists(VALUES, min_size=1, max_size=6)
seeded = settings(derandomize=True, deadline=None)


def sums_of(a):
    return [sum(reduce(and_, picked) for picked in combinations(a, k)) % P for k in range(1, len(a) + 1)]


def spaced(values):
    return " ".join(map(str, values))


def input_of(*cases):
    return f"{len(cases)}\n" + "".join(f"{len(b)}\n{spaced(b)}\n" for b in cases)


@seeded
@given(st.lists(ARRAYS, min_size=1, max_size=3))
@example([[LARGEST, P - LARGEST], [LARGEST, P - 1 - LARGEST]])
def test_all_sums_are_legal_and_are_solved(and_array, arrays):
    cases = [sums_of(a) for a in arrays]
    assert not and_array.objection(input_of(*cases))
    solved = [list(map(int, line.split())) for line in and_array.solve(input_of(*cases)).splitlines()]
    assert [sums_of(a) for a in solved] == cases
    assert all(0 <= value <= LARGEST for a in solved for value in a)


@seeded
@given(ARRAYS, st.data())
def test_checker_follows_the_definition(and_array, a, data):
    given_text = input_of(sums_of(a))
    assert and_array.check(given_text, spaced(a)).share == 1
    # Flipping a bit in two elements either moves it, which is harmless, or changes its number of holders.
    other, bit = a.copy(), data.draw(st.integers(0, 29))
    for i in data.draw(st.lists(st.integers(0, len(a) - 1), min_size=1, max_size=2)):
        other[i] ^= 1 << bit
    right = max(other) <= LARGEST and sums_of(other) == sums_of(a)
    assert and_array.check(given_text, spaced(other)).share == right


@pytest.mark.parametrize(("case", "k"), list(product(range(3), range(4))))
def test_checker_looks_at_every_case_and_length(and_array, case, k):
    a = [7, 5, 3, 1]
    cases = [sums_of(a) for _ in range(3)]
    cases[case][k] += 1
    wanted = cases[case][k]
    message = f"case {case + 1}: f(a)[{k + 1}] mod {P} is {wanted - 1}, but b[{k + 1}] is {wanted}"
    assert and_array.check(input_of(*cases), spaced(a * 3))[:2] == (0, message)


def test_binomials_that_wrap(and_array):
    a = [LARGEST] * 80
    given_text = input_of([LARGEST * comb(80, k) % P for k in range(1, 81)])
    assert not and_array.objection(given_text)
    assert and_array.check(given_text, spaced(a)).share == 1
    assert and_array.solve(given_text).strip() == spaced(a)


@pytest.mark.parametrize("output", ["5", "5 0 0", "5 -1", f"5 {2**29}", f"5 {P}", "5 0.0"])
def test_count_and_range_are_checked(and_array, output):
    outcome = and_array.check(input_of([5], [0]), output)
    assert outcome.share == 0
    assert "expected" in outcome.message


def test_validator_accepts_exactly_the_sums_that_have_an_answer(and_array):
    # b[1] is the sum of the array. Below 12 it either bounds every element, or has wrapped, which takes two
    # elements with bit 28 and so a b[2] far from these.
    possible = {tuple(sums_of(a)) for a in combinations_with_replacement(range(12), 3)}
    for b in product(range(12), range(12), range(4)):
        assert (not and_array.objection(input_of(b))) == (b in possible)


@pytest.mark.parametrize(
    ("given_text", "reason"),
    [
        ("0\n", "from 1 to 10000,"),
        ("10001\n", "from 1 to 10000,"),
        ("1\n0\n\n", "from 1 to 100000,"),
        ("1\n100001\n", "from 1 to 100000,"),
        ("2\n1\n0\n100000\n", "add up to 100001"),
        (input_of([-1]), "from 0 to 1000000006"),
        (input_of([P]), "from 0 to 1000000006"),
        (input_of([0], [2**29]), "case 2: no answer exists"),
        ("1\n2\n0\n0\n", "expected 2 integers"),
        ("1\n1\n0\n1\n0\n", "expected the end of the input"),
    ],
)
def test_illegal_inputs(and_array, given_text, reason):
    assert reason in and_array.objection(given_text)
