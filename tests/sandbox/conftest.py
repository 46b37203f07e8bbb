import compileall
import importlib.util
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from support import Workspace

SYSTEM_PYTHON = "/usr/bin/python3"  # the one that runs the tests may lie in root's home
PACKAGES = ("judge", "checkers", "msgspec", "platformdirs", "yaml", "rich", "_pytest")


class UserWorkspace(Workspace):
    """`identity` holds the arguments that make a new process the user's."""

    real_process = True

    def __init__(self, root, cache, identity):
        super().__init__(root, cache)
        self.identity = identity

    def start(self, *args, **popen):
        if self.identity:
            for path in [self.root, *self.root.rglob("*")]:
                os.lchown(path, self.identity["user"], self.identity["group"])
        return super().start(*args, **self.identity, **popen)


@pytest.fixture(scope="session")
def nobody():
    """The identity of `nobody`, and a folder that holds a copy of the judge for it."""
    try:
        account = pwd.getpwnam("nobody")
    except KeyError:
        pytest.skip("there is no user called nobody")
    identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    with tempfile.TemporaryDirectory(prefix="nobody-") as folder:
        os.chown(folder, account.pw_uid, account.pw_gid)
        for name in PACKAGES:
            shutil.copytree(Path(importlib.util.find_spec(name).origin).parent, f"{folder}/lib/{name}")
        compileall.compile_dir(f"{folder}/lib/judge", quiet=1)
        trial = [SYSTEM_PYTHON, "-B", "-c", "import msgspec, yaml, tomllib"]
        try:
            subprocess.run(trial, cwd=f"{folder}/lib", check=True, **identity)
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"nobody cannot run the judge's packages on {SYSTEM_PYTHON}: {error}")
        yield identity, Path(folder)


@pytest.fixture(params=["root", "ordinary"])
def u(request, tmp_path, shared_cache):
    """A workspace like `w`, once for root and once for an ordinary user."""
    if (request.param == "root") == (os.geteuid() == 0):
        return UserWorkspace(tmp_path, shared_cache, {})
    if request.param == "root":
        pytest.skip("the tests are not running as root")
    identity, folder = request.getfixturevalue("nobody")
    workspace = UserWorkspace(Path(tempfile.mkdtemp(dir=folder)), folder / "cache", identity)
    workspace.command = [SYSTEM_PYTHON, "-m", "judge"]
    workspace.env |= {"PYTHONPATH": str(folder / "lib"), "HOME": str(workspace.root), "PATH": "/usr/bin:/bin"}
    return workspace


@pytest.fixture
def weakened(tmp_path, shared_cache):
    """Makes a workspace whose judge lacks some of the kernel's features."""

    def make(features):
        workspace = UserWorkspace(tmp_path, shared_cache, {})
        workspace.command = [sys.executable, str(Path(__file__).with_name("weakened.py")), features]
        return workspace

    return make
