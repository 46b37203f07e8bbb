"""Reads the settings of the whole problem: problem.yaml, domjudge-problem.ini and .timelimit."""

import os
import re
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from judge.errors import UsageError, suggestion
from judge.formats.folder import Folder
from judge.yamlfile import Mebibytes, Place, Seconds, YamlFile

Scalar = str | int | float
Words = Scalar | list[Scalar]
T = TypeVar("T", bound=Struct)
_Factor = Annotated[float, Meta(gt=0, le=1e6)]

INI = "domjudge-problem.ini"
_LEGACY = ("legacy", "legacy-icpc")
_DRAFTS = ("2023-07-draft", "2023-07", "draft")
_VERSIONS = (*_LEGACY, *_DRAFTS, "2025-09-draft", "2025-09")
_FILE_NAME = r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*"
_KINDS = ("pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score", "submit-answer")
_IGNORED_KEYS = (
    "uuid version author credits source source_url license rights_owner embargo_until keywords "
    "time_safety_margin time_limit_to_tle show_test_data_groups compilation_time compilation_memory "
    "validation_output hint description full_feedback input_visualizer_args output_visualizer_args visualizer_args "
    "answer_validator_args authors model_solution"
)


class _Multipliers(Struct, frozen=True):
    ac_to_time_limit: _Factor | None = None


class _Limits(Struct, frozen=True):
    time_limit: Seconds | None = None
    time_multiplier: _Factor | None = None
    time_multipliers: _Multipliers = _Multipliers()
    time_resolution: _Factor = 1.0
    memory: Mebibytes | None = None
    output: Mebibytes | None = None
    code: _Factor | None = None
    validation_time: Seconds | None = None
    validation_memory: Mebibytes | None = None
    validation_passes: Annotated[int, Meta(ge=1, le=10_000)] = 2


class _Grading(Struct, frozen=True):
    objective: str = "max"


class ProblemYaml(Struct, frozen=True):
    problem_format_version: str = "legacy"
    name: Scalar | dict[Any, Scalar] = ""
    type: Words = ""
    validation: str | dict[str, bool] = ""
    validator_flags: Words = ""
    limits: _Limits = _Limits()
    grading: _Grading = _Grading()
    scoring: _Grading = _Grading()
    languages: Words = "all"
    allow_file_writing: bool = False
    constants: dict[str, Scalar | dict[str, Scalar]] = {}


class Settings:
    """The problem's settings. Every part of the Kattis reader adds its notes for the user to `notes`."""

    def __init__(self, folder: Folder, file: YamlFile | None) -> None:
        self.folder = folder
        self.file = file
        self.notes: list[str] = []
        self.skips_a_validator = False
        self.written = self.convert(file, ProblemYaml, file.data, "problem.yaml") if file else ProblemYaml()
        self.ini = read_ini(folder)
        version = self.written.problem_format_version
        self.legacy, self.draft = version in _LEGACY, version in _DRAFTS
        self.is_2025 = not (self.legacy or self.draft)
        if self.is_2025:
            reason = "in 2025-09 a name may have only a-z, A-Z, 0-9, _, . and -, and may not begin with -"
            folder.require_names(_FILE_NAME, reason)
        # Before it took up the Kattis format, DOMjudge kept the tests and the solutions beside its settings.
        has_inputs = any(path.suffix.lower() == ".in" for path in folder.entries())
        self.flat = has_inputs and bool(folder.find(INI)) and not (folder.path / "data").is_dir()
        validation = self.written.validation
        if isinstance(validation, dict):
            validation = " ".join(kind for kind, chosen in validation.items() if chosen)
        kinds = {"type": " ".join(words(self.written.type)), "validation": validation}
        if file:
            _refuse_unsupported(file, self.written, kinds)
        self.kinds = frozenset(kind for each in kinds.values() for kind in _kinds(each))
        self.scored = "scoring" in self.kinds
        self._constants = {}
        for name, constant in self.written.constants.items():
            for variant, value in (constant if isinstance(constant, dict) else {"value": constant}).items():
                self._constants[f"{name}.{variant}"] = str(value)

    def convert(self, file: YamlFile, kind: type[T], data: object, name: str, at: Place = ()) -> T:
        """Converts YAML data to `kind`. A key without a value counts as absent, and an unknown key gets a note."""
        present = _without_nulls({} if data is None else data)
        converted = file.convert(kind, present, at)
        self._note_unknown(converted, present, name)
        return converted

    def _note_unknown(self, converted: Struct, data: dict[Any, Any], name: str) -> None:
        for key, value in data.items():
            if key not in (*converted.__struct_fields__, *_IGNORED_KEYS.split()):
                self.notes.append(f"passed over the unknown key '{key}' in {name}")
            elif isinstance(inner := getattr(converted, key, None), Struct):
                self._note_unknown(inner, value, name)

    def with_constants(self, template: str) -> str:
        def value(match: re.Match[str]) -> str:
            return self._constants.get(match[1] + (match[2] or ".value"), match[0])

        return re.sub(r"\{\{(\w+)(\.\w+)?\}\}", value, template)

    def time_limit(self) -> float | None:
        stated = {"problem.yaml": self.written.limits.time_limit}
        written = {INI: self.ini.get("timelimit")}
        if os.path.lexists(path := self.folder.path / ".timelimit"):
            written[path.name] = self.folder.text(path)
        for name, seconds in written.items():
            try:
                stated[name] = Seconds.parse(seconds) if seconds else None
            except ValueError as error:
                raise UsageError(f"{self.folder.display_path(self.folder.path / name)}: {error}") from None
        limits = {name: float(seconds) for name, seconds in stated.items() if seconds}
        if len(set(limits.values())) > 1:
            both = " and ".join(f"{seconds:g} s in {name}" for name, seconds in limits.items())
            self.notes.append(f"the time limit is {both}; using the first")
        return next(iter(limits.values()), None)


def words(written: Words | None) -> tuple[str, ...]:
    if written is None:
        return ()
    return tuple(map(str, written)) if isinstance(written, list) else tuple(str(written).split())


def _kinds(written: str) -> list[str]:
    return written.replace("multipass", "multi-pass").replace(",", " ").split()


def _refuse_unsupported(file: YamlFile, written: ProblemYaml, kinds: dict[str, str]) -> None:
    if (version := written.problem_format_version) not in _VERSIONS:
        file.fail(("problem_format_version",), f"version {version} is not supported; {suggestion(version, _VERSIONS)}")
    for key, each in kinds.items():
        for kind in _kinds(each):
            if kind not in _KINDS:
                file.fail((key,), f"unknown {key} '{kind}'; {suggestion(kind, _KINDS)}")
    chosen = {kind for each in kinds.values() for kind in _kinds(each)}
    if "submit-answer" in chosen and (clash := chosen & {"interactive", "multi-pass"}):
        file.fail(("type",), f"a submit-answer problem runs no program, so it cannot be {min(clash)}; remove one")
    for key, grading in (("grading", written.grading), ("scoring", written.scoring)):
        if grading.objective != "max":
            file.fail((key, "objective"), f"objective {grading.objective} is not supported: a higher score is better")


def _without_nulls(data: object) -> Any:
    if not isinstance(data, dict):
        return data
    return {key: _without_nulls(value) for key, value in data.items() if value is not None}


def read_ini(folder: Folder) -> dict[str, str]:
    path, values = folder.find(INI), {}
    for number, line in enumerate(folder.text(path).splitlines() if path else (), 1):
        key, equals, value = (part.strip() for part in line.partition("="))
        if key.startswith((";", "#", "[")) or not line.strip():
            continue
        if not equals:
            raise UsageError(f"{folder.display_path(folder.path / INI)}, line {number}: expected key = value")
        quoted = re.match(r"""(["'])(.*)\1""", value)
        values[key] = quoted[2] if quoted else value.partition(";")[0].strip()
    return values
