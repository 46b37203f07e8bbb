# Takes a zero b[k] to mean that no bit has k holders or more, though the sum may be a multiple of the modulus.
from math import comb

P = 10**9 + 7
for _ in range(int(input())):
    n = int(input())
    b = [*map(int, input().split()), 0]
    a = [0] * n
    groups: list[tuple[int, int]] = []
    for k in range(b.index(0), 0, -1):
        bits = (b[k - 1] - sum(held * comb(c, k) for c, held in groups)) % P
        if bits:
            groups.append((k, bits))
            a[:k] = [value | bits for value in a[:k]]
    print(*a)
