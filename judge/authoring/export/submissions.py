"""Exports the reference solver and the example submissions, with the verdicts that Kattis should expect."""

import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from judge.authoring.export.data import TestFolder, gives_partial_scores, is_scored, path_of
from judge.authoring.export.tree import Tree, as_yaml, legal_name, under
from judge.errors import UsageError
from judge.languages.catalog import Catalog
from judge.languages.layout import lay_out
from judge.model.package import Example, Expectation, Package
from judge.model.problem import Files, Source
from judge.model.results import Verdict

_ALL_VERDICTS = ("AC", "WA", "TLE", "RTE")
# Kattis has no PA or OLE, and which verdict they become depends on the group or the judge.
_KATTIS = {"PA": "AC WA", "RE": "RTE", "MLE": "RTE", "OLE": "WA TLE RTE"}
_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_MIXED = "mixed"  # for an example that may be accepted or not


def submission_files(
    package: Package, test_folders: Sequence[TestFolder], catalog: Catalog, warn: Callable[[str], None]
) -> Tree:
    tree: Tree = {}
    settings: dict[str, dict[str, object]] = {}
    taken: dict[str, set[str]] = {}
    for example in package.all_examples:
        source, verdicts = example.source, example.expectations[0].verdicts or frozenset()
        if verdicts == {Verdict.CE} or Verdict.JE in verdicts:
            warn(f"{source.name} is left out: Kattis cannot expect a compile error or a judge error")
            continue
        folder = _folder(package, verdicts)
        try:
            name, files, own_settings = _program(source, catalog, taken.setdefault(folder, set()))
        except UsageError as error:
            warn(f"left out {error}")
            continue
        taken[folder].add(name)
        tree |= under(folder, files)
        settings[folder] = _relaxed_expectations(package, folder)
        if folder == _MIXED and verdicts:
            own_settings["permitted"] = _kattis_verdicts(verdicts)
        own_settings |= requirements(example, package, test_folders)
        settings[f"{folder}/{name}"] = own_settings | ({"model_solution": True} if source is package.solution else {})
    if not taken.get("accepted"):
        warn("Kattis wants an accepted submission, and there is none; add solution.py")
    if settings := {pattern: each for pattern, each in settings.items() if each}:
        tree["submissions.yaml"] = as_yaml(settings)
    return under("submissions", tree)


def _folder(package: Package, verdicts: frozenset[Verdict]) -> str:
    if not verdicts or (Verdict.AC in verdicts and len(verdicts) > 1):
        return _MIXED
    if verdicts == {Verdict.WA, Verdict.PA} and not (is_scored(package) and gives_partial_scores(package)):
        return "wrong_answer"
    if verdicts == {Verdict.PA}:
        return "partially_accepted" if is_scored(package) else "wrong_answer"
    return _FOLDERS.get(min(verdicts), "rejected") if len(verdicts) == 1 else "rejected"


def _relaxed_expectations(package: Package, folder: str) -> dict[str, object]:
    """A folder's entry in submissions.yaml.

    Kattis checks every test's verdict and counts a partial score as AC, while our folders name only the first failure.
    """
    may_be_partial = is_scored(package) and gives_partial_scores(package)
    if folder == "partially_accepted" or (folder == "rejected" and may_be_partial):
        return {"permitted": list(_ALL_VERDICTS), "required": list(_ALL_VERDICTS)}
    return {} if folder in ("accepted", "rejected") else {"permitted": list(_ALL_VERDICTS)}


def _program(source: Source, catalog: Catalog, taken: set[str]) -> tuple[str, Tree, dict[str, object]]:
    """A submission's name in the package, its files, and its entry in submissions.yaml."""
    language = catalog.of(source)
    layout = lay_out(source, language)
    stem = Path(source.name).stem
    if len(layout.files) == 1 and not language.jvm:
        name = legal_name(stem + Path(layout.entry).suffix, taken)
        return name, {name: layout.files[0][1]}, {}
    for file, _ in layout.files:
        if any(part != legal_name(part) for part in file.split("/")):
            raise UsageError(f"{source.name}: Kattis does not allow the name {file}")
    entry = _main_class(layout.files) if language.jvm else layout.entry
    name = legal_name(stem, taken)
    return name, under(name, dict(layout.files)), {"entrypoint": entry} if entry else {}


def _main_class(files: Files) -> str:
    """Guesses the class that has `main`: the last unindented class declared before the first `void main`."""
    for _, content in files:
        before, main, _ = content.decode(errors="replace").partition("void main")
        if main and (classes := re.findall(r"(?m)^(?:\w+ +)*class +(\w+)", before)):
            return ".".join([*re.findall(r"(?m)^package +([\w.]+)", before), classes[-1]])
    return ""


def _kattis_verdicts(verdicts: Collection[Verdict]) -> list[str]:
    names = {name for verdict in verdicts for name in _KATTIS.get(verdict, verdict).split()}
    return [name for name in _ALL_VERDICTS if name in names]


def requirements(example: Example, package: Package, folders: Sequence[TestFolder]) -> dict[str, Any]:
    """The example's entry in submissions.yaml."""
    entry: dict[str, Any] = {}
    for each in example.expectations:
        wanted: dict[str, object] = {"message": each.message} if each.message else {}
        for key, verdicts in (("permitted", each.permitted), ("required", each.required)):
            if verdicts:
                wanted[key] = _kattis_verdicts(verdicts)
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
