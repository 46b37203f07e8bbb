# Computes factorials by recursion, which goes too deep for a large n.
from functools import cache

P = 10**9 + 7


@cache
def factorial(n: int) -> int:
    return n * factorial(n - 1) % P if n else 1


def binomial(n: int, k: int) -> int:
    return factorial(n) * pow(factorial(k) * factorial(n - k), -1, P) % P


for _ in range(int(input())):
    n = int(input())
    b = list(map(int, input().split()))
    groups: list[tuple[int, int]] = []
    a = [0]
    for k in range(n, 0, -1):
        bits = (b[k - 1] - sum(held * binomial(c, k) for c, held in groups)) % P
        if bits:
            groups.append((k, bits))
        a.append(a[-1] | bits)
    print(*a[1:])
