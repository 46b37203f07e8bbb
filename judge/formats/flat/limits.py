"""Derives a problem's limits in formats that give limits for each test."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge.formats.foreign import output_limit
from judge.model.package import TestRecipe
from judge.model.problem import MIB, Limits

TIME_S = 1.0
MEMORY = 256 * MIB


def problem_limits(tests: Sequence[TestRecipe]) -> tuple[Limits, tuple[TestRecipe, ...]]:
    """The largest limits, which decide how many tests run at once, and the tests, which keep only lower ones."""
    times = [test.setup.time_s or TIME_S for test in tests]
    memories = [test.setup.memory or MEMORY for test in tests]
    limits = Limits(time_s=max(times), memory=max(memories), output=output_limit(tests))
    adjusted = []
    for test, time_s, memory in zip(tests, times, memories, strict=True):
        own_time_s = time_s if time_s < limits.time_s else None
        own_memory = memory if memory < limits.memory else None
        adjusted.append(replace(test, setup=replace(test.setup, time_s=own_time_s, memory=own_memory)))
    return limits, tuple(adjusted)
