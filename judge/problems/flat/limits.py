"""Turns limits that are given test by test into the problem's, and the exceptions to them."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.model.package import TestRecipe
from judge.model.problem import MIB, Limits
from judge.problems.foreign.defaults import output_limit

TIME_S = 1.0
MEMORY = 256 * MIB


def hoisted(tests: Sequence[TestRecipe]) -> tuple[Limits, tuple[TestRecipe, ...]]:
    """The problem's limits are the largest, since they decide how many tests may run at once."""
    own = [(test.setup.time_s or TIME_S, test.setup.memory or MEMORY) for test in tests]
    most_time, most_memory = max(time_s for time_s, _ in own), max(memory for _, memory in own)
    setups = [
        replace(
            test.setup, time_s=time_s if time_s < most_time else None, memory=memory if memory < most_memory else None
        )
        for test, (time_s, memory) in zip(tests, own, strict=True)
    ]
    limits = Limits(time_s=most_time, memory=most_memory, output=output_limit(tests))
    return limits, tuple(replace(test, setup=setup) for test, setup in zip(tests, setups, strict=True))
