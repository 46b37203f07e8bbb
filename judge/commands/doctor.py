"""Finds out, by trying, what the sandbox stops here and which languages work."""

import os
import socket
import subprocess
import sys
import tempfile
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.graders.unit.python import pytest_version
from judge.graders.worker import Worker
from judge.languages import c_frameworks
from judge.languages.builder import Builder
from judge.languages.catalog import Language
from judge.model.events import Listener
from judge.model.problem import MIB, Limits, Source
from judge.model.results import Containment
from judge.sandbox import streams
from judge.sandbox.guards import GUARDS
from judge.session.junit_jars import FRAMEWORKS, system_jars
from judge.session.options import Options
from judge.session.session import Session

# Each attempt is harmless if it succeeds: its targets are made for it, and its sizes are small.
_ATTEMPTS = {
    "read": "open(target).read()",
    "write": "open(target, 'a').close()",
    "metadata": "os.chmod(target, 0o700); assert os.stat(target).st_mode & 0o100",
    "network": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', int(port)))",
    "signals": "try: os.kill(int(bystander), 0)\n"
    "except OSError: resource.prlimit(int(bystander), resource.RLIMIT_CORE)",
    "inspect": "open(f'/proc/{bystander}/cmdline').read()",
    "processes": "os.fork() or os._exit(0)",
    "scratch": "held = [tempfile.TemporaryFile() for _ in range(8)]; [os.write(f.fileno(), bytes(1 << 19)) "
    "for f in held]; time.sleep(1)",
    "memory": "assert getattr(ctypes.CDLL(None), 'memfd_create', lambda *_: 0)(b'hidden', 0) >= 0",
    "environment": "assert set(os.environ) & set(variables.split())",
}
_TRIAL = """\
import ctypes, os, resource, socket, sys, tempfile, time
target, port, bystander, variables = sys.argv[2:]
print("trying", flush=True)
exec(sys.argv[1])
print("succeeded")
"""
_LIMITS = Limits(time_s=5, scratch=MIB)


class GuardStatus(NamedTuple):
    name: str
    promise: str
    enforced: bool


class LanguageStatus(NamedTuple):
    id: str
    name: str
    status: str  # ok, missing, broken or untested
    version: str | None
    path: str | None
    message: str


class FrameworkStatus(NamedTuple):
    name: str
    found: bool
    message: str  # what was found, or the remedy


class Diagnosis(NamedTuple):
    system: str
    jobs: int
    cache: str
    cache_bytes: int
    cache_limit_bytes: int
    sandbox: Containment
    guards: list[GuardStatus]
    languages: list[LanguageStatus]
    unit_tests: list[FrameworkStatus]


def diagnose(options: Options, listener: Listener) -> Diagnosis:
    with Session(options, listener) as session:
        languages = session.map("languages", _try_language, list(session.catalog.languages.values()))
        guards = session.call(_try_guards)
        for_c = [_find_c_framework(each, session.builder) for each in c_frameworks.FRAMEWORKS.values()]
        sandbox = replace(
            session.engine.pool.containment,
            enforced=tuple(guard.name for guard in guards if guard.enforced),
            missing=tuple(guard.name for guard in guards if not guard.enforced),
        )
    system, cache = os.uname(), session.cache
    name = f"{system.sysname} {system.release} on {system.machine}"
    frameworks = [FrameworkStatus("pytest", True, pytest_version()), *map(_find_junit, FRAMEWORKS), *for_c]
    jobs = session.engine.pool.capacity
    return Diagnosis(name, jobs, str(cache.folder), cache.size(), cache.limit, sandbox, guards, languages, frameworks)


def _find_junit(framework: str) -> FrameworkStatus:
    try:
        return FrameworkStatus(FRAMEWORKS[framework].name, True, str(system_jars(framework)[0]))
    except JudgeError as error:
        return FrameworkStatus(FRAMEWORKS[framework].name, False, str(error))


def _find_c_framework(framework: c_frameworks.Framework, builder: Builder) -> FrameworkStatus:
    try:
        toolchain = builder.toolchain(builder.catalog.named(framework.language))
        return FrameworkStatus(framework.name, True, str(c_frameworks.system_copy(framework, toolchain).entry))
    except (JudgeError, UsageError) as error:
        return FrameworkStatus(framework.name, False, str(error))


def _try_language(worker: Worker, language: Language) -> LanguageStatus:
    try:
        toolchain = worker.builder.toolchain(language)
    except UsageError as error:
        return LanguageStatus(language.id, language.name, "missing", None, None, str(error))
    trial = LanguageStatus(language.id, language.name, "ok", toolchain.version, toolchain.places["tool"], "")
    try:
        worker.require_working(language, afresh=True)
    except JudgeError as error:
        return trial._replace(status="broken", message=str(error))
    return trial if language.hello else trial._replace(status="untested", message="it has no `hello` program")


def _try_guards(worker: Worker) -> list[GuardStatus]:
    program = worker.tool(Source("the sandbox's trial", (("main.py", _TRIAL.encode()),), "python"))
    variables = os.environ.keys() - {"PATH", "HOME", "TMPDIR", "LANG", *program.toolchain.language.env}
    with (
        tempfile.NamedTemporaryFile() as target,
        socket.socket(type=socket.SOCK_DGRAM) as server,
        subprocess.Popen([sys.executable, "-S", "-c", "import os; os.read(0, 1)"], stdin=subprocess.PIPE) as bystander,
        streams.file_with(b"") as nothing,
    ):
        server.bind(("127.0.0.1", 0))
        targets = [target.name, str(server.getsockname()[1]), str(bystander.pid), " ".join(variables)]
        trials = []
        for guard in GUARDS:
            command = program.command(_LIMITS, _ATTEMPTS[guard.name], *targets)
            run, printed = worker.sandbox("single").capture(command, nothing)
            if not printed.startswith(b"trying"):
                raise JudgeError(f"Python does not start in the sandbox: {run.stderr.decode(errors='replace')}")
            trials.append(GuardStatus(guard.name, guard.promise, enforced=b"succeeded" not in printed))
    return trials
