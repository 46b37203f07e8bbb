"""The sandbox's guards (such as "no network"), and the kernel features that each one needs."""

from collections.abc import Collection
from typing import Literal, NamedTuple

Mode = Literal["auto", "strict", "none"]


class Guard(NamedTuple):
    name: str
    needs: str  # kernel features, separated by spaces
    promise: str  # completes "a program ..."
    exposure: str  # completes "without this guard, a program can ..."

    def works_with(self, features: Collection[str]) -> bool:
        return all(feature in features for feature in self.needs.split())


GUARDS = (
    Guard("read", "landlock", "reads only its own files and its runtime", "read your files, answers included"),
    Guard("write", "landlock", "writes only to its scratch folder", "change your files"),
    Guard("metadata", "seccomp", "cannot change a file's mode or dates", "change the modes and dates of your files"),
    Guard("network", "seccomp", "has no network", "use the network"),
    Guard("signals", "seccomp", "cannot signal other processes", "signal or limit your other processes"),
    Guard("inspect", "landlock", "cannot read other processes", "read your other processes"),
    Guard("processes", "seccomp proc", "is one process of at most 128 threads", "start processes"),
    Guard("scratch", "proc", "has bounded scratch space", "fill the disk with deleted files"),
    Guard("memory", "seccomp proc", "holds no memory that is not measured", "hold memory that is not measured"),
    Guard("environment", "", "gets a clean environment", "read your environment"),
)
_FEATURE_NAMES = {"landlock": "Landlock", "seccomp": "seccomp", "proc": "/proc"}


def enforced(mode: Mode, features: Collection[str]) -> tuple[str, ...]:
    return () if mode == "none" else tuple(guard.name for guard in GUARDS if guard.works_with(features))


def describe_missing(features: Collection[str]) -> str:
    """A sentence on which kernel features are missing and what a program can then do. Empty if none is."""
    absent = [name for feature, name in _FEATURE_NAMES.items() if feature not in features]
    exposures = [guard.exposure for guard in GUARDS if not guard.works_with(features)]
    return f"this system offers no {' and no '.join(absent)}, so a program can {'; '.join(exposures)}" if absent else ""
