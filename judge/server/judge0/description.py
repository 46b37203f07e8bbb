"""What the server says of itself: Judge0's /about and /config_info, and an OpenAPI description."""

from typing import Any

import msgspec

from judge.languages.program import wall_limit
from judge.live.intake import MAX_SOURCE_BYTES
from judge.server.judge0 import answers
from judge.server.judge0.requests import CODED_FIELDS, Judging, Submission
from judge.server.judge0.service import QUEUE_SIZE
from judge.version import __version__

VERSION = "1.13.1"  # of the API; clients choose their language ids by it
BATCH_SIZE = 20

Json = dict[str, Any]

_LIMITS = ("cpu_time_limit", "cpu_extra_time", "memory_limit", "stack_limit", "max_processes_and_or_threads",
           "max_file_size")  # fmt: skip
_PER_PROCESS = ("per_process_and_thread_time_limit", "per_process_and_thread_memory_limit")
_OFFERED = ("additional_files", "batched_submissions", "command_line_arguments", "wait_result")
_NOT_OFFERED = ("callbacks", "compiler_options", "network", "submission_delete", *_PER_PROCESS)


def about() -> Json:
    return {"version": VERSION, "homepage": "", "source_code": "", "maintainer": f"judge {__version__}"}


def config_info() -> Json:
    fields = _schemas()["Submission"]["properties"]
    defaults = {name: fields[name]["default"] for name in _LIMITS}
    highest = {name: fields[name]["maximum"] for name in _LIMITS}
    for values in (defaults, highest):
        values |= {"wall_time_limit": wall_limit(values["cpu_time_limit"]), "number_of_runs": 1}
    return {
        **defaults,
        **{f"max_{name}": value for name, value in highest.items()},
        **{f"enable_{name}": name in _OFFERED for name in (*_OFFERED, *_NOT_OFFERED)},
        **{f"allow_enable_{name}": False for name in ("network", *_PER_PROCESS)},
        "allowed_languages_for_compile_options": [],
        "callbacks_max_tries": 0,
        "callbacks_timeout": 0,
        "maintenance_mode": False,
        "max_extract_size": MAX_SOURCE_BYTES // 1024,
        "max_queue_size": QUEUE_SIZE,
        "max_submission_batch_size": BATCH_SIZE,
        "redirect_stderr_to_stdout": False,
        "submission_cache_duration": 0,
        "use_docs_as_homepage": False,
    }


def _schemas() -> Json:
    """Of the requests, from the types that read them."""
    _, schemas = msgspec.json.schema_components([Submission, Judging], ref_template="#/components/schemas/{name}")
    for name in ("Submission", "Judging"):  # the tag is only for keeping them
        del schemas[name]["properties"]["type"]
        schemas[name]["required"].remove("type")
    for name in CODED_FIELDS:
        kinds = "string" if name == "source_code" else ["string", "null"]
        schemas["Submission"]["properties"][name] = {"type": kinds, "description": "In base64 with base64_encoded"}
    return schemas


def openapi() -> Json:
    def schema(name: str) -> Json:
        return {"$ref": f"#/components/schemas/{name}"}

    def content(of: Json) -> Json:
        return {"content": {"application/json": {"schema": of}}}

    def parameter(name: str, kind: str = "string", place: str = "query") -> Json:
        return {"name": name, "in": place, "required": place == "path", "schema": {"type": kind}}

    def get(summary: str, answer: Json, *parameters: Json) -> Json:
        responses = {"200": {"description": summary, **content(answer)}, "401": {"description": "The token is wrong"}}
        return {"get": {"summary": summary, "parameters": parameters, "responses": responses}}

    def post(summary: str, body: Json, answer: Json, *parameters: Json) -> Json:
        responses = {
            "201": {"description": "It is kept", **content(answer)},
            "401": {"description": "The token is wrong"},
            "422": {"description": "What is wrong, by field"},
            "503": {"description": "The queue is full"},
        }
        return {
            "post": {"summary": summary, "parameters": parameters, "requestBody": content(body), "responses": responses}
        }

    def batch_of(name: str) -> Json:
        items = {"type": "array", "items": {"anyOf": [schema(name), {"type": "null"}]}, "maxItems": BATCH_SIZE}
        return {"type": "object", "properties": {"submissions": items}}

    coded, wait, fields = parameter("base64_encoded", "boolean"), parameter("wait", "boolean"), parameter("fields")
    token, listing, facts = parameter("token", place="path"), {"type": "array"}, {"type": "object"}
    result = {"type": ["object", "null"], "description": "As in the JSON of `judge run`; null until it is judged"}
    answered = {
        "Record": {"type": "object", "properties": {name: {} for name in answers.ALL_FIELDS}},
        "JudgingResult": {"type": "object", "properties": {"token": {"type": "string"}, "result": result}},
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "judge api", "version": __version__},
        "security": [{"token": []}],
        "paths": {
            "/submissions": post("Run a source once", schema("Submission"), schema("Record"), coded, wait, fields),
            "/submissions/{token}": get("A run", schema("Record"), token, coded, fields),
            "/submissions/batch": post("Run several sources", batch_of("Submission"), listing, coded)
            | get("Several runs", batch_of("Record"), parameter("tokens"), coded, fields),
            "/judgings": post("Judge a source on many tests", schema("Judging"), schema("JudgingResult"), wait),
            "/judgings/{token}": get("A judging", schema("JudgingResult"), token),
            "/languages": get("The languages that are installed", listing),
            "/statuses": get("The statuses of a run", listing),
            "/workers": get("The queue", listing),
            "/about": get("The version", facts),
            "/config_info": get("The defaults and the limits", facts),
        },
        "components": {
            "securitySchemes": {"token": {"type": "apiKey", "in": "header", "name": "X-Auth-Token"}},
            "schemas": _schemas() | answered,
        },
    }
