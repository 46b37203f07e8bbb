"""Runs the commands of the manual's walks, and looks for the output that they show."""

import os
import re
import subprocess
import sys

import pytest

from support import REPO


@pytest.mark.parametrize("page", ["teaching/first-assignment.md", "setting/first-problem.md"])
def test_the_walk(w, page):
    w.env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + w.env["PATH"]
    blocks = "".join(re.findall(r"```console\n(.*?)```", (REPO / "docs" / page).read_text(), re.DOTALL))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", blocks)
    assert len(steps) > 10
    for command, shown in steps:
        done = subprocess.run(command, shell=True, cwd=w.root, env=w.env, capture_output=True, text=True)
        assert done.returncode == ("stress" in command or "--only" in command), done.stdout + done.stderr
        assert all(line in done.stdout for line in shown.splitlines()), done.stdout
