"""A cluster's client calls this first on each worker, whichever release either has, so it must never move."""

from judge.version import __version__


def version() -> str:
    return __version__
