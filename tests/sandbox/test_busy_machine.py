"""Only sleep counts towards the wall-clock limit. The sandboxes here share one core with processes that only spin."""

import contextlib
import os
import subprocess
import sys

import pytest

from judge.sandbox.client import Sandbox
from judge.sandbox.command import Command
from support import needs

pytestmark = needs("taskset")

CORE = {max(os.sched_getaffinity(0))}
BURN = "import time\ndef burn(s):\n    end = time.process_time() + s\n    while time.process_time() < end: pass\n"
WALL_S = 0.5


def python(code, wall_s=WALL_S, peer=0):
    argv, sizes = (sys.executable, "-S", "-c", BURN + code), {"memory": 1 << 30, "scratch": 1 << 20, "output": 0}
    return Command(argv=argv, env={}, readable=(), cpu_s=5, wall_s=wall_s, peer=peer, **sizes)


@contextlib.contextmanager
def rivals(count):
    """Each is in its own session, since the kernel may share a core out by session."""
    spin = ["taskset", "-c", str(*CORE), "sh", "-c", "ulimit -t 20; while :; do :; done"]
    with contextlib.ExitStack() as stack:
        for _ in range(count):
            stack.callback(stack.enter_context(subprocess.Popen(spin, start_new_session=True)).kill)
        yield


@pytest.fixture
def sandboxes():
    with contextlib.ExitStack() as stack:
        pair = [stack.enter_context(contextlib.closing(Sandbox(contained=False, kind="tools"))) for _ in range(2)]
        for sandbox in pair:
            assert sandbox.scratch
            os.sched_setaffinity(sandbox.pid, CORE)
        with rivals(5):
            yield pair


def run(sandbox, command):
    with open(os.devnull, "r+b") as nothing:
        return sandbox.run(command, [nothing.fileno(), nothing.fileno()])


@pytest.mark.parametrize(
    "code",
    [
        "import threading\nfor _ in range(12): (t := threading.Thread(target=burn, args=[0.015])).start(); t.join()",
        "import os\nend = time.monotonic() + 1.2\nwhile time.monotonic() < end: os.write(2, bytes(1 << 20))",
    ],
    ids=["threads in turn", "much on stderr"],
)
def test_waiting_for_a_core_does_not_count(sandboxes, code):
    result = run(sandboxes[0], python(code))
    assert result.succeeded
    assert result.wall_s > WALL_S


def test_waiting_for_an_interactor_that_waits_for_a_core_does_not_count(sandboxes):
    submission, interactor = sandboxes
    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb"):
        interactor.start(python("burn(0.2); print()", wall_s=60), [reader, writer])
        result = submission.run(python("input()", peer=interactor.pid), [reader, writer])
    assert result.succeeded
    assert result.wall_s > WALL_S


def test_sleep_still_counts(sandboxes):
    result = run(sandboxes[0], python("time.sleep(30)"))
    assert (result.exceeded, result.delayed) == ("wall", False)


def test_a_run_that_gets_too_little_of_a_core_is_given_up(sandboxes):
    with rivals(25):
        result = run(sandboxes[0], python("burn(5)", wall_s=0.1))
    assert (result.exceeded, result.delayed) == ("wall", True)
