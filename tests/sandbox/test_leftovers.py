"""However the judge ends, it leaves no process and no file."""

import contextlib
import os
import signal
from pathlib import Path

import pytest
from batches import expect_all, one_test

from support import SUM_CHECKER, SUM_PY, wait_until

SLEEPER = "import time\nopen('ready', 'w')\ntime.sleep(30)\n"
DETACH = """\
import os, time
if not os.fork():
    try:
        os.setsid()
    except OSError:
        pass
    if not os.fork():
        open('detached', 'w')
        time.sleep(30)
    os._exit(0)
while not os.path.exists('detached'):
    time.sleep(0.01)
"""


def working_in(folder):
    """The fork servers and their programs, which all work beneath the temporary folder."""
    found = []
    for link in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if os.readlink(link / "cwd").startswith(str(folder)):
                found.append(int(link.name))
    return found


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_nothing_outlives_the_judge(u, ending):
    problem = one_test(u, files={"checker.py": DETACH + SUM_CHECKER})
    sources = u.write("sleeper.py", SLEEPER), u.write("right.py", SUM_PY)
    with u.start("run", problem, *sources, "-j", 2, "--time-limit", 60, "--json", process_group=0) as judge:
        try:
            wait_until(lambda: all(any(u.temporary.glob(f"*/{name}")) for name in ("ready", "detached")))
            assert len(working_in(u.temporary)) >= 3
        finally:
            os.killpg(judge.pid, ending)
        assert judge.wait(20) == (-ending if ending == signal.SIGKILL else 128 + ending)
    wait_until(lambda: not working_in(u.temporary) and not os.listdir(u.temporary), 20)


def test_a_detached_process_ends_with_its_run_even_without_the_sandbox(w):
    w.real_process = True
    expect_all(w, {"a.py": ("AC", DETACH + SUM_PY)}, "--sandbox", "none")
    assert working_in(w.temporary) == []


def test_a_killed_fork_server_is_a_judge_error_and_takes_its_program_along(w):
    source = "import os\nos.mkdir(f'server-{os.getppid()}')\n" + SLEEPER
    with w.start("run", one_test(w), w.write("a.py", source), "--time-limit", 60, "--json") as judge:
        (mark,) = wait_until(lambda: list(w.temporary.glob("*/server-*")))
        os.kill(int(mark.name.removeprefix("server-")), signal.SIGKILL)
        assert judge.wait(20) == 3
    wait_until(lambda: not working_in(w.temporary) and not os.listdir(w.temporary), 20)
