from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

LARGEST = 10**9
DIAGONAL = {"restoring-table": -1, "deathstar": 0}
VALUES = st.integers(0, 7) | st.integers(0, LARGEST) | st.sampled_from([LARGEST, 2**29, 2**29 - 1])
ARRAYS = st.lists(VALUES, min_size=1, max_size=6)
seeded = settings(derandomize=True, deadline=None)


def spaced(values):
    return " ".join(map(str, values))


def input_of(problem, n, entry):
    rows = [[DIAGONAL[problem.name] if i == j else entry(i, j) for j in range(n)] for i in range(n)]
    return f"{n}\n" + "".join(spaced(row) + "\n" for row in rows)


def table_of(problem, a):
    return input_of(problem, len(a), lambda i, j: a[i] & a[j])


@seeded
@given(ARRAYS)
def test_every_table_is_legal_and_is_solved(table_problem, a):
    table = table_of(table_problem, a)
    assert not table_problem.objection(table)
    solved = list(map(int, table_problem.solve(table).split()))
    assert table_of(table_problem, solved) == table
    assert all(0 <= value <= LARGEST for value in solved)


@settings(seeded, max_examples=30)
@given(ARRAYS)
def test_checker_follows_the_definition_when_any_bit_is_flipped(table_problem, a):
    table = table_of(table_problem, a)
    assert table_problem.check(table, spaced(a)).share == 1
    for i, bit in product(range(len(a)), range(31)):
        other = [*a[:i], a[i] ^ 1 << bit, *a[i + 1 :]]
        right = other[i] <= LARGEST and table_of(table_problem, other) == table
        assert table_problem.check(table, spaced(other)).share == right


def test_validator_accepts_exactly_the_tables_that_have_an_answer(table_problem):
    possible = {table_of(table_problem, a) for a in product(range(4), repeat=3)}
    cells = [(i, j) for i, j in product(range(3), repeat=2) if i != j]
    for values in product(range(4), repeat=len(cells)):
        table = input_of(table_problem, 3, lambda i, j, values=values: values[cells.index((i, j))])
        assert (not table_problem.objection(table)) == (table in possible)


def test_a_rejection_names_the_evidence(table_problem):
    outcome = table_problem.check(table_of(table_problem, [0, 6, 0, 0, 6]), "0 6 0 0 4")
    assert outcome.message == "a[2] AND a[5] is 4, but b[2][5] is 6"


@pytest.mark.parametrize(
    ("output", "share"), [("0", 1), ("1000000000", 1), ("1000000001", 0), ("-1", 0), ("", 0), ("0 0", 0), ("+0", 0)]
)
def test_a_single_element_is_still_checked(table_problem, output, share):
    assert table_problem.check(table_of(table_problem, [0]), output).share == share


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("0\n", "from 1 to"),
        ("1\n5\n", "diagonal must be"),
        ("2\n{d} -1\n-1 {d}\n", "negative"),
        ("2\n{d} 1000000001\n1000000001 {d}\n", "at most 1000000000"),
        ("3\n{d} 536870912 536870911\n536870912 {d} 0\n536870911 0 {d}\n", "needs a[1] >= 1073741823"),
        ("2\n{d} 1\n", "the end of the input"),
        ("2\n{d} 1 1 {d}\n", "expected 2 integers"),
        ("1\n{d}\n\n", "blank space"),
    ],
)
def test_illegal_inputs(table_problem, table, reason):
    assert reason in table_problem.objection(table.format(d=DIAGONAL[table_problem.name]))


def test_n_has_an_upper_bound(table_problem):
    largest = {"restoring-table": 100, "deathstar": 1000}[table_problem.name]
    assert f"from 1 to {largest}," in table_problem.objection(f"{largest + 1}\n")
