"""What a client may ask for. Judge0's limits are in seconds and KiB."""

import base64
import shlex
from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException

from judge import text
from judge.embedding.problems import CheckerChoice, MadeProblem, as_bytes, make_problem
from judge.embedding.service import extra_files
from judge.errors import UsageError
from judge.model.problem import MIB, Files
from judge.sandbox.command import MAX_TASKS
from judge.server.uploads import unzipped

# Each language's ids in Judge0. Those of its other versions get the one that is installed.
LANGUAGE_IDS = {
    "c": (50, 48, 49, 75, 103, 110),
    "cpp": (54, 52, 53, 76, 105),
    "mono": (51,),
    "csharp": (51,),
    "go": (60, 107),
    "java": (62, 91),
    "javascript": (63, 102),
    "kotlin": (78, 111),
    "pypy": (28,),
    "python": (71, 113),
    "rust": (73, 108),
}
_MAX_SOURCE_BYTES = MIB
CODED_FIELDS = ("source_code", "stdin", "expected_output")

Seconds = Annotated[float, Meta(gt=0, le=15)]
Kibibytes = Annotated[int, Meta(ge=2048, le=512_000)]
Off = Annotated[bool, Meta(description="Must be false")]
Script = Annotated[str, Meta(description="A Python script of assertions")]
S = TypeVar("S", bound=Struct)


class Submission(Struct, frozen=True, kw_only=True, tag=True):
    """One run of a source, as Judge0 takes it."""

    source_code: bytes
    language_id: int
    stdin: bytes | None = None
    expected_output: bytes | None = None
    command_line_arguments: Annotated[str, Meta(max_length=512)] | None = None
    additional_files: Annotated[str, Meta(description="A zip, always in base64")] | None = None
    redirect_stderr_to_stdout: bool = False
    cpu_time_limit: Seconds = 5
    memory_limit: Kibibytes = 128_000
    max_file_size: Annotated[int, Meta(gt=0, le=4096, description="For standard output")] = 1024
    wall_time_limit: Annotated[float, Meta(ge=1, le=31, description="Default: twice the CPU time, and 1")] | None = None
    max_processes_and_or_threads: Annotated[int, Meta(gt=0, le=MAX_TASKS, description="Threads are not counted")] = 1
    # These two are accepted, and have no effect.
    cpu_extra_time: Annotated[float, Meta(ge=0, le=5)] = 1
    stack_limit: Annotated[int, Meta(gt=0, le=128_000)] = 64_000
    number_of_runs: Literal[1] = 1
    enable_network: Off = False
    enable_per_process_and_thread_time_limit: Off = False
    enable_per_process_and_thread_memory_limit: Off = False
    compiler_options: None = None
    callback_url: None = None

    def arguments(self) -> list[str]:
        if "\0" in (written := self.command_line_arguments or ""):
            raise ValueError("cannot hold a zero byte")
        return shlex.split(written)

    def files(self) -> Files:
        return extra_files(dict(unzipped(decoded(self.additional_files)))) if self.additional_files else ()


class JudgingTest(Struct, frozen=True, forbid_unknown_fields=True):
    input: Annotated[Any, Meta(description="Text; with `function`, the list of its arguments")] = ""
    answer: Annotated[Any, Meta(description="Text, or null if the checker needs none; with `function`, its value")] = (
        None
    )


class Judging(Struct, frozen=True, kw_only=True, tag=True, forbid_unknown_fields=True):
    """A source, many tests and a checker. The source is compiled once."""

    source_code: str
    language_id: int
    tests: Annotated[list[JudgingTest], Meta(min_length=1, max_length=1000)] | Script
    checker: str | CheckerChoice | None = None
    function: str | None = None
    cpu_time_limit: Seconds = 5
    memory_limit: Kibibytes = 128_000

    def problem(self) -> MadeProblem:
        checker = msgspec.structs.asdict(self.checker) if isinstance(self.checker, CheckerChoice) else self.checker
        tests = self.tests if isinstance(self.tests, str) else [(each.input, each.answer) for each in self.tests]
        return make_problem(tests, checker, self.cpu_time_limit, self.memory_limit / 1024, function=self.function)


class Invalid(Exception):
    """What is wrong with a request, by field."""

    def __init__(self, errors: dict[str, list[str]]) -> None:
        self.errors = errors


_NOT_OFFERED = {
    "callback_url": "callbacks are not offered; ask for the result with its token",
    "compiler_options": "is not offered; set a language's flags in a --languages file",
    "enable_network": "a program never has the network",
    "enable_per_process_and_thread_time_limit": "is not offered",
    "enable_per_process_and_thread_memory_limit": "is not offered",
}


def decoded(written: str) -> bytes:
    """Ruby's base64 has line breaks. Raises ValueError for any other stray character."""
    plain = "".join(written.split())
    return base64.b64decode(plain + "=" * (-len(plain) % 4), validate=True)


def read_submission(body: object, is_coded: bool, language_ids: Collection[int]) -> Submission:
    """As in Judge0, null stands for the default, and an unknown key is dropped."""
    given, errors = _given(body), dict[str, list[str]]()
    for name in CODED_FIELDS:
        if isinstance(value := given.get(name), str):
            try:
                given[name] = decoded(value) if is_coded else value.encode()
            except ValueError:
                errors[name] = ["is not base64"]
    for name, reason in _NOT_OFFERED.items():
        if given.pop(name, None) not in (None, False, "", "false"):
            errors[name] = [reason]
    submission = _converted(Submission, given, errors, language_ids)
    for name, read in (("command_line_arguments", submission.arguments), ("additional_files", submission.files)):
        try:
            read()
        except (ValueError, UsageError, HTTPException) as error:
            raise Invalid({name: [error.detail if isinstance(error, HTTPException) else str(error)]}) from None
    return submission


def read_judging(body: object, language_ids: Collection[int]) -> Judging:
    given = _given(body)
    unknown = {name: ["is not a known key"] for name in given.keys() - set(Judging.__struct_fields__)}
    judging = _converted(Judging, given, unknown, language_ids)
    try:
        judging.problem()
    except UsageError as error:
        raise Invalid({"problem": [str(error)]}) from None
    return judging


def _given(body: object) -> dict[str, Any]:
    if not isinstance(body, Mapping):
        raise Invalid({"base": ["must be a JSON object"]})
    return {name: value for name, value in body.items() if value is not None}


def _converted(kind: type[S], given: dict[str, Any], errors: dict[str, list[str]], language_ids: Collection[int]) -> S:
    """Field by field, so that every mistake is named. A number may come as text."""
    values = {}
    for field in msgspec.structs.fields(kind):
        try:
            if field.name in given:
                values[field.name] = msgspec.convert(given[field.name], field.type, strict=False)
            elif field.required:
                errors[field.name] = ["can't be blank"]
        except msgspec.ValidationError as error:
            errors.setdefault(field.name, [str(error)])
    if "source_code" in values and not values["source_code"].strip():
        errors.setdefault("source_code", ["can't be blank"])
    if len(as_bytes(values.get("source_code", b""), "source_code")) > _MAX_SOURCE_BYTES:
        errors["source_code"] = [f"is larger than {text.size(_MAX_SOURCE_BYTES)}, the limit"]
    if "language_id" in values and values["language_id"] not in language_ids:
        errors["language_id"] = [f"language with id {values['language_id']} is not installed; see /languages"]
    if errors:
        raise Invalid(errors)
    return kind(**values)
