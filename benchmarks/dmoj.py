"""DMOJ's judge as a peer. Only `dmoj-cli` is run, which talks to no server."""

import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

import yaml

from benchmarks.common import PYTHON, environment
from benchmarks.rounds import Unavailable
from benchmarks.students import Submission

NAME = "DMOJ"
_EXECUTORS = {".py": "PY3", ".java": "JAVA", ".cpp": "CPP20"}
_TIMEOUT_S = 300
_COMPLAINTS = (r"Protection fault.*", r"fatal error.*", r"[\w.]*Error: .*", r"Test case +\d+ (?!AC).*", r"\S.*\s*\Z")
_CHECKER = """\
def check(process_output, judge_output, judge_input, **_):
    return int(process_output) == sum(map(int, judge_input.split()))
"""


class Dmoj:
    """Set to judge the tests whose input files are `inputs`."""

    def __init__(self, tools: Path, folder: Path, inputs: Sequence[Path], sum_checker: bool = False) -> None:
        self._tools, self._folder, self._tests = tools, folder, len(inputs)
        problem = shutil.copytree(inputs[0].parent, folder / "problem")
        cases = [{"in": path.name, "out": f"{path.stem}.ans", "points": 1} for path in inputs]
        checker = "checker.py" if sum_checker else "standard"
        (problem / "checker.py").write_text(_CHECKER)
        (problem / "init.yml").write_text(yaml.safe_dump({"test_cases": cases, "checker": checker}))
        found = {name: shutil.which(name) for name in ("g++", "java", "javac")}
        paths = {name: os.path.realpath(path) for name, path in found.items() if path}
        runtime = paths | {"python3": PYTHON, "g++20": paths.get("g++", "")}
        settings = {"problem_storage_globs": [str(problem)], "runtime": runtime, "tempdir": str(self._folder)}
        (self._folder / "settings.yml").write_text(yaml.safe_dump(settings))

    def grade(self, submissions: Sequence[Submission]) -> float:
        """The time of one `dmoj-cli` that compiles and judges them all. A wrong one must fail just the last test."""
        program = _installed(self._tools)
        executor = _EXECUTORS[submissions[0].source.suffix]
        options = ["-c", "settings.yml", "--history", "history", "--no-ansi", "--skip-self-test", "-e", executor]
        script = "".join(
            f"submit -tl 2 -ml {256 * 1024} problem {executor} {shlex.quote(str(each.source))}\n"
            for each in submissions
        )
        started = time.perf_counter()
        try:
            done = subprocess.run(
                [program, *options],
                cwd=self._folder,
                env=environment(self._folder),
                input=script,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=_TIMEOUT_S,
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(f"it did not end in {_TIMEOUT_S} s") from None
        seconds = time.perf_counter() - started
        expected = [verdict for each in submissions for verdict in ["AC"] * (self._tests - 1) + [each.verdict]]
        if re.findall(r"^Test case +\d+ (\w+)", done.stdout, re.MULTILINE) != expected:
            raise Unavailable(f"it gave other verdicts, with {_complaint(done.stdout)}")
        return seconds


def _installed(tools: Path) -> Path:
    """Installed on first use and not with the other peers, since its build can fail."""
    if not (tools / "dmoj-cli").exists():
        done = subprocess.run([tools / "pip", "install", "--quiet", "dmoj"], capture_output=True, text=True)
        if done.returncode:
            raise Unavailable(f"its build, which needs libseccomp-dev, failed with {_complaint(done.stderr)}")
    return tools / "dmoj-cli"


def _complaint(printed: str) -> str:
    """The line that best says what went wrong, fit for a table's cell."""
    for pattern in _COMPLAINTS:
        if match := re.search(pattern, printed):
            return "`" + re.sub(r"[|`]", " ", match[0][:200]).strip() + "`"
    return "no message"
