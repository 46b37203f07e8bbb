"""Reads a Hydro data folder."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.flat.limits import problem_limits
from judge.formats.flat.naming import classify_file, is_sample
from judge.formats.flat.pairs import read_pairs
from judge.formats.folder import Folder
from judge.formats.foreign import DATA_FOLDERS, PLAIN_NAME, POINTS, Paths, dependency_error, language_of, stock_checker
from judge.model.package import Package, TestRecipe, Validator
from judge.model.problem import MIB, Checker, Files, Rules, Setup, Source
from judge.model.scoring import Case, Group, combined, summed
from judge.yamlfile import Mebibytes, Quantity, Seconds, YamlFile

_Score = Annotated[float, Meta(ge=0, le=1e9)]
_IGNORED_KEYS = ("detail", "score", "key", "subType", "target", "answers", "outputs")
_UNSUPPORTED_KEYS = ("manager", "redirect", "memory_limit_rate", "multi_pass", "template")


class _Time(Quantity):
    units = ((",m,ms", 0.001), ("s", 1), ("u,us", 1e-6))
    maximum = Seconds.maximum
    remedy = "a time above 0 and up to an hour; write it as in 1s or 500ms"


class _WithLimits(Struct, frozen=True, kw_only=True):
    time: _Time | None = None
    memory: Mebibytes | None = None


class _CaseConfig(_WithLimits, frozen=True):
    input: str | int | None = None
    output: str | int | None = None
    score: _Score | None = None


class _SubtaskConfig(_WithLimits, frozen=True):
    id: int | None = None
    score: _Score | None = None
    type: Literal["min", "max", "sum"] = "min"
    requires: tuple[int, ...] | None = field(default=None, name="if")
    cases: tuple[_CaseConfig, ...] | None = None


class _ProgramConfig(Struct, frozen=True):
    file: str
    lang: str = "auto"


class _Config(_WithLimits, frozen=True):
    type: str = "default"
    checker_type: str = "default"
    checker: str | _ProgramConfig | None = None
    interactor: str | _ProgramConfig | None = None
    validator: str | _ProgramConfig | None = None
    filename: Annotated[str, Meta(pattern=f"^{PLAIN_NAME}$")] | None = None
    cases: tuple[_CaseConfig, ...] = ()
    subtasks: tuple[_SubtaskConfig, ...] = ()
    user_extra_files: tuple[str, ...] = ()
    judge_extra_files: tuple[str, ...] = ()
    langs: tuple[str, ...] = ()
    time_limit_rate: dict[str, Annotated[float, Meta(gt=0, le=100)]] = {}


class HydroReader:
    def __init__(self, folder: Folder, top: Path, file: YamlFile | None) -> None:
        self._paths = Paths(folder, top)
        self._folder = folder
        self._file = file
        self._notes: list[str] = []
        self._config = _read_config(file, self._notes) if file else _Config()

    def read(self) -> Package:
        config, folder = self._config, self._folder
        rules = self._rules()
        checker = Checker("lines") if rules.interactor else self._checker()
        subtasks, files = self._subtasks(), self._extra_files("user_extra_files")
        recipes, scoring = _tests_and_scoring(subtasks, config, files, self._test_file)
        limits, tests = problem_limits(recipes)
        validators = (Validator(self._program("validator"), "program", (0,)),) if config.validator else ()
        factors = {language_of(name): rate for name, rate in config.time_limit_rate.items()}
        return Package(
            name=folder.name,
            title=folder.name,
            location=folder.location,
            folders=tuple(map(str, folder.roots)),
            limits=replace(limits, time_factors=factors),
            rules=rules,
            checker=checker,
            tests=tests,
            scoring=scoring,
            validators=validators,
            answers_are_outputs=False,
            notes=tuple(self._notes),
        )

    def _subtasks(self) -> list[_SubtaskConfig]:
        subtasks = _subtasks_of(self._paths, self._config, self._notes)
        requires: dict[str, list[str]] = {}
        for each in subtasks:
            if not each.cases or str(each.id) in requires:
                self._fail("subtasks", f"subtask {each.id} {'is given twice' if each.cases else 'has no cases'}")
            requires[str(each.id)] = list(map(str, each.requires or ()))
        if error := dependency_error(requires):
            self._fail("subtasks", error)
        return subtasks

    def _checker(self) -> Checker:
        kind, named = self._config.checker_type, self._config.checker
        if kind in ("default", "strict"):
            if named:
                self._notes.append(f"the checker is not used, as in Hydro, since checker_type is {kind}")
            return Checker("lines") if kind == "default" else Checker("exact", dialect="hydro")
        name = named.file if isinstance(named, _ProgramConfig) else named
        if kind == "testlib" and name and "." not in name:
            remedy = f"put testlib's {name}.cpp in the folder, and name that"
            return stock_checker(name) or self._fail(
                "checker", f"the stock checker '{name}' is not supported; {remedy}"
            )
        return Checker(kind, self._program("checker"), dialect="hydro")

    def _rules(self) -> Rules:
        config = self._config
        for name in config.user_extra_files:
            if name.endswith(".sh") or self._folder.is_code(Path(name)):
                self._fail("user_extra_files", f"a script or a program in user_extra_files ({name}) is not supported")
        headers = tuple(file for file in self._extra_files("user_extra_files") if file[0].endswith((".h", ".hpp")))
        rules = Rules(
            included={"c": headers, "cpp": headers} if headers else {},
            languages=tuple(sorted(set(map(language_of, config.langs)))) or None,
        )
        if config.type == "interactive":
            return replace(rules, interactor=Checker("testlib", self._program("interactor"), dialect="hydro"))
        if config.filename:
            return replace(rules, input_file=f"{config.filename}.in", output_file=f"{config.filename}.out")
        return rules

    def _program(self, key: str) -> Source:
        named = getattr(self._config, key) or self._fail(key, f"needs '{key}', the name of its source file")
        named = _ProgramConfig(named) if isinstance(named, str) else named
        source = self._folder.program_with_imports(self._path(key, named.file))
        listed = self._extra_files("judge_extra_files")
        extra = {name: body for name, body in listed if not self._folder.is_code(Path(name))}
        language = None if named.lang == "auto" else language_of(named.lang)
        return replace(source, files=tuple(sorted((extra | dict(source.files)).items())), language=language)

    def _extra_files(self, key: str) -> Files:
        paths = (self._path(key, name) for name in getattr(self._config, key))
        return tuple(file for path in paths for file in self._folder.read_program(path).files)

    def _test_file(self, name: str) -> str:
        return name if name == os.devnull else str(self._path("cases" if self._config.cases else "subtasks", name))

    def _path(self, key: str, name: str) -> Path:
        # Hydro stores a problem's files without their folders, so a config may name a folder too few or too many.
        places = (name, *(f"{each}/{name}" for each in DATA_FOLDERS), name.rpartition("/")[2])
        found = filter(None, map(self._paths.find, places))
        return next(found, None) or self._fail(key, f"{name} is not in the folder")

    def _fail(self, key: str, message: str) -> NoReturn:
        if self._file:
            self._file.fail((key,), message)
        raise UsageError(f"{self._folder.location}: {message}")


def _subtasks_of(paths: Paths, config: _Config, notes: list[str]) -> list[_SubtaskConfig]:
    """The subtasks in order of id. If the config lists no cases, they are found from the file names."""
    subtasks = [_SubtaskConfig(type="sum", cases=config.cases)] if config.cases else list(config.subtasks)
    subtasks = [replace(each, id=number) if each.id is None else each for number, each in enumerate(subtasks, 1)]
    if not any(each.cases for each in subtasks):
        subtasks = _by_file_names(paths, config, subtasks, notes)
    return sorted(subtasks, key=lambda each: each.id or 0)


def _by_file_names(
    paths: Paths, config: _Config, declared: list[_SubtaskConfig], notes: list[str]
) -> list[_SubtaskConfig]:
    """Assigns tests by name: a2-3.in goes to subtask 2 (`min`), and a3.in to subtask 1 (`sum`)."""
    subtasks = {each.id: each for each in declared}
    cases: dict[int | None, list[_CaseConfig]] = {}
    for test in read_pairs(paths.folder, paths.top, notes, need_answers=config.type != "interactive"):
        named = re.search(r"(\d{1,9})[-_]\d+$", test.name)
        number = int(named[1]) if named else 1
        subtasks.setdefault(number, _SubtaskConfig(id=number, type="min" if named else "sum"))
        given, answer = (path and os.path.relpath(path, paths.top) for path in (test.input, test.answer))
        cases.setdefault(number, []).append(_CaseConfig(input=given, output=answer))
    return [replace(each, cases=tuple(cases.get(number, ()))) for number, each in subtasks.items()]


def _tests_and_scoring(
    subtasks: Sequence[_SubtaskConfig], config: _Config, files: Files, locate: Callable[[str], str]
) -> tuple[list[TestRecipe], Group]:
    """A case that several subtasks list is one test, unless its limits differ."""
    tests: list[TestRecipe] = []
    indices: dict[object, int] = {}
    uses: dict[str, int] = {}

    def index_of(case: _CaseConfig, subtask: _SubtaskConfig) -> int:
        given, answer = (
            locate(str(name)) if name not in (None, "") else os.devnull for name in (case.input, case.output)
        )
        time_s, memory = case.time or subtask.time or config.time, case.memory or subtask.memory or config.memory
        if (key := (given, answer, time_s, memory)) not in indices:
            indices[key] = len(tests)
            found = classify_file(str(case.input or ""))
            name = (found and found.test) or str(case.input or len(tests) + 1)
            uses[name] = uses.get(name, 0) + 1
            if uses[name] > 1:
                name += f" ({uses[name]})"
            setup = Setup(files=files, time_s=time_s and float(time_s), memory=round((memory or 0) * MIB) or None)
            tests.append(TestRecipe(name=name, input=given, answer=answer, sample=is_sample(name), setup=setup))
        return indices[key]

    groups = []
    for subtask, points in zip(subtasks, _split_points(POINTS, [each.score for each in subtasks]), strict=True):
        cases = subtask.cases or ()
        worth = [Fraction(str(case.score or 0)) or points for case in cases]
        if subtask.type == "sum":
            worth = _split_points(points, [case.score for case in cases])
        elif subtask.type == "min":
            worth = [min(each, points) for each in worth]
        groups.append(
            Group(
                name=str(subtask.id),
                rule=subtask.type,
                members=tuple(
                    Case(index_of(case, subtask), each, rounds_down=True)
                    for case, each in zip(cases, worth, strict=True)
                ),
                points=combined(subtask.type, worth),
                requires=tuple(map(str, subtask.requires or ())),
                any_passes=subtask.type == "max",
            )
        )
    return tests, summed(groups)


def _split_points(total: Fraction, scores: Sequence[float | None]) -> list[Fraction]:
    """Keeps the given scores, and splits the rest of `total` among the others: 100 among three is 33, 33, 34."""
    shares = [Fraction(str(score or 0)) for score in scores]
    unscored = [index for index, share in enumerate(shares) if not share]
    left = max(total - sum(shares), Fraction())
    for position, index in enumerate(unscored):
        sharing = len(unscored) - position
        shares[index] = Fraction(left // sharing) if sharing > 1 else left
        left -= shares[index]
    return shares


def _read_config(file: YamlFile, notes: list[str]) -> _Config:
    written = {key: value for key, value in file.convert(dict[str, Any], file.data).items() if value not in (None, "")}
    config = file.convert(_Config, written)
    if config.type not in ("default", "interactive"):
        file.fail(("type",), f"Hydro problems of the type '{config.type}' are not supported")
    if config.checker_type not in ("default", "strict", "testlib", "kattis"):
        file.fail(("checker_type",), f"the checker_type '{config.checker_type}' is not supported; use testlib")
    for key, value in written.items():
        if key in _UNSUPPORTED_KEYS and value:
            file.fail((key,), f"Hydro's '{key}' is not supported")
        if key not in (*_Config.__struct_fields__, *_IGNORED_KEYS, *_UNSUPPORTED_KEYS):
            notes.append(f"passed over the unknown key '{key}' in the config file")
    notes += dict.fromkeys(_unknown_inner_keys(written))
    return config


def _unknown_inner_keys(written: dict[str, Any]) -> Iterator[str]:
    """A note for each, in the subtasks and the cases."""
    subtasks = written.get("subtasks", [])
    cases = [case for owner in (written, *subtasks) for case in owner.get("cases") or ()]
    for name, kind, entries in (("subtask", _SubtaskConfig, subtasks), ("case", _CaseConfig, cases)):
        for key in (key for entry in entries for key in entry if key not in kind.__struct_encode_fields__):
            yield f"passed over the unknown key '{key}' in a {name} of the config file"
