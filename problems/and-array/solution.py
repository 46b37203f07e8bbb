"""A bit held by c elements adds its value times C(c, k) to b[k], so it adds nothing when k > c.

Going down from k = n, whatever the bits found so far leave of b[k] is the set of bits with exactly k holders.
That set is below 2^29, and so below the modulus, which therefore hides nothing.
"""

from __future__ import annotations

MODULUS = 10**9 + 7


def factorials(n: int) -> tuple[list[int], list[int]]:
    factorial = [1] * (n + 1)
    for i in range(1, n + 1):
        factorial[i] = factorial[i - 1] * i % MODULUS
    inverse = [pow(factorial[n], -1, MODULUS)] * (n + 1)
    for i in range(n, 0, -1):
        inverse[i - 1] = inverse[i] * i % MODULUS
    return factorial, inverse


def restore(b: list[int]) -> list[int]:
    n = len(b)
    factorial, inverse = factorials(n)
    explained = [0] * (n + 1)  # k! times what the bits found so far add to b[k]
    a = [0] * n
    found = 0
    for k in range(n, 0, -1):
        bits = (b[k - 1] - explained[k] * inverse[k]) % MODULUS
        if bits:
            found |= bits
            weight = bits * factorial[k] % MODULUS
            explained = [total + weight * factor for total, factor in zip(explained, inverse[k:0:-1])]
        a[k - 1] = found
    return a


def main() -> None:
    for _ in range(int(input())):
        input()
        print(" ".join(map(str, restore(list(map(int, input().split()))))))


if __name__ == "__main__":
    main()
