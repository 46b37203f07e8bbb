"""A run as Judge0 describes it: its status, and the fields of its record."""

import base64
import signal
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from msgspec.structs import asdict

from judge.embedding.service import Run
from judge.model.results import Verdict
from judge.server.judge0.requests import CODED_FIELDS, Submission

STATUSES = dict(enumerate((
    "In Queue", "Processing", "Accepted", "Wrong Answer", "Time Limit Exceeded", "Compilation Error",
    *(f"Runtime Error ({each})" for each in ("SIGSEGV", "SIGXFSZ", "SIGFPE", "SIGABRT", "NZEC", "Other")),
    "Internal Error", "Exec Format Error",
), 1))  # fmt: skip
_QUEUED, _ACCEPTED, _WRONG, _TOO_SLOW, _NO_BUILD, _TOO_MUCH_OUTPUT, _EXIT_STATUS, _OTHER, _INTERNAL = (
    1, 3, 4, 5, 6, 8, 11, 12, 13,
)  # fmt: skip
_BY_VERDICT = {Verdict.TLE: _TOO_SLOW, Verdict.CE: _NO_BUILD, Verdict.OLE: _TOO_MUCH_OUTPUT, Verdict.JE: _INTERNAL}
_BY_SIGNAL: dict[int | None, int] = {None: _EXIT_STATUS, signal.SIGSEGV: 7, signal.SIGFPE: 9, signal.SIGABRT: 10}
_NOT_COMPILED = ("python", "pypy", "javascript")  # for Judge0, their syntax errors are crashes

DEFAULT_FIELDS = ("stdout", "time", "memory", "stderr", "token", "compile_output", "message", "status")
ALL_FIELDS = (*Submission.__struct_fields__, *DEFAULT_FIELDS, "status_id", "language", "exit_code", "exit_signal",
              "wall_time", "created_at", "finished_at")  # fmt: skip
_TEXT_FIELDS = (*CODED_FIELDS, "stdout", "stderr", "compile_output", "message")


def record_of(submission: Submission, language: str, run: Run | None) -> dict[str, Any]:
    """What the request and the run give of its fields. Texts are still bytes."""
    status = _status(submission, run) if run else _QUEUED
    record: dict[str, Any] = dict.fromkeys(ALL_FIELDS) | asdict(submission)
    for name in ("cpu_time_limit", "cpu_extra_time", "wall_time_limit"):
        record[name] = None if record[name] is None else str(float(record[name]))
    if run and run.verdict is Verdict.CE and language in _NOT_COMPILED:
        status = _EXIT_STATUS
        record |= {"stderr": run.message.encode(), "message": b"the source has a syntax error", "exit_code": 1}
    elif run and run.verdict is Verdict.CE:
        record["compile_output"] = run.message.encode()
    elif run and run.verdict is Verdict.JE:
        record["message"] = run.message.encode()
    elif run:
        record |= {
            "stdout": run.stdout or None,
            "stderr": run.stderr or None,
            "message": run.message.encode() or None,
            "time": f"{run.time_s:.3f}",
            "wall_time": f"{run.wall_s:.3f}",
            "memory": run.memory_kib,
            "exit_code": run.exit_code,
            "exit_signal": run.signal,
        }
    return record | {"status_id": status, "status": {"id": status, "description": STATUSES[status]}}


def shown(record: Mapping[str, Any], fields: Collection[str], is_coded: bool) -> dict[str, Any]:
    """Raises UnicodeDecodeError if a text is neither UTF-8 nor to be sent in base64."""

    def value(name: str) -> Any:
        found = record[name]
        if name in _TEXT_FIELDS and found is not None:
            return (base64.b64encode(found) if is_coded else found).decode()
        return written_time(found) if isinstance(found, datetime) else found

    return {name: value(name) for name in fields}


def written_time(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _status(submission: Submission, run: Run) -> int:
    if run.verdict is Verdict.RE:
        return _BY_SIGNAL.get(run.signal, _OTHER)
    if run.verdict is not Verdict.AC:
        return _BY_VERDICT.get(run.verdict, _OTHER)  # Judge0 has no status for memory
    expected = submission.expected_output
    return _ACCEPTED if expected is None or _trimmed(expected) == _trimmed(run.stdout) else _WRONG


def _trimmed(data: bytes) -> bytes:
    return b"\n".join(line.rstrip() for line in data.split(b"\n")).rstrip()
