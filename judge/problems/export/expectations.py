"""Exports what is expected of an example beyond its folder: scores, and verdicts by group."""

from collections.abc import Collection, Sequence
from typing import Any

from judge.model.package import Example, Expectation, Package
from judge.model.results import Verdict
from judge.problems.export.data import TestFolder, is_scored, path_of

ALL_VERDICTS = ("AC", "WA", "TLE", "RTE")
# Kattis has no PA or OLE, and which verdict they become depends on the group or the judge.
_KATTIS = {"PA": "AC WA", "RE": "RTE", "MLE": "RTE", "OLE": "WA TLE RTE"}


def kattis_verdicts(verdicts: Collection[Verdict]) -> list[str]:
    names = {name for verdict in verdicts for name in _KATTIS.get(verdict, verdict).split()}
    return [name for name in ALL_VERDICTS if name in names]


def requirements(example: Example, package: Package, folders: Sequence[TestFolder]) -> dict[str, Any]:
    """The example's entry in submissions.yaml."""
    entry: dict[str, Any] = {}
    for each in example.expectations:
        wanted: dict[str, object] = {"message": each.message} if each.message else {}
        for key, verdicts in (("permitted", each.permitted), ("required", each.required)):
            if verdicts:
                wanted[key] = kattis_verdicts(verdicts)
        if each.score and is_scored(package):
            low, high = map(float, each.score)
            wanted["score"] = low if low == high else [low, high]
        if wanted:
            glob = _glob(each, package, folders)
            (entry.setdefault(glob, {}) if glob else entry).update(wanted)
    return entry


def _glob(expectation: Expectation, package: Package, folders: Sequence[TestFolder]) -> str | None:
    """A folder of data/ if one has just the expectation's tests, or else a list of them. None for every test."""
    if expectation.group:  # of a native problem, whose groups are never split
        return next(folder.path for folder in folders if folder.group == expectation.group)
    if expectation.tests is None:
        return None
    indices = [index for index, test in enumerate(package.tests) if test.name in expectation.tests]
    if same := next((folder for folder in folders if folder.tests == indices), None):
        return same.path
    holders = {index: folder for folder in folders for index in folder.tests}
    return "{" + ",".join(path_of(holders[index], index, package.tests) for index in indices) + "}"
