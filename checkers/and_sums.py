"""Computes f(a)_k: the sum of the ANDs of all subsequences of length k, modulo a prime.

A bit that is set in c elements is in the AND of C(c, k) subsequences. The code works with k! * f(a)_k, to which that
bit adds its value times c! / (c - k)!. That takes one multiplication for each k.
"""

from __future__ import annotations

from collections import Counter

MODULUS = 10**9 + 7
BITS = 29
MAX_VALUE = (1 << BITS) - 1


def and_sums(a: list[int]) -> list[int]:
    """f(a)_1 to f(a)_n, for values from 0 to MAX_VALUE."""
    digits = "".join([f"{value:0{BITS}b}" for value in a])
    bits_by_set_count: Counter[int] = Counter()
    for bit in range(BITS):
        bits_by_set_count[digits[BITS - 1 - bit :: BITS].count("1")] += 1 << bit
    factorial, inverse = _factorials(len(a))
    scaled = [0] * (len(a) + 1)
    for set_count, bits in bits_by_set_count.items():
        _add_terms(scaled, bits * factorial[set_count], set_count, inverse)
    return [scaled[k] * inverse[k] % MODULUS for k in range(1, len(a) + 1)]


def first_impossible_length(b: list[int]) -> int | None:
    """The largest k such that no array has the sums b_k to b_n, or None if some array has them all."""
    factorial, inverse = _factorials(len(b))
    scaled = [0] * (len(b) + 1)
    used_bits = 0
    for k in range(len(b), 0, -1):
        # After subtracting the bits set in more than k elements, what remains must be the bits set in exactly k.
        bits = (b[k - 1] - scaled[k] * inverse[k]) % MODULUS
        if bits > MAX_VALUE or bits & used_bits:
            return k
        if bits:
            used_bits |= bits
            _add_terms(scaled, bits * factorial[k], k, inverse)
    return None


def _add_terms(scaled: list[int], weight: int, set_count: int, inverse: list[int]) -> None:
    weight %= MODULUS
    scaled[: set_count + 1] = [total + weight * factor for total, factor in zip(scaled, inverse[set_count::-1])]


def _factorials(n: int) -> tuple[list[int], list[int]]:
    """0! to n!, and their inverses."""
    factorial = [1] * (n + 1)
    for i in range(1, n + 1):
        factorial[i] = factorial[i - 1] * i % MODULUS
    inverse = [pow(factorial[n], -1, MODULUS)] * (n + 1)
    for i in range(n, 0, -1):
        inverse[i - 1] = inverse[i] * i % MODULUS
    return factorial, inverse
