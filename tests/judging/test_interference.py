"""What happens to the machine during a run is never charged to the contestant."""

import contextlib
import json
import os
import shutil
import signal
import time
from functools import partial

import psutil
import pytest

from support import SETTINGS, SUM_PY, needs, sum_c, wait_until

PAUSING = "import os, time; open(f'pid-{os.getpid()}', 'w'); open('started', 'w'); time.sleep(0.6)\n" + SUM_PY
ONE_TEST = {"1": ("1 2\n", "3\n")}


def verdict_despite(w, interfere, problem, *flags):
    """`interfere` is given the judge's descendants, once the submission has started."""
    with w.start("run", problem, w.write("a.py", PAUSING), "-j", 1, "--json", *flags) as judge:
        wait_until(lambda: list(w.temporary.glob("*/started")))
        interfere(psutil.Process(judge.pid).children(recursive=True))
        (result,) = json.loads(judge.communicate()[0])["results"]
    return result["verdict"], result["message"]


def test_a_suspended_machine(w):
    def suspend(processes):
        for process in processes:
            process.suspend()
        time.sleep(2.2)
        for process in sorted(processes, key=lambda process: process.pid):
            with contextlib.suppress(psutil.NoSuchProcess):  # the server may stop it before it wakes
                process.resume()
            time.sleep(0.05)

    assert verdict_despite(w, suspend, w.problem(ONE_TEST), "--time-limit", 0.5) == ("AC", "")


def test_a_signal_from_outside(w):
    def terminate(_):
        (mark,) = w.temporary.glob("*/pid-*")
        os.kill(int(mark.name.removeprefix("pid-")), signal.SIGTERM)

    assert verdict_despite(w, terminate, w.problem(ONE_TEST)) == ("AC", "")


def test_an_answer_that_is_edited_does_not_reach_the_run(w):
    assert verdict_despite(w, lambda _: w.write("sum/testdata/1.ans", "4\n"), w.problem(ONE_TEST)) == ("AC", "")


def empty_files(cache, pattern):
    for path in cache.glob(f"*/{pattern}"):
        path.chmod(0o600)
        path.write_bytes(b"")


@pytest.mark.parametrize(
    "damage",
    [shutil.rmtree, partial(empty_files, pattern="builds/*/files/*.py"), partial(empty_files, pattern="data/*")],
    ids=["deleted", "builds emptied", "tests emptied"],
)
def test_a_damaged_cache_is_repaired_and_no_wrong_verdict_is_stored(w, damage):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")
    checker = "import sys\ngiven, output, answer = (open(path).read() for path in sys.argv[1:])\nexit(output != answer)"
    w.problem(settings=SETTINGS + "checker: {protocol: testlib}", files={"checker.py": checker})
    w.tree("class", {"ann.py": SUM_PY, "bob.py": PAUSING, "cy.py": SUM_PY + "#", "dee.py": "print(3)"})
    with w.start("grade", "sum", "class", "-j", 1, "--json") as judge:
        wait_until(lambda: list(w.temporary.glob("*/started")))
        damage(w.root / "cache")
        first = json.loads(judge.communicate()[0])
    for report in (first, w.json("grade", "sum", "class")):
        assert [result["verdict"] for result in report["results"]] == ["AC", "AC", "AC", "WA"]


def test_a_test_that_can_no_longer_be_restored_is_a_judge_error(w):
    w.env["JUDGE_CACHE"] = str(w.root / "cache")

    def edit_both(_):
        empty_files(w.root / "cache", "data/*")
        w.write("sum/testdata/1.ans", "4\n")

    verdict, message = verdict_despite(w, edit_both, w.problem(ONE_TEST))
    assert (verdict, "changed during the run" in message) == ("JE", True)


@needs("gcc")
def test_a_compiler_that_is_killed(w):
    w.write("languages.yaml", "c: {build: [/bin/sh, -c, 'kill -9 $$']}")
    assert "stopped from outside" in w.expect("JE", "a.c", sum_c(), "--languages", "languages.yaml")["message"]
