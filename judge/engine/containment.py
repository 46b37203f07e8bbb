"""What a machine's sandbox enforces, and what it must hide."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

from judge.bundle import bundled_root
from judge.cache.cache import Cache
from judge.errors import UsageError
from judge.model.problem import Limits
from judge.model.results import Containment
from judge.sandbox import guards
from judge.sandbox.client import temporary_folder
from judge.sandbox.server import ulimits

_USUAL_LIMITS = Limits(time_s=30)  # a compiler may take this long


def hidden_paths(cache: Cache, private: Iterable[str | Path]) -> set[str]:
    """The real paths that no program may read on this machine."""
    bundled = [bundled_root() / "problems", bundled_root() / "testdata"]
    return set(map(os.path.realpath, [cache.folder, os.path.expanduser("~"), temporary_folder(), *bundled, *private]))


def mode_on(machine: Literal["own", "cluster"], asked: guards.Mode | None) -> guards.Mode:
    """Without --sandbox, a cluster's worker must have every guard, since nobody reads its warnings."""
    return asked or ("strict" if machine == "cluster" else "auto")


def require_guards(command: Literal["grade", "serve"], asked: guards.Mode | None, containment: Containment) -> None:
    """Without --sandbox, the commands for other people's code refuse what the others only warn of."""
    if not asked and command == "grade" and "read" in containment.missing:
        raise UsageError(
            "this system cannot hide the answers or the other submissions from a submission. "
            "Grade on Linux with Landlock, or pass --sandbox auto to accept that"
        )
    if not asked and command == "serve" and containment.missing:
        raise UsageError(
            f"the sandbox lacks these guards here: {', '.join(containment.missing)}; `judge doctor` says more. "
            "Serve on Linux with Landlock and seccomp, or pass --sandbox auto to accept that"
        )


def check_sandbox(features: Collection[str], mode: guards.Mode) -> tuple[Containment, list[str]]:
    """What a sandbox with these features enforces, and warnings of what it lacks. If `mode` is strict, it refuses."""
    warnings = []
    if mode != "none" and (missing := guards.describe_missing(features)):
        if mode == "strict":
            raise UsageError(f"--sandbox strict refuses to run: {missing}. Use Linux 5.13 or later with Landlock")
        warnings.append(missing)
    if flags := " and ".join(f"`ulimit {flag}`" for flag in low_ulimits()):
        warnings.append(f"programs here are limited by {flags}, and a failure that this may have caused is JE")
    return with_guards(mode, guards.enforced(mode, features)), warnings


def low_ulimits() -> dict[str, int]:
    """The shell's limits that a usual program could meet, by flag."""
    return ulimits.too_low(_USUAL_LIMITS.scratch, _USUAL_LIMITS.memory, _USUAL_LIMITS.time_s)


def with_guards(mode: str, enforced: tuple[str, ...]) -> Containment:
    return Containment(mode, enforced, tuple(guard.name for guard in guards.GUARDS if guard.name not in enforced))
