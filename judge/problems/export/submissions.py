"""Exports the reference solver and the example submissions, with the verdicts that Kattis should expect."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.languages.catalog import Catalog
from judge.languages.layout import lay_out
from judge.model.package import Package
from judge.model.problem import Files, Source
from judge.model.results import Verdict
from judge.problems.export.data import TestFolder, gives_partial_scores, is_scored
from judge.problems.export.expectations import ALL_VERDICTS, kattis_verdicts, requirements
from judge.problems.export.tree import Tree, as_yaml, legal_name, under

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
            own_settings["permitted"] = kattis_verdicts(verdicts)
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
        return {"permitted": list(ALL_VERDICTS), "required": list(ALL_VERDICTS)}
    return {} if folder in ("accepted", "rejected") else {"permitted": list(ALL_VERDICTS)}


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
