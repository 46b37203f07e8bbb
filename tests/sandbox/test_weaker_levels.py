"""What the judge does, and says, where the kernel offers less."""

import json

import pytest
from batches import expect_all, one_test
from trespass import ATTEMPTS, successes

from judge.languages.catalog import Catalog
from judge.sandbox.guards import GUARDS
from support import SUM_PY, needs, sum_c

ALL = [guard.name for guard in GUARDS]
LEVELS = {
    "listener": ([], ""),
    "landlock": (
        ["read", "write", "inspect"],
        "no Landlock, so a program can read your files, answers included; change your files; read your other processes",
    ),
    "seccomp": (
        ["metadata", "network", "signals", "processes", "memory"],
        "no seccomp, so a program can change the modes and dates of your files; use the network; "
        "signal or limit your other processes; start processes; hold memory that is not measured",
    ),
    "landlock,seccomp": (
        [name for name in ALL if name not in ("scratch", "environment")],
        "no Landlock and no seccomp, so a program can read your files, answers included; change your files; "
        "change the modes and dates of your files; use the network; signal or limit your other processes; "
        "read your other processes; start processes; hold memory that is not measured",
    ),
}


def record(mode, missing):
    return {"mode": mode, "enforced": [name for name in ALL if name not in missing], "missing": missing}


def doctor(w, *args):
    """Without the compilers, whose self-tests are slow."""
    absent = {name: {"tool": "/absent"} for name in Catalog().languages if name != "python"}
    return w.json("doctor", "--languages", w.write("languages.yaml", json.dumps(absent)), *args, status=0)


@pytest.mark.parametrize("level", LEVELS)
def test_auto_warns_once_and_strict_refuses(weakened, level):
    w, (missing, warning) = weakened(level), LEVELS[level]
    run = ("run", w.problem(), w.write("a.py", SUM_PY), w.write("b.py", SUM_PY), "-j", 2, "--json")
    done = w.judge(*run)
    assert done.returncode == 0
    assert json.loads(done.stdout)["sandbox"] == record("auto", missing)
    assert " ".join(done.stderr.split()) == (warning and f"judge: warning: this system offers {warning}")
    if missing:
        assert warning in w.refused(*run, "--sandbox", "strict")
    else:
        assert w.json(*run, "--sandbox", "strict", status=0)["sandbox"] == record("strict", [])


@pytest.mark.parametrize("level", LEVELS)
def test_doctor_finds_what_is_missing(weakened, level):
    assert doctor(weakened(level))["sandbox"] == record("auto", LEVELS[level][0])


def test_doctor_finds_everything_enforced(u):
    diagnosis = doctor(u, "--sandbox", "strict")
    assert diagnosis["sandbox"] == record("strict", [])
    assert [language["status"] for language in diagnosis["languages"]] == ["ok"] + ["missing"] * 10


def test_none_enforces_nothing_and_does_not_warn(w):
    done = w.judge("run", one_test(w), w.write("a.py", SUM_PY), "--sandbox", "none", "--json")
    assert (json.loads(done.stdout)["sandbox"], done.stderr) == (record("none", ALL), "")
    assert doctor(w, "--sandbox", "none")["sandbox"] == record("none", ALL)


@pytest.mark.parametrize("level", ["listener", "landlock", "seccomp"])
def test_what_is_still_promised_holds(weakened, level):
    promised = [guard for guard in ATTEMPTS if guard not in LEVELS[level][0]]
    assert successes(weakened(level), guards=promised) == set()


@pytest.mark.parametrize(
    "level", ["landlock-1", "landlock-2", "landlock-3", "landlock-4", "landlock-5", "landlock-5,listener"]
)
def test_older_landlock_keeps_every_promise(weakened, level):
    assert successes(weakened(level)) == set()


def test_the_older_versions_really_are_weaker(weakened):
    """Without seccomp to make up for it, the first version lets these through."""
    assert successes(weakened("landlock-1,seccomp"), guards=["signals"]) >= {"kill", "kill_thread"}


@needs("gcc")
@pytest.mark.parametrize("level", ["listener", "landlock,seccomp", "landlock-1"])
def test_verdicts_stay_the_same(weakened, level):
    w = weakened(level)
    w.env["JUDGE_CACHE"] = str(w.root / "cache")  # so that the compiler runs at this level too
    cases = {
        "abort.c": ("RE: SIGABRT", sum_c("abort();")),
        "thread.py": ("AC", f"import threading\nthreading.Thread(target=lambda: {SUM_PY}).start()"),
        "memory.py": ("MLE", "x = b'x' * (64 << 20)\n" + SUM_PY),
    }
    expect_all(w, cases, "--memory-limit", 32)


def test_grade_refuses_where_files_cannot_be_hidden_unless_told(weakened):
    w = weakened("landlock")
    grade = ("grade", w.problem(), w.write("ann.py", SUM_PY))
    assert "pass --sandbox auto" in w.refused(*grade)
    assert w.json(*grade, "--sandbox", "auto", status=0)["results"][0]["verdict"] == "AC"
