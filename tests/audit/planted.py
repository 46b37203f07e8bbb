"""Small problems of several kinds, each with a sound checker in which flaws can be planted."""

from textwrap import dedent, indent
from typing import NamedTuple

from checkers.and_sums import and_sums
from checkers.and_table import format_table

PRELUDE = """\
from checkers import WrongAnswer
from checkers.and_sums import and_sums

def need(condition):
    if not condition:
        raise WrongAnswer("wrong")

def check(given, output, answer):
"""


class Kind(NamedTuple):
    tests: list[tuple[str, str | None]]
    body: str

    def checker(self, old="", new=""):
        assert old in self.body
        return PRELUDE + indent(dedent(self.body).replace(old, new), "    ")

    def write(self, w, old="", new="", settings="", files=None):
        tests = {str(number): test for number, test in enumerate(self.tests, 1)}
        files = {"checker.py": self.checker(old, new), **(files or {})}
        return w.problem(tests, "name: Planted\n" + settings, files)


def line(values):
    return " ".join(map(str, values)) + "\n"


def sums_test(*arrays):
    cases = "".join(f"{len(a)}\n{line(and_sums(a))}" for a in arrays)
    return f"{len(arrays)}\n{cases}", "".join(map(line, arrays))


TABLE = Kind(
    [(format_table(a, 0), line(a)) for a in ([0], [5, 3, 6], [9, 6, 7, 13])],
    """
    n = given.int()
    b = [given.ints(n) for _ in range(n)]
    a = output.ints(n, 0, 10**9)
    need(all(a[i] & a[j] == b[i][j] for i in range(n) for j in range(i)))
    """,
)
SUMS = Kind(
    [sums_test([5, 3, 6]), sums_test([7], [1, 12, 6])],
    """
    cases = given.int()
    for case in range(cases):
        n = given.int()
        b, a = given.ints(n), output.ints(n, 0, 2**29 - 1)
        need(and_sums(a) == b)
    """,
)
ORDER = Kind(  # the indices of the values, in any order that sorts them
    [("1\n7\n", "1\n"), ("3\n30 10 20\n", "2 3 1\n"), ("4\n5 9 5 1\n", "4 1 3 2\n")],
    """
    n = given.int()
    values = given.ints(n)
    p = output.ints(n, 1, n)
    need([values[i - 1] for i in p] == sorted(values) and len(set(p)) == n)
    """,
)
PATH = Kind(  # any walk from 1 to n, or -1
    [("3 1\n1 2\n", "-1\n"), ("3 2\n1 2\n2 3\n", "3\n1 2 3\n"), ("4 4\n1 2\n1 3\n2 4\n3 4\n", "3\n1 3 4\n")],
    """
    n, m = given.ints(2)
    edges = {tuple(given.ints(2)) for _ in range(m)}
    k, possible = output.int(-1, 100), answer.int() != -1
    if k == -1:
        return need(not possible)
    walk = output.ints(k, 1, n)
    need(k and walk[0] == 1 and walk[-1] == n and set(zip(walk, walk[1:])) <= edges)
    """,
)
ROOT = Kind(
    [("0\n", "0.000000\n"), ("2\n", "1.414214\n"), ("1000000\n", "1000.000000\n")],
    """
    root = given.int() ** 0.5
    x = output.float()
    need(not abs(x - root) > 1e-4 * max(root, 1))
    """,
)
GRID = Kind(  # a chessboard in either colouring
    [("1 1\n", "NO\n"), ("2 3\n", "YES\n#.#\n.#.\n"), ("3 4\n", "YES\n.#.#\n#.#.\n.#.#\n")],
    """
    n, m = given.ints(2)
    need(output.token().upper() == ("YES" if n > 1 else "NO"))
    rows = [output.token() for _ in range(n if n > 1 else 0)]
    need(all(len(row) == m and set(row) <= set("#.") for row in rows))
    need(len({(cell == "#") ^ (i + j) % 2 for i, row in enumerate(rows) for j, cell in enumerate(row[:m])}) < 2)
    """,
)
INVERSE = Kind(
    [(f"{a}\n", f"{pow(a, -1, 10**9 + 7)}\n") for a in (1, 2, 3)],
    """
    need(given.int() * output.int(0, 10**9 + 6) % (10**9 + 7) == 1)
    """,
)
EVENS = Kind(  # the even values, in any order, for partial credit; there may be none
    [("2\n1 3\n", "\n"), ("3\n2 5 8\n", "2 8\n"), ("4\n6 4 1 10\n", "6 4 10\n")],
    """
    wanted, got = {x for x in given.ints(given.int()) if x % 2 == 0}, []
    while not output.at_end():
        got.append(output.int())
    need(set(got) <= wanted and len(set(got)) == len(got))
    return len(got) / len(wanted) if wanted else 1
    """,
)
MULTIPLE = Kind(  # the range is far wider than the answers
    [("2\n", "2\n"), ("3\n", "3\n"), ("10\n", "10\n")],
    """
    need(output.int(1, 10**18) % given.int() == 0)
    """,
)
