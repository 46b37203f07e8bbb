"""Checks the dependencies between test groups for unknown groups, cycles and overlong chains."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

_LONGEST_CHAIN = 200  # scoring follows a chain by recursion


def dependency_error(requires: Mapping[str, Sequence[str]]) -> str | None:
    for name, required in requires.items():
        for other in required:
            if other not in requires:
                return f"group {name} depends on group {other}, which does not exist"
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(requires).static_order():
            depths[name] = 1 + max((depths[other] for other in requires[name]), default=0)
    except CycleError as error:
        return f"groups depend on each other in a cycle: {', '.join(error.args[1][:20])}; remove a dependency"
    if max(depths.values(), default=0) > _LONGEST_CHAIN:
        return f"groups depend on each other in a chain of more than {_LONGEST_CHAIN}, the limit"
    return None
