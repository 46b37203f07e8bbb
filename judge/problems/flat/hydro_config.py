"""Hydro's config.yaml."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from judge.problems.foreign.paths import PLAIN_NAME
from judge.yamlfile import Mebibytes, Quantity, Seconds, YamlFile

Score = Annotated[float, Meta(ge=0, le=1e9)]
_IGNORED_KEYS = ("detail", "score", "key", "subType", "target", "answers", "outputs")
_UNSUPPORTED_KEYS = ("manager", "redirect", "memory_limit_rate", "multi_pass", "template")


class _Time(Quantity):
    units = ((",m,ms", 0.001), ("s", 1), ("u,us", 1e-6))
    maximum = Seconds.maximum
    remedy = "a time above 0 and up to an hour; write it as in 1s or 500ms"


class _WithLimits(Struct, frozen=True, kw_only=True):
    time: _Time | None = None
    memory: Mebibytes | None = None


class CaseConfig(_WithLimits, frozen=True):
    input: str | int | None = None
    output: str | int | None = None
    score: Score | None = None


class SubtaskConfig(_WithLimits, frozen=True):
    id: int | None = None
    score: Score | None = None
    type: Literal["min", "max", "sum"] = "min"
    requires: tuple[int, ...] | None = field(default=None, name="if")
    cases: tuple[CaseConfig, ...] | None = None


class ProgramConfig(Struct, frozen=True):
    file: str
    lang: str = "auto"


class Config(_WithLimits, frozen=True):
    type: str = "default"
    checker_type: str = "default"
    checker: str | ProgramConfig | None = None
    interactor: str | ProgramConfig | None = None
    validator: str | ProgramConfig | None = None
    filename: Annotated[str, Meta(pattern=f"^{PLAIN_NAME}$")] | None = None
    cases: tuple[CaseConfig, ...] = ()
    subtasks: tuple[SubtaskConfig, ...] = ()
    user_extra_files: tuple[str, ...] = ()
    judge_extra_files: tuple[str, ...] = ()
    langs: tuple[str, ...] = ()
    time_limit_rate: dict[str, Annotated[float, Meta(gt=0, le=100)]] = {}


def read_config(file: YamlFile, notes: list[str]) -> Config:
    written = {key: value for key, value in file.convert(dict[str, Any], file.data).items() if value not in (None, "")}
    config = file.convert(Config, written)
    if config.type not in ("default", "interactive"):
        file.fail(("type",), f"Hydro problems of the type '{config.type}' are not supported")
    if config.checker_type not in ("default", "strict", "testlib", "kattis"):
        file.fail(("checker_type",), f"the checker_type '{config.checker_type}' is not supported; use testlib")
    for key, value in written.items():
        if key in _UNSUPPORTED_KEYS and value:
            file.fail((key,), f"Hydro's '{key}' is not supported")
        if key not in (*Config.__struct_fields__, *_IGNORED_KEYS, *_UNSUPPORTED_KEYS):
            notes.append(f"passed over the unknown key '{key}' in the config file")
    return config
