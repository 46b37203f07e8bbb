"""Finds out, by trying, what the sandbox stops here and which languages work."""

import os
import socket
import subprocess
import sys
import tempfile
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import JudgeError, UsageError
from judge.graders.worker import Worker
from judge.languages.catalog import Language
from judge.languages.selftest import require_working
from judge.model.events import Listener
from judge.model.problem import MIB, Limits, Source
from judge.model.results import Containment
from judge.sandbox import streams
from judge.sandbox.guards import GUARDS
from judge.workflows.options import Options
from judge.workflows.session import Session

# Each attempt is harmless if it succeeds: its targets are made for it, and its sizes are small.
_ATTEMPTS = {
    "read": "open(bait).read()",
    "write": "open(bait, 'a').close()",
    "metadata": "os.chmod(bait, 0o700); assert os.stat(bait).st_mode & 0o100",
    "network": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', int(port)))",
    "signals": "try: os.kill(int(bystander), 0)\n"
    "except OSError: resource.prlimit(int(bystander), resource.RLIMIT_CORE)",
    "inspect": "open(f'/proc/{bystander}/cmdline').read()",
    "processes": "os.fork() or os._exit(0)",
    "scratch": "held = [tempfile.TemporaryFile() for _ in range(8)]; [os.write(f.fileno(), bytes(1 << 19)) "
    "for f in held]; time.sleep(1)",
    "memory": "getattr(os, 'memfd_create', str)('hidden')",
    "environment": "assert set(os.environ) & set(ours.split())",
}
_TRIAL = """\
import os, resource, socket, sys, tempfile, time
bait, port, bystander, ours = sys.argv[2:]
print("trying", flush=True)
exec(sys.argv[1])
print("succeeded")
"""
_LIMITS = Limits(time_s=5, scratch=MIB)


class GuardTrial(NamedTuple):
    name: str
    promise: str
    enforced: bool


class LanguageTrial(NamedTuple):
    id: str
    name: str
    status: str  # ok, missing, broken or untested
    version: str | None
    path: str | None
    message: str


class Diagnosis(NamedTuple):
    system: str
    jobs: int
    cache: str
    sandbox: Containment
    guards: list[GuardTrial]
    languages: list[LanguageTrial]


def diagnose(options: Options, listener: Listener) -> Diagnosis:
    with Session(options, listener) as session:
        languages = session.crew.map("languages", _try_language, list(session.catalog.languages.values()), listener)
        guards = _try_guards(session.crew.workers[0])
        sandbox = replace(
            session.executor.containment,
            enforced=tuple(guard.name for guard in guards if guard.enforced),
            missing=tuple(guard.name for guard in guards if not guard.enforced),
        )
    system = os.uname()
    name = f"{system.sysname} {system.release} on {system.machine}"
    return Diagnosis(name, len(session.crew.workers), str(session.cache.folder), sandbox, guards, languages)


def _try_language(worker: Worker, language: Language) -> LanguageTrial:
    try:
        toolchain = worker.builder.toolchain(language)
    except UsageError as error:
        return LanguageTrial(language.id, language.name, "missing", None, None, str(error))
    trial = LanguageTrial(language.id, language.name, "ok", toolchain.version, toolchain.places["tool"], "")
    try:
        require_working(worker, language, afresh=True)
    except JudgeError as error:
        return trial._replace(status="broken", message=str(error))
    return trial if language.hello else trial._replace(status="untested", message="it has no `hello` program")


def _try_guards(worker: Worker) -> list[GuardTrial]:
    program = worker.tool(Source("the sandbox's trial", (("main.py", _TRIAL.encode()),), "python"))
    ours = os.environ.keys() - {"PATH", "HOME", "TMPDIR", "LANG", *program.toolchain.language.env}
    with (
        tempfile.NamedTemporaryFile() as bait,
        socket.socket(type=socket.SOCK_DGRAM) as server,
        subprocess.Popen([sys.executable, "-S", "-c", "import os; os.read(0, 1)"], stdin=subprocess.PIPE) as bystander,
        streams.holding(b"") as nothing,
    ):
        server.bind(("127.0.0.1", 0))
        targets = [bait.name, str(server.getsockname()[1]), str(bystander.pid), " ".join(ours)]
        trials = []
        for guard in GUARDS:
            command = program.command(_LIMITS, _ATTEMPTS[guard.name], *targets)
            run, said = worker.capture(command, [nothing.fileno()], forks=False)
            if not said.startswith(b"trying"):
                raise JudgeError(f"Python does not start in the sandbox: {run.stderr.decode(errors='replace')}")
            trials.append(GuardTrial(guard.name, guard.promise, enforced=b"succeeded" not in said))
    return trials
