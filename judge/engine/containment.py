"""What a machine's sandbox enforces, and what it must hide."""

import os
import resource
from collections.abc import Iterable
from pathlib import Path

from judge import text
from judge.bundle import bundled_root
from judge.engine.pool import Crew
from judge.errors import UsageError
from judge.model.events import Listener, Notice
from judge.model.results import Containment
from judge.sandbox import guards
from judge.sandbox.client import temporary_folder
from judge.storage.cache import Cache

_AMPLE_STACK = 63 << 20  # macOS allows no more


def secrets_here(cache: Cache, private: Iterable[str | Path]) -> set[str]:
    bundled = [bundled_root() / "problems", bundled_root() / "testdata"]
    return set(map(os.path.realpath, [cache.folder, os.path.expanduser("~"), temporary_folder(), *bundled, *private]))


def containment_of(crew: Crew, mode: guards.Mode, listener: Listener) -> Containment:
    """Warns of what is missing, or if `mode` is strict, refuses."""
    features = crew.workers[0].sandbox(forks=False).features
    if mode != "none" and (shortfall := guards.shortfall(features)):
        if mode == "strict":
            raise UsageError(f"--sandbox strict refuses to run: {shortfall}. Use Linux 5.13 or later with Landlock")
        listener(Notice(shortfall))
    if 0 <= (stack := resource.getrlimit(resource.RLIMIT_STACK)[1]) < _AMPLE_STACK:
        remedy = "deep recursion will crash. Judge from a shell in which `ulimit -Hs` is unlimited"
        listener(Notice(f"the stack is limited to {text.size(stack)} here, so {remedy}"))
    return with_guards(mode, guards.enforced(mode, features))


def with_guards(mode: str, enforced: tuple[str, ...]) -> Containment:
    return Containment(mode, enforced, tuple(guard.name for guard in guards.GUARDS if guard.name not in enforced))
