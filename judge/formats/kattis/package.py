"""Reads a Kattis package, using the other modules of this folder for its parts."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from judge.formats.folder import Folder
from judge.formats.kattis import programs
from judge.formats.kattis.data import DataReader, Node
from judge.formats.kattis.languages import contest_runs_pypy, language_ids
from judge.formats.kattis.scoring import read_scoring
from judge.formats.kattis.settings import Settings, words
from judge.formats.kattis.submissions import ExampleReader, read_sources, tagged_score
from judge.formats.output_only import with_output_names
from judge.languages.catalog import Catalog
from judge.model.package import Package, TestRecipe, Timing, TimingRun, ToolTest
from judge.model.problem import MIB, Checker, Limits, Rules, Source
from judge.yamlfile import YamlFile

_FALLBACK_TIME_S = 10.0
_MEMORY_MIB = 2048
_OUTPUT = 8 * MIB


def read(folder: Folder, file: YamlFile | None, catalog: Catalog) -> Package:
    settings = Settings(folder, file)
    custom = programs.output_validator(settings, catalog)
    validators = programs.input_validators(settings, catalog)
    data = DataReader(settings, validators, uses_default_validator=custom is None)
    tree, sources = data.read(), read_sources(settings)
    by_domjudge = bool(settings.ini) or any(tagged_score(source) is not None for source in sources)
    by_domjudge = by_domjudge and "score" not in settings.kinds  # DOMjudge does not know `custom score`
    may_score = "score" in settings.kinds or by_domjudge or not settings.legacy
    validator_scores = settings.scored and custom is not None and may_score
    scoring = read_scoring(settings, tree, validator_scores, by_domjudge)
    names = [test.name for test in data.tests]
    examples, runs = ExampleReader(settings, names, scoring, validator_scores).read(sources, catalog)
    time_s, statement = settings.time_limit(), _statement(settings)
    interactor = custom if "interactive" in settings.kinds else None
    grader = programs.group_grader(settings, catalog) if any(group.custom for group in scoring.groups()) else None
    rules = _rules(settings, interactor, grader)
    return Package(
        name=folder.name,
        title=_title(settings, statement),
        location=folder.location,
        folders=tuple(map(str, folder.roots)),
        statement=statement,
        limits=replace(_limits(settings, time_s, data.tests), processes=programs.processes_for(rules.included)),
        timing=None if time_s or rules.output_only else _timing(settings, runs),
        rules=rules,
        checker=custom if custom and not interactor else Checker("kattis"),
        tests=with_output_names(data.tests) if rules.output_only else tuple(data.tests),
        scoring=scoring,
        validators=validators,
        examples=examples,
        tool_tests=_tool_tests(settings, data, tree),
        answers_are_outputs=custom is None,
        notes=tuple(dict.fromkeys(settings.notes)),
    )


def _tool_tests(settings: Settings, data: DataReader, tree: Node) -> tuple[ToolTest, ...]:
    tests = tuple(data.read_tool_tests(tree))
    if any(
        settings.folder.entries(settings.folder.path / "data" / name) for name in ("invalid_answer", "invalid_answers")
    ):
        settings.notes.append("passed over data/invalid_answer: answer validators are not run")
    if settings.skips_a_validator and not all(test.is_valid for test in tests):
        settings.notes.append(
            "passed over the invalid inputs: the validator that rejects them may be one that is not run"
        )
        return tuple(test for test in tests if test.is_valid)
    return tests


def _limits(settings: Settings, time_s: float | None, tests: Sequence[TestRecipe]) -> Limits:
    stated = settings.written.limits
    longest_answer = max((os.path.getsize(test.answer) for test in tests if test.answer), default=0)
    return Limits(
        time_s=time_s or _FALLBACK_TIME_S,
        memory=round((stated.memory or _MEMORY_MIB) * MIB),
        output=round(stated.output * MIB) if stated.output else max(_OUTPUT, 2 * longest_answer),
    )


def _timing(settings: Settings, runs: tuple[TimingRun, ...]) -> Timing:
    stated = settings.written.limits
    factor = stated.time_multipliers.ac_to_time_limit or stated.time_multiplier or (5 if settings.legacy else 2)
    return Timing(factor, stated.time_resolution, runs)


def _rules(settings: Settings, interactor: Checker | None, grader: Source | None) -> Rules:
    written = settings.written
    codes = words(written.languages)
    languages = tuple(each for code in codes for each in language_ids(code))
    if "submit-answer" in settings.kinds:
        return Rules(output_only=True, group_grader=grader)
    return Rules(
        interactor=interactor,
        passes=written.limits.validation_passes if "multi-pass" in settings.kinds else 1,
        included=programs.included_files(settings),
        languages=None if "all" in codes or not codes else languages,
        max_code=round(written.limits.code * 1024) if written.limits.code else None,
        beside_own_files=True,
        may_write=settings.legacy or written.allow_file_writing,
        stderr_is_output=settings.is_2025,
        group_grader=grader,
        python_is_pypy=contest_runs_pypy(settings.folder),
    )


def statement_files(folder: Folder) -> dict[str, Path]:
    """By language, with English first. LaTeX is preferred: Markdown beside it is often a copy for another site."""
    found = [
        (named[1] or "en", path)
        for top in ("statement", "problem_statement")
        for path in folder.entries(folder.path / top)
        if (named := re.fullmatch(r"problem(?:\.([\w-]+))?\.(md|tex)", path.name)) and path.is_file()
    ]
    by_language: dict[str, Path] = {}
    for code, path in sorted(found, key=lambda each: (each[0] != "en", each[1].suffix != ".tex")):
        by_language.setdefault(code.lower().replace("_", "-"), path)
    return by_language


def statement_text(settings: Settings, path: Path) -> str:
    written = settings.folder.text(path)
    return settings.with_constants(written) if path.suffix == ".md" else written


def title_in(settings: Settings, language: str, statement: str) -> str:
    """The title that problem.yaml gives for this language, or else the statement. Empty if neither does."""
    names = settings.written.name if isinstance(settings.written.name, dict) else {}
    named = next((str(name) for code, name in names.items() if str(code).lower() == language), "")
    stated = re.search(r"plainproblemname:(.*)", statement) or re.search(r"\\problemname\{(.*)\}", statement)
    return named or (stated[1].strip() if stated else "")


def _statement(settings: Settings) -> str:
    path = next(iter(statement_files(settings.folder).values()), None)
    return statement_text(settings, path) if path else ""


def _title(settings: Settings, statement: str) -> str:
    name = settings.written.name
    if isinstance(name, dict):
        name = name.get("en") or next(iter(name.values()), "")
    return str(name or settings.ini.get("name") or title_in(settings, "en", statement) or settings.folder.name)
