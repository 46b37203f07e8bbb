"""What a machine's sandbox enforces, and what it must hide."""

import os
import resource
from collections.abc import Collection, Iterable
from pathlib import Path

from judge import text
from judge.bundle import bundled_root
from judge.errors import UsageError
from judge.model.results import Containment
from judge.sandbox import guards
from judge.sandbox.client import temporary_folder
from judge.storage.cache import Cache

_AMPLE_STACK = 63 << 20  # macOS allows no more


def hidden_paths(cache: Cache, private: Iterable[str | Path]) -> set[str]:
    """The real paths that no program may read on this machine."""
    bundled = [bundled_root() / "problems", bundled_root() / "testdata"]
    return set(map(os.path.realpath, [cache.folder, os.path.expanduser("~"), temporary_folder(), *bundled, *private]))


def check_sandbox(features: Collection[str], mode: guards.Mode) -> tuple[Containment, list[str]]:
    """What a sandbox with these features enforces, and warnings of what it lacks. If `mode` is strict, it refuses."""
    warnings = []
    if mode != "none" and (shortfall := guards.describe_missing(features)):
        if mode == "strict":
            raise UsageError(f"--sandbox strict refuses to run: {shortfall}. Use Linux 5.13 or later with Landlock")
        warnings.append(shortfall)
    if 0 <= (stack := resource.getrlimit(resource.RLIMIT_STACK)[1]) < _AMPLE_STACK:
        remedy = "deep recursion will crash. Judge from a shell in which `ulimit -Hs` is unlimited"
        warnings.append(f"the stack is limited to {text.size(stack)} here, so {remedy}")
    return with_guards(mode, guards.enforced(mode, features)), warnings


def with_guards(mode: str, enforced: tuple[str, ...]) -> Containment:
    return Containment(mode, enforced, tuple(guard.name for guard in guards.GUARDS if guard.name not in enforced))
