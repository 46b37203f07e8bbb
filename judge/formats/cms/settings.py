"""The keys of task.yaml, as CMS's `italy_yaml` loader and task-maker read them."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from judge.formats.foreign import PLAIN_NAME
from judge.formats.unsupported import READABLE
from judge.model.problem import MAX_MANAGED
from judge.yamlfile import Mebibytes, Seconds, YamlFile

MAX_TESTS = 20_000
_FileName = Annotated[str, Meta(pattern=f"^({PLAIN_NAME})?$")]
_ITALIAN = {"nome_breve": "name", "nome": "title", "timeout": "time_limit", "memlimit": "memory_limit"}
# These change what a contestant is told or how often they may submit, and no verdict.
_IGNORED_KEYS = (
    "public_testcases risultati feedback_level score_mode score_precision version difficulty syllabuslevel "
    "max_submission_number max_user_test_number min_submission_interval min_user_test_interval"
)
_UNSUPPORTED_KEYS = ("output_only_testcases", "output_optional_testcases")


class Settings(Struct, frozen=True):
    name: str | int = ""
    title: str | int | float = ""
    primary_language: str = "it"
    time_limit: Seconds | None = None
    memory_limit: Mebibytes | None = None
    infile: _FileName = "input.txt"
    outfile: _FileName = "output.txt"
    output_only: bool = False
    num_processes: Annotated[int, Meta(ge=1, le=MAX_MANAGED)] = 1
    user_io: Literal["std_io", "fifo_io"] | None = None
    n_input: Annotated[int, Meta(ge=1, le=MAX_TESTS)] | None = None
    total_value: Annotated[float, Meta(ge=0, le=1e9)] = 100
    score_type: str | None = None
    score_type_parameters: Any = None


def read_settings(file: YamlFile, is_original: bool, notes: list[str]) -> Settings:
    """`is_original` is for task-maker's task.yaml.orig, which has other defaults."""
    written = file.convert(dict[str, Any], file.data)
    if "max_score" in written and "description" in written:
        file.fail((), f"this is a task for Terry, which is not supported; {READABLE}")
    given: dict[str, Any] = {"infile": "", "outfile": "", "user_io": "std_io", "primary_language": "en"}
    given = given if is_original else {}
    for key, value in written.items():
        name = _ITALIAN.get(key, key)
        if key in _UNSUPPORTED_KEYS and value not in (None, ""):
            file.fail((key,), "a task with both programs and submitted outputs is not supported")
        if name != key and name in written:
            file.fail((key,), f"'{key}' is another name for '{name}'; keep one")
        if name in ("infile", "outfile"):
            given[name] = "" if value is None else value
        elif name in Settings.__struct_fields__:
            given |= {} if value is None else {name: value}
        elif key not in (*_IGNORED_KEYS.split(), *_UNSUPPORTED_KEYS) and not key.startswith("token_"):
            notes.append(f"passed over the unknown key '{key}' in task.yaml")
    return file.convert(Settings, given)
