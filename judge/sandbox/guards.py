"""What the sandbox promises, and which kernel features each promise needs."""

from collections.abc import Collection
from typing import Literal, NamedTuple

Mode = Literal["auto", "strict", "none"]


class Guard(NamedTuple):
    name: str
    needs: frozenset[str]
    promise: str
    exposure: str


def _guard(name: str, needs: str, promise: str, exposure: str) -> Guard:
    return Guard(name, frozenset(needs.split()), promise, exposure)


GUARDS = (
    _guard("read", "landlock", "reads only its own files and its runtime", "read your files, answers included"),
    _guard("write", "landlock", "writes only to its scratch folder", "change your files"),
    _guard("metadata", "seccomp", "cannot change a file's mode or dates", "change the modes and dates of your files"),
    _guard("network", "seccomp", "has no network", "use the network"),
    _guard("signals", "seccomp", "cannot signal other processes", "signal or limit your other processes"),
    _guard("inspect", "landlock", "cannot read other processes", "read your other processes"),
    _guard("processes", "seccomp proc", "is one process of at most 128 threads", "start processes"),
    _guard("scratch", "proc", "has bounded scratch space", "fill the disk with deleted files"),
    _guard("memory", "seccomp proc", "holds no memory that is not measured", "hold memory that is not measured"),
    _guard("environment", "", "gets a clean environment", "read your environment"),
)
_FEATURE_NAMES = {"landlock": "Landlock", "seccomp": "seccomp", "proc": "/proc"}


def enforced(mode: Mode, features: Collection[str]) -> tuple[str, ...]:
    return () if mode == "none" else tuple(guard.name for guard in GUARDS if guard.needs.issubset(features))


def shortfall(features: Collection[str]) -> str:
    """What is missing here and what follows from that; empty when nothing is."""
    absent = [name for feature, name in _FEATURE_NAMES.items() if feature not in features]
    exposures = [guard.exposure for guard in GUARDS if not guard.needs.issubset(features)]
    return f"this system offers no {' and no '.join(absent)}, so a program can {'; '.join(exposures)}" if absent else ""
