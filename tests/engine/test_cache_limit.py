import gc
import os
import random
import subprocess
import sys
import zipfile

import pytest

import judge
from judge.cache.cache import Cache
from judge.languages.catalog import Catalog
from support import SUM_CHECKER, SUM_PY, wait_until

KIB = 1024


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE_LIMIT", "1")
    return Cache(tmp_path / "cache")


def add(cache, *keys):
    for key in keys:
        cache.write("data", key, bytes(100 * KIB))


def kept(cache):
    return set(os.listdir(cache.path("data", "")))


def test_the_least_recently_used_go_first(cache):
    add(cache, *"abcdefghij")
    for age, key in enumerate("jihgfedcba", 1):
        os.utime(cache.path("data", key), (10**9 - age, 0))
    cache.read("data", "a")
    add(cache, "k")
    assert kept(cache) == set("aefghijk")


def test_it_stays_within_its_limit_and_keeps_what_is_leased(cache):
    rng, leases = random.Random(1), {}
    for number in range(300):
        key = str(number)
        if rng.random() < 0.1:
            leases = dict(list(leases.items())[-3:]) | {key: cache.lease([cache.path("data", key)])}
        cache.write("data", key, bytes(rng.randrange(120 * KIB)))
        assert cache.size() <= cache.limit
        assert leases.keys() <= kept(cache)


def test_another_processes_lease_holds_until_that_process_dies(cache):
    add(cache, "held")
    code = "import sys; from judge.cache.cache import Cache\n"
    code += "lease = Cache(sys.argv[1]).lease(sys.argv[2:]); print(flush=True); input()"
    command = [sys.executable, "-c", code, cache.folder, cache.path("data", "held")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        add(cache, *map(str, range(30)))
        assert "held" in kept(cache)
        holder.kill()
    add(cache, *"abcdefghijkl")
    assert "held" not in kept(cache)


def test_a_problem_larger_than_the_limit_is_judged_and_then_dropped(w, cache):
    tests = {str(n): (f"{n} 0{' ' * 400 * KIB}\n", f"{n}\n") for n in range(1, 6)}
    with zipfile.ZipFile(w.root / "large.zip", "w") as archive:
        for path in filter(os.path.isfile, w.problem(tests).rglob("*")):
            archive.write(path, path.relative_to(w.root))
    options = judge.Options(cache=cache.folder)
    problem = judge.load_problem(w.root / "large.zip", options)
    sources = [w.write(f"{n}.py", f"{SUM_PY}#{n}") for n in range(3)]
    for _ in range(2):
        assert [result.verdict for result in judge.run(problem, sources, options).results] == ["AC"] * 3
    del problem
    judge.run(judge.load_problem(w.problem(name="small"), options), sources, options)
    assert cache.size() <= cache.limit


def test_a_running_build_outlives_another_command_that_fills_the_cache(w, cache):
    w.env |= {"JUDGE_CACHE": str(cache.folder)}
    source = w.write("a.py", "import time; open('started', 'w'); time.sleep(0.5)\n" + SUM_PY)
    with w.start("run", w.problem(), source, "-j", 1) as process:
        wait_until(lambda: list(w.temporary.glob("*/started")))
        in_use = {
            path: path.stat().st_ino for path in (*cache.folder.glob("*/builds/*"), *cache.folder.glob("*/data/*"))
        }
        add(cache, *map(str, range(30)))
        assert {path: path.stat().st_ino for path in in_use} == in_use
        process.communicate()
    assert (process.returncode, len(in_use)) == (0, 5)


def test_doctor_shows_the_size_and_a_bad_limit_is_refused(w, cache):
    add(cache, "a")
    w.write(
        "only-python.yaml",
        "".join(f"{name}: {{tool: absent}}\n" for name in Catalog().languages if name != "python"),
    )
    w.env |= {"JUDGE_CACHE": str(cache.folder), "JUDGE_CACHE_LIMIT": "5GB"}
    diagnosis = w.json("doctor", "--languages", "only-python.yaml")
    assert (diagnosis["cache_bytes"], diagnosis["cache_limit_bytes"]) == (cache.size(), 5 << 30)
    assert "KiB of 5 GiB" in w.judge("doctor", "--languages", "only-python.yaml").stdout
    w.env["JUDGE_CACHE_LIMIT"] = "lots"
    assert "JUDGE_CACHE_LIMIT: 'lots' is not a size" in w.refused("doctor")


def test_a_call_leaves_no_lease_behind(w):
    options = judge.Options(cache=w.root / "cache")
    problem = judge.load_problem(w.problem(files={"checker.py": SUM_CHECKER}), options)
    gc.disable()  # which could hide a lease that only a reference cycle keeps
    try:
        judge.run(problem, w.write("a.py", SUM_PY), options)
        assert list(w.root.glob("cache/*/leases/*")) == []
    finally:
        gc.enable()
