from itertools import permutations, product

import pytest

from checkers.choices import FixedRandom


def one_of_each(rng):
    deck = list(range(5))
    rng.shuffle(deck)
    return [
        deck,
        rng.randint(1, 10**9),
        rng.randrange(10, 0, -3),
        rng.choice("abc"),
        rng.choices("abc", k=2),
        rng.choices("abc", [1, 0, 5], k=2),
        rng.sample(range(10**12), 2),
        rng.getrandbits(70),
        rng.randbytes(2),
        rng.random(),
        rng.uniform(2, 4),
    ]


def test_values_are_pinned():
    """Every committed checksum of a generated test depends on these."""
    assert one_of_each(FixedRandom(1)) == [
        [2, 1, 4, 3, 0],
        547227070,
        7,
        "c",
        ["c", "b"],
        ["c", "c"],
        [356946594037, 190633063745],
        401765234895191608390,
        b"\x9b\x9f",
        0.9391491627785106,
        2.4331987942612265,
    ]


def test_zero_choices_give_the_simplest_results():
    simplest = [[0, 1, 2, 3, 4], 1, 10, "a", ["a", "a"], ["a", "a"], [0, 1], 0, b"\0\0", 0.0, 2.0]
    assert one_of_each(FixedRandom(1, [])) == simplest


def test_a_recording_replays_under_any_seed():
    rng = FixedRandom(1, record=True)
    results = one_of_each(rng), rng.gauss(0, 1)
    again = FixedRandom(2, [value for value, _ in rng.recorded], record=True)
    assert (one_of_each(again), again.gauss(0, 1)) == results
    assert again.recorded == rng.recorded


def test_nothing_is_recorded_unless_asked():
    rng = FixedRandom(1)
    rng.random()
    assert rng.recorded == []


def test_replay_is_clamped_and_then_zero():
    rng = FixedRandom(0, [2, 99], record=True)
    assert [rng.randint(10, 14) for _ in range(3)] == [12, 14, 10]
    assert rng.recorded == [(2, 5), (4, 5), (0, 5)]


@pytest.mark.parametrize("bounds", [(4,), (-2, 3), (0, 10, 3), (0, 9, 3), (9, 0, -3), (10, 0, -3)])
def test_randrange_covers_its_range(bounds):
    rng = FixedRandom(1)
    assert {rng.randrange(*bounds) for _ in range(100)} == set(range(*bounds))


def test_each_order_comes_from_exactly_one_list_of_choices():
    orders = []
    for choices in product(range(4), range(3), range(2)):
        deck = list("abcd")
        FixedRandom(0, choices).shuffle(deck)
        assert FixedRandom(0, choices).sample("abcd", 4) == deck
        orders.append(tuple(deck))
    assert sorted(orders) == list(permutations("abcd"))


def test_weights_and_counts():
    rng = FixedRandom(1)
    drawn = rng.choices("abcd", cum_weights=[0, 1, 4, 4], k=1000)
    assert set(drawn) == {"b", "c"}
    assert 200 < drawn.count("b") < 300
    assert sorted(rng.sample("abc", 3, counts=[2, 0, 1])) == ["a", "a", "c"]


@pytest.mark.parametrize(
    ("draw", "error"),
    [
        (lambda rng: rng.randint(1, 0), ValueError),
        (lambda rng: rng.randrange(0), ValueError),
        (lambda rng: rng.choice([]), IndexError),
        (lambda rng: rng.sample("ab", 3), ValueError),
        (lambda rng: rng.sample("ab", 1, counts=[1]), ValueError),
        (lambda rng: rng.choices("ab", [1]), ValueError),
        (lambda rng: rng.choices("ab", [0, 0]), ValueError),
        (lambda rng: rng.choices("ab", [1, 1], cum_weights=[1, 2]), TypeError),
    ],
)
def test_impossible_draws_fail_as_in_the_standard_library(draw, error):
    with pytest.raises(error):
        draw(FixedRandom(1))
