"""Builds small problems, and drives the real command."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import in_process
import pytest

REPO = Path(__file__).resolve().parents[1]
JUDGE = [sys.executable, "-m", "judge"]
PATIENCE_S = 240
# Python reads these only as it starts.
READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_")
# Each worker starts its own sandboxes and checker, which costs more than it saves on a small problem.
ONE_WORKER = ("-j", "1")
ONE_WORKER_COMMANDS = ("audit", "export", "generate", "stress", "verify")
# Generous, so that only tests that are about time depend on it.
SETTINGS = "name: Sum\nlimits:\n  time_limit: 5\n"
TESTS = {"1": ("1 2\n", "3\n"), "2": ("20 22\n", "42\n")}
SUM_PY = "print(sum(map(int, input().split())))\n"
SUM_CHECKER = """\
from checkers import WrongAnswer

def check(given, output, answer):
    a, b = given.ints(2)
    total = output.int()
    if total != a + b:
        raise WrongAnswer(f"{total} is not {a} + {b}")
"""


def sum_c(before="", top=""):
    """A C program that runs `before`, then prints the right sum."""
    return (
        f"#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n{top}\n"
        f'int main(void) {{ long a, b; if (scanf("%ld %ld", &a, &b) != 2) return 9;\n{before}\n'
        'printf("%ld\\n", a + b); return 0; }\n'
    )


def numbered_tests(count):
    """Test n has the input `n 0`."""
    return {str(n): (f"{n} 0\n", f"{n}\n") for n in range(1, count + 1)}


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return outcome


def verdicts(result):
    return [test["verdict"] for test in result["tests"]]


class Workspace:
    """A folder to work in, with its own temporary folder.

    `start` always makes a process. `judge`, and all that is built on it, calls the command in this one, unless the test
    sets `real_process`, replaces `command`, changes a variable that Python reads as it starts, or uses a cluster.
    `run`, `expect` and the ONE_WORKER_COMMANDS use one worker, unless the test passes `-j`.
    """

    real_process = False

    def __init__(self, root, cache):
        self.root = root
        self.command = JUDGE
        self.temporary = root / "tmp"
        self.temporary.mkdir()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("JUDGE", "FORCE_COLOR"))}
        self.env |= {"JUDGE_CACHE": str(cache), "TMPDIR": str(self.temporary), "COLUMNS": "80"}
        self.env |= {"XDG_CONFIG_HOME": str(root / "config")}
        shutil.copytree(Path(os.environ["XDG_CONFIG_HOME"], "judge"), root / "config/judge")
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)
        self._usual_start = self._start_settings()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def tree(self, name, files):
        for file, content in files.items():
            self.write(f"{name}/{file}", content)
        return self.root / name

    def problem(self, tests=TESTS, settings=SETTINGS, files=None, name="sum"):
        data = {
            f"testdata/{test}.{suffix}": content
            for test, pair in tests.items()
            for suffix, content in zip(("in", "ans"), pair, strict=True)
            if content is not None
        }
        return self.tree(name, {"problem.yaml": settings, **data, **(files or {})})

    def start(self, *args, **popen):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        argv = [*self.command, *map(str, args)]
        return subprocess.Popen(argv, cwd=self.root, env=self.env, text=True, errors="replace", **streams | popen)

    def judge(self, *args):
        words = [str(arg) for arg in args]
        if words and words[0] in ONE_WORKER_COMMANDS:
            words[1:1] = ONE_WORKER
        if self._needs_a_process(words):
            with self.start(*words) as process:
                try:
                    stdout, stderr = process.communicate(timeout=PATIENCE_S)
                finally:
                    process.kill()
            status = process.returncode
        else:
            status, stdout, stderr = in_process.call(words, self.root, self.env, PATIENCE_S)
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(args, status, stdout, stderr)

    def json(self, *args, status=None):
        done = self.judge(*args, "--json")
        assert done.stdout, done.stderr
        assert status in (None, done.returncode), done.stdout[:3000] + done.stderr
        return json.loads(done.stdout)

    def run(self, file, source, *args, problem=None):
        """The result of one submission, whose exit status must agree with its verdict."""
        done = self.judge("run", problem or self.problem(), self.write(file, source), *ONE_WORKER, *args, "--json")
        assert done.stdout, done.stderr
        (result,) = json.loads(done.stdout)["results"]
        assert done.returncode == {"AC": 0, "JE": 3}.get(result["verdict"], 1)
        return result

    def expect(self, verdict, file, source, *args, problem=None):
        result = self.run(file, source, *args, problem=problem)
        assert result["verdict"] == verdict, result["message"]
        return result

    def refused(self, *args):
        """The message of a command that must be the user's mistake."""
        done = self.judge(*args)
        assert (done.returncode, done.stdout) == (2, ""), done.stdout + done.stderr
        return done.stderr

    def _start_settings(self):
        return list(self.command), {name: value for name, value in self.env.items() if name.startswith(READ_AT_START)}

    def _needs_a_process(self, words):
        return (
            self.real_process
            or self._start_settings() != self._usual_start
            or any(word.startswith("--cluster") for word in words)  # Dask leaves threads and settings behind
            or threading.current_thread() is not threading.main_thread()  # only that one may set signal handlers
        )
