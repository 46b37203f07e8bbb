"""Reads a Hydro data folder."""

import os
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from judge.errors import UsageError
from judge.model.package import Package, Validator
from judge.model.problem import Checker, Files, Rules, Source
from judge.problems.flat.hydro_config import Config, ProgramConfig, SubtaskConfig, read_config
from judge.problems.flat.hydro_subtasks import subtasks_of, tests_and_scoring
from judge.problems.flat.limits import problem_limits
from judge.problems.folder import Folder
from judge.problems.foreign.dependencies import dependency_error
from judge.problems.foreign.names import language_of, stock_checker
from judge.problems.foreign.paths import DATA_FOLDERS, Paths
from judge.yamlfile import YamlFile


class HydroReader:
    def __init__(self, folder: Folder, top: Path, file: YamlFile | None) -> None:
        self._paths = Paths(folder, top)
        self._folder = folder
        self._file = file
        self._notes: list[str] = []
        self._config = read_config(file, self._notes) if file else Config()

    def read(self) -> Package:
        config, folder = self._config, self._folder
        rules = self._rules()
        checker = Checker("lines") if rules.interactor else self._checker()
        subtasks, files = self._subtasks(), self._extra_files("user_extra_files")
        recipes, scoring = tests_and_scoring(subtasks, config, files, self._test_file)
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

    def _subtasks(self) -> list[SubtaskConfig]:
        subtasks = subtasks_of(self._paths, self._config, self._notes)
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
        name = named.file if isinstance(named, ProgramConfig) else named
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
        named = ProgramConfig(named) if isinstance(named, str) else named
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
