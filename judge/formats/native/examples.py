"""Reads a native problem's example submissions, and what their folders and submissions.yaml expect of them."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from judge.errors import suggestion
from judge.formats.folder import Folder
from judge.formats.requirements import FILE, Requirements, Rule, matches, read_rules, with_language_and_entry
from judge.languages.catalog import Catalog
from judge.model.package import Example, Expectation, Package, TimingRun, expecting
from judge.model.problem import Source
from judge.model.results import Verdict
from judge.yamlfile import Place, YamlFile

_VERDICTS_BY_FOLDER = {
    "accepted": "AC",
    "partially_accepted": "PA",
    "wrong_answer": "WA",
    "time_limit_exceeded": "TLE",
    "memory_limit_exceeded": "MLE",
    "output_limit_exceeded": "OLE",
    "run_time_error": "RE",
    "runtime_error": "RE",
    "compile_error": "CE",
    "rejected": "PA WA TLE MLE OLE RE",
}
_FOR_INFORMATION = ("authors", "model_solution")


def with_examples(package: Package, folder: Folder, catalog: Catalog) -> Package:
    """Adds the examples and, if the time limit is to be derived, the runs that set it."""
    top = folder.find("submissions")
    if top:
        _pass_over_misplaced_rules(folder, top)
    sources = list(_read_sources(folder, top)) if top else []
    rules = _Rules(folder.yaml(path), package, sources) if top and (path := folder.find(FILE, within=top)) else None
    examples = []
    runs: list[TimingRun] = [(package.solution, None)] if package.solution else []
    for source in sources:
        kind = source.name.partition("/")[0].lower()
        own = rules.of(source) if rules else []
        source = with_language_and_entry(source, own, catalog)
        expectations = [each for rule in own if rules for each in rules.expectations(rule)]
        examples.append(Example(source, (*_by_folder(kind, own), *expectations)))
        if not any(rule.tests is None and rule.wanted.use_for_time_limit is False for rule in own):
            if kind == "accepted":
                runs.append((source, None))
            runs += [(source, rules.tests(rule)) for rule in own if rules and rule.wanted.sets_time_limit]
    timing = package.timing and replace(package.timing, runs=tuple(runs))
    return replace(package, examples=tuple(examples), timing=timing)


def _by_folder(kind: str, rules: Sequence[Rule]) -> list[Expectation]:
    """What the folder expects. As in Kattis, `permitted` and `required` under its name each replace only that half."""
    (usual,) = expecting(*_VERDICTS_BY_FOLDER[kind].split())
    own = next((rule.wanted for rule in rules if rule[:2] == (kind, None)), Requirements())
    if kind in ("partially_accepted", "compile_error") or not (own.permitted or own.required):
        return [replace(usual, or_partial_score=kind == "partially_accepted")]
    if kind == "accepted":
        return [] if own.permitted else [usual]
    return [] if own.required else [Expectation(required=usual.verdicts)]


def _pass_over_misplaced_rules(folder: Folder, top: Path) -> None:
    for path in (*folder.entries(), *folder.entries(top)):
        if re.fullmatch(r"(?i)submissions?\.ya?ml", path.name) and (path.parent, path.name.lower()) != (top, FILE):
            folder.pass_over(path, f"only submissions/{FILE} says what to expect of the examples")


def _read_sources(folder: Folder, top: Path) -> Iterator[Source]:
    kinds = {path: path.name.lower() for path in folder.entries(top) if path.is_dir()}
    for path, kind in kinds.items():
        if kind not in _VERDICTS_BY_FOLDER:
            folder.fail(path, f"names no verdict; {suggestion(kind, _VERDICTS_BY_FOLDER)}")
    for path in sorted(kinds, key=lambda path: list(_VERDICTS_BY_FOLDER).index(kinds[path])):
        for entry in folder.entries(path):
            yield replace(folder.read_program(entry), name=f"{path.name}/{entry.name}")


class _Rules:
    """submissions.yaml. Whatever in it would check nothing is an error."""

    def __init__(self, file: YamlFile, package: Package, sources: Sequence[Source]) -> None:
        self._file = file
        self._package = package
        self._rules = list(read_rules(file, partial(_requirements, file)))
        names = [source.name for source in sources]
        for glob in {rule.submissions for rule in self._rules} - _VERDICTS_BY_FOLDER.keys():
            if not any(matches(glob, name) for name in names):
                hint = suggestion(next((name for name in names if name.endswith(f"/{glob}")), glob), names)
                file.fail((glob,), f"'{glob}' matches no submission; {hint}")

    def of(self, source: Source) -> list[Rule]:
        return [rule for rule in self._rules if matches(rule.submissions, source.name)]

    def tests(self, rule: Rule) -> frozenset[str] | None:
        """Those of the groups that the rule names; or else, those whose paths it matches."""
        if (glob := rule.tests) is None:
            return None
        names, groups = [test.name for test in self._package.tests], self._groups(glob)
        subtasks = [each for each in self._package.subtasks if each.name in groups]
        found = [name for name in names if any(each.holds(name) for each in subtasks)]
        if not (found := found or [name for name in names if matches(glob, name) or matches(glob, f"secret/{name}")]):
            hint = suggestion(glob, [each.name for each in self._package.subtasks] or names)
            self._file.fail((rule.submissions, glob), f"'{glob}' matches no group and no test; {hint}")
        return frozenset(found)

    def expectations(self, rule: Rule) -> Iterator[Expectation]:
        groups = self._groups(rule.tests) if rule.tests else []
        for each in rule.wanted.of_tests(self.tests(rule), _verdicts):
            yield replace(each, group=groups[0] if len(groups) == 1 else None)
        if score := rule.wanted.score_range:
            if rule.tests and not groups:
                self._file.fail((rule.submissions, rule.tests), f"only a group has a score, and '{rule.tests}' is none")
            yield from (Expectation(score=score, group=group or None) for group in groups or [""])

    def _groups(self, glob: str) -> list[str]:
        names = [each.name for each in self._package.subtasks]
        return [name for name in names if glob == name or matches(glob.removeprefix("secret/"), name)]


def _requirements(file: YamlFile, written: dict[str, Any], at: Place) -> Requirements:
    keys = (*Requirements.__struct_fields__, *_FOR_INFORMATION)
    for key, value in written.items():
        if key not in keys:
            remedy = f"{suggestion(str(key), keys)}. A group takes keys, as in `small: {{permitted: [AC]}}`"
            file.fail((*at, str(key)), f"unknown key '{key}'; {remedy}")
        if value is None or value == []:
            file.fail((*at, key), f"'{key}' has no value; give one, or remove it")
    return file.convert(Requirements, written, at)


def _verdicts(names: Sequence[str]) -> frozenset[Verdict]:
    return frozenset(Verdict(each) for name in names for each in (("RE", "MLE", "OLE") if name == "RTE" else (name,)))
