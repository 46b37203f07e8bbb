"""The keys of a native problem.yaml."""

from typing import Annotated, Any, Literal, Self, cast

import msgspec
from msgspec import Meta, Struct

from judge.model.package import Scalar
from judge.model.problem import MAX_MANAGED, MAX_PROCESSES
from judge.yamlfile import Mebibytes, Seconds

FORMAT = 1


class TimeLimit(Seconds):
    """Seconds, or 0 for `auto`."""

    remedy = f"{Seconds.remedy}, or auto"

    @classmethod
    def parse(cls, written: object) -> Self:
        return cls(0) if str(written).strip().lower() == "auto" else super().parse(written)


class LimitSettings(Struct, frozen=True, forbid_unknown_fields=True):
    time_limit: Annotated[TimeLimit, Meta(description="CPU seconds for each test, or auto")] = cast(TimeLimit, 2)
    memory: Annotated[Mebibytes, Meta(description="MiB of resident memory")] = cast(Mebibytes, 256)
    output: Annotated[Mebibytes, Meta(description="MiB of standard output")] = cast(Mebibytes, 8)
    scratch: Annotated[Mebibytes, Meta(description="MiB of files in the working folder")] = cast(Mebibytes, 256)
    processes: Annotated[int, Meta(ge=1, le=MAX_PROCESSES, description="At once. Time and memory are for them all")] = 1
    time_factors: Annotated[
        dict[str, Annotated[float, Meta(gt=0, le=100)]], Meta(description="Multiplies the time limit, by language")
    ] = {}


Comparison = Literal["tokens", "lines", "exact", "floats", "numbers", "regex"]
MaxPoints = Annotated[float, Meta(gt=0, le=1e9, description="The X of testlib's `points X` that is a whole test")]


class CheckerSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[Comparison | None, Meta(description="A standard checker")] = None
    tolerance: Annotated[float, Meta(ge=0, le=1e9, description="Absolute or relative")] | None = None
    ignore_case: Annotated[bool, Meta(description="For a standard checker")] = False

    protocol: Annotated[
        Literal["python", "testlib", "kattis", "cms"] | None,
        Meta(description="How the problem's own checker is called. Default: python for a .py file, else testlib"),
    ] = None
    max_points: MaxPoints | None = None


class InteractorSettings(Struct, frozen=True, forbid_unknown_fields=True):
    protocol: Literal["testlib", "kattis", "cms"] = "testlib"
    max_points: MaxPoints | None = None
    processes: Annotated[int, Meta(ge=1, le=MAX_MANAGED, description="Of the submission, for a cms manager")] = 1
    fifos: Annotated[bool, Meta(description="With cms, the submission gets its pipes' paths as arguments")] = False


class GroupSettings(Struct, frozen=True, forbid_unknown_fields=True):
    name: str | int
    points: Annotated[float, Meta(ge=0, le=1e9)]
    tests: Annotated[tuple[str | int, ...], Meta(description="Folders, names or patterns. Default: its name")] = ()
    scoring: Annotated[Literal["min", "sum"], Meta(description="The least share of any test, or each its part")] = "min"
    requires: Annotated[tuple[str | int, ...], Meta(description="Earlier groups that must be accepted")] = ()
    validator_args: Annotated[dict[str, Scalar], Meta(description="The bounds that its tests must keep")] = {}


FileName = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", description="In place of the standard stream")]


SourceName = Annotated[str, Meta(pattern=r"^(\w[\w.-]*/)*\w[\w.-]*$")]
Names = str | tuple[str, ...]


class PlannedTest(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(description="Its path among the tests, without .in")]
    run: Annotated[str | None, Meta(description="A program in generators/ and its arguments: gen.cpp 9 {seed}")] = None
    count: Annotated[int, Meta(ge=1, description="Makes NAME-1, NAME-2, ..., each with the next seed")] | None = None
    seed: int = 1
    size: Annotated[int, Meta(ge=0)] | None = None
    args: Annotated[dict[str, Scalar], Meta(description="Keyword arguments for generate")] = {}


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    format: Annotated[int, Meta(description="The version of this file's format")] = FORMAT
    name: Annotated[str | int | float | None, Meta(description="The title")] = None
    limits: LimitSettings | None = None
    scoring: Annotated[Literal["all", "per-test"], Meta(description="all: full points or none")] = "all"
    points: Annotated[float, Meta(ge=0, le=1e9)] = 100
    testdata: Annotated[str, Meta(description="The folder of the tests")] = "testdata"
    checker: Annotated[
        CheckerSettings | Comparison | None, Meta(description="Default: the problem's own checker file, else tokens")
    ] = None
    groups: Annotated[tuple[GroupSettings, ...], Meta(description="Subtasks, in place of scoring and points")] = ()
    interactor: Annotated[InteractorSettings | None, Meta(description="For the problem's interactor file")] = None
    passes: Annotated[int, Meta(ge=1, le=100, description="How many times a submission runs on a test")] = 1
    output_only: Annotated[bool, Meta(description="A submission is a file for each test, and no program")] = False
    input_file: FileName | None = None
    output_file: FileName | None = None
    generate: Annotated[tuple[PlannedTest, ...], Meta(description="Tests that the generator makes")] = ()
    waive: Annotated[tuple[str, ...], Meta(description="Suspicions of `judge audit` that do not apply")] = ()
    languages: Annotated[Names, Meta(description="The only ones accepted. Default: all")] = ()
    unit_tests: Annotated[Names, Meta(description="Files of tests in Python, Java, C or C++")] = ()
    in_process: Annotated[Names, Meta(description="Python tests that share a process with the submission")] = ()
    disabled_tests: Annotated[Literal["skip", "run"], Meta(description="Such as @Disabled and DISABLED_")] = "skip"
    secret_tests: Annotated[Literal["verdicts", "names", "all"], Meta(description="What students see")] = "verdicts"
    file_name: Annotated[SourceName | tuple[SourceName, ...], Meta(description="Given to a submitted file")] = ()
    libraries: Annotated[Names, Meta(description="Jars for JUnit tests")] = ()
    prompts: Annotated[Literal["keep", "ignore"], Meta(description="What Python's input() prints")] = "keep"
    compile_flags: Annotated[dict[str, Names], Meta(description="By language, added to its own")] = {}
    make: Annotated[SourceName | None, Meta(description="Build C and C++ with the Makefile, and run this file")] = None
    memory_errors: Annotated[Literal["ignore", "fail"], Meta(description="A leak or a bad access in C or C++")] = (
        "ignore"
    )


def as_list(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names


def settings_schema() -> dict[str, Any]:
    """A JSON Schema for problem.yaml, made from the same types that parse it."""

    def quantity(kind: type) -> dict[str, Any]:
        pattern = r"^[0-9.e-]+ ?[A-Za-z]*$" + ("|^auto$" if kind is TimeLimit else "")
        return {"type": ["number", "string"], "exclusiveMinimum": 0, "pattern": pattern}

    schema = msgspec.json.schema(Settings, schema_hook=quantity)
    # YAML 1.1 reads 1e-6 as a string, which the judge converts to a number, so the schema allows strings.
    schema["$defs"]["CheckerSettings"]["properties"]["tolerance"]["anyOf"].append({"type": "string"})
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
