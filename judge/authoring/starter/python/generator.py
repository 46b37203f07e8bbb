"""Makes a legal input of at most about `size` numbers. Take every choice from `rng`, so that it can be repeated."""

import random


def generate(rng: random.Random, size: int, ordered: bool = False) -> str:
    n = rng.randint(2, max(2, min(size, 1000)))
    values = [rng.randint(0, min(size, 1000)) for _ in range(n)]
    if ordered:
        values.sort()
    first, second = rng.sample(values, 2)
    return f"{n} {first + second}\n{' '.join(map(str, values))}\n"
