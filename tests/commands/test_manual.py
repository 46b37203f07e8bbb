"""Runs the commands of the manual's walks, and looks for the output that they show."""

import contextlib
import os
import re
import socket
import subprocess
import sys

import pytest

from support import REPO, wait_until


@pytest.mark.parametrize(
    "page",
    ["teaching/first-assignment.md", "teaching/term.md", "contests/first-contest.md", "setting/first-problem.md"],
)
def test_the_walk(w, page):
    w.env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + w.env["PATH"]
    w.env["no_proxy"] = "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    blocks = "".join(re.findall(r"```console\n(.*?)```", (REPO / "docs" / page).read_text(), re.DOTALL))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", blocks.replace("8000", str(port)))
    assert len(steps) > 10
    with contextlib.ExitStack() as servers:
        for command, shown in steps:
            if command.startswith("judge serve"):
                servers.enter_context(running(w, command))
                continue
            done = subprocess.run(command, shell=True, cwd=w.root, env=w.env, capture_output=True, text=True)
            assert done.returncode == ("stress" in command or "--only" in command), done.stdout + done.stderr
            assert all(line in done.stdout for line in shown.splitlines()), done.stdout
            if command.startswith("curl"):
                wait_until(lambda: all(each["score"] is not None for each in w.json("history")["submissions"]))


@contextlib.contextmanager
def running(w, command):
    with subprocess.Popen(command.split(), cwd=w.root, env=w.env, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout.readline(), "the server ended"
            yield
        finally:
            server.terminate()
            server.communicate()


def test_every_link_leads_to_a_file_and_a_heading():
    for page in [REPO / "README.md", REPO / "CHANGELOG.md", *REPO.glob("docs/**/*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
        for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), f"{page}: {name}"
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{page}: {name}#{anchor}"
