"""A real scheduler and real workers, as processes on loopback."""

import contextlib
import json
import os
import signal
import subprocess
import sys

import pytest

from support import SETTINGS, SUM_CHECKER, Workspace, numbered_tests, wait_until

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


class Machines:
    def __init__(self, root, hidden):
        self.root, self.hidden, self.processes, self.flags = root, hidden, [], []

    def start(self, name, command):
        home = self.root / name
        home.mkdir(parents=True)
        env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
        env |= {"JUDGE_CACHE": str(home / "cache"), "TMPDIR": str(home)}
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=home, env=env, stdout=log, stderr=log, start_new_session=True)
        self.processes.append(process)
        return process

    def scheduler(self, *flags):
        self.flags, name = list(flags), f"scheduler{len(self.processes)}"
        contact = self.root / name / "contact.json"
        process = self.start(name, [*DASK, "scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", contact, *flags])
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        return process

    def worker(self, name, threads=1, nanny=False, prefix=()):
        """Where the system allows it, the client's folder is covered by an empty one."""
        command = [*prefix, *DASK, "worker", self.address, *LOOPBACK, *self.flags, "--name", name]
        command += ["--nthreads", str(threads), "--nanny" if nanny else "--no-nanny"]
        if subprocess.run([*OWN_MOUNTS, "true"], capture_output=True).returncode == 0:
            command = [*OWN_MOUNTS, "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', self.hidden, *command]
        return self.start(name, command)

    def ready(self, *names):
        wait_until(lambda: all("Registered to" in (self.root / name / "log").read_text() for name in names))

    def close(self):
        for process in self.processes:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def w(tmp_path):
    """A client, with a problem that has a checker."""
    (tmp_path / "client").mkdir()
    client = Workspace(tmp_path / "client", tmp_path / "client/cache")
    client.problem(numbered_tests(3), SETTINGS + "scoring: per-test\n", {"checker.py": SUM_CHECKER})
    return client


@pytest.fixture
def machines(tmp_path, w):
    with contextlib.closing(Machines(tmp_path / "machines", w.root)) as machines:
        yield machines
