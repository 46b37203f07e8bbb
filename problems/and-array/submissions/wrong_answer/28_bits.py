# Counts the holders of 28 bits, one too few.
from math import comb

P = 10**9 + 7
for _ in range(int(input())):
    n = int(input())
    b = list(map(int, input().split()))
    holders = [0] * 28
    for k in range(n, 0, -1):
        bits = (b[k - 1] - sum(comb(c, k) << bit for bit, c in enumerate(holders))) % P
        holders = [k if bits >> bit & 1 else c for bit, c in enumerate(holders)]
    print(*[sum(1 << bit for bit, c in enumerate(holders) if i < c) for i in range(n)])
