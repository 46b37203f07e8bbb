"""The reference solver and the example submissions, with what Kattis should expect of each."""

import re
from collections.abc import Callable
from pathlib import Path

from judge.errors import UsageError
from judge.languages.catalog import Catalog
from judge.languages.layout import lay_out
from judge.model.package import Package
from judge.model.problem import Files, Source
from judge.model.results import Verdict
from judge.problems.export.data import gives_shares, is_scored
from judge.problems.export.tree import Tree, as_yaml, legal, under

_FOLDERS = {
    Verdict.AC: "accepted",
    Verdict.WA: "wrong_answer",
    Verdict.TLE: "time_limit_exceeded",
    Verdict.RE: "run_time_error",
    Verdict.MLE: "run_time_error",
}
_ANY = ("AC", "WA", "TLE", "RTE")


def submission_files(package: Package, catalog: Catalog, warn: Callable[[str], None]) -> Tree:
    placed = [("accepted", package.solution)] if package.solution else []
    for example in package.examples:
        verdicts = example.expectations[0].verdicts or frozenset()
        if verdicts == {Verdict.CE}:
            warn(f"{example.source.name} is left out: Kattis cannot expect a compile error")
        else:
            placed.append((_folder(package, verdicts), example.source))
    tree: Tree = {}
    settings: dict[str, dict[str, object]] = {}
    taken: dict[str, set[str]] = {}
    for folder, source in placed:
        try:
            name, files, own = _program(source, catalog, taken.setdefault(folder, set()))
        except UsageError as error:
            warn(f"left out {error}")
            continue
        taken[folder].add(name)
        tree |= under(folder, files)
        settings[folder] = _loosened(package, folder)
        settings[f"{folder}/{name}"] = own | ({"model_solution": True} if source is package.solution else {})
    if not taken.get("accepted"):
        warn("Kattis wants an accepted submission, and there is none; add solution.py")
    if settings := {pattern: each for pattern, each in settings.items() if each}:
        tree["submissions.yaml"] = as_yaml(settings)
    return under("submissions", tree)


def _folder(package: Package, verdicts: frozenset[Verdict]) -> str:
    if verdicts == {Verdict.PA}:
        return "partially_accepted" if is_scored(package) else "wrong_answer"
    return _FOLDERS.get(min(verdicts), "rejected") if len(verdicts) == 1 else "rejected"


def _loosened(package: Package, folder: str) -> dict[str, object]:
    """Our folders speak of the first failing test only, and to Kattis a test that earns a part is accepted."""
    if folder == "partially_accepted" or (folder == "rejected" and is_scored(package) and gives_shares(package)):
        return {"permitted": list(_ANY), "required": list(_ANY)}
    return {} if folder in ("accepted", "rejected") else {"permitted": list(_ANY)}


def _program(source: Source, catalog: Catalog, taken: set[str]) -> tuple[str, Tree, dict[str, object]]:
    """Its name, its files and its settings."""
    language = catalog.of(source)
    layout = lay_out(source, language)
    stem = Path(source.name).stem
    if len(layout.files) == 1 and not language.jvm:
        name = legal(stem + Path(layout.entry).suffix, taken)
        return name, {name: layout.files[0][1]}, {}
    for file, _ in layout.files:
        if any(part != legal(part) for part in file.split("/")):
            raise UsageError(f"{source.name}: Kattis does not allow the name {file}")
    entry = _main_class(layout.files) if language.jvm else layout.entry
    name = legal(stem, taken)
    return name, under(name, dict(layout.files)), {"entrypoint": entry} if entry else {}


def _main_class(files: Files) -> str:
    """The last class to start a line before the first `main`."""
    for _, content in files:
        before, main, _ = content.decode(errors="replace").partition("void main")
        if main and (classes := re.findall(r"(?m)^(?:\w+ +)*class +(\w+)", before)):
            return ".".join([*re.findall(r"(?m)^package +([\w.]+)", before), classes[-1]])
    return ""
