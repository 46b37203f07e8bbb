import contextlib
import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from urllib.request import Request, urlopen

import pytest
from server.hosting import basic, zipped

import judge
from judge.engine.cluster.address import Cluster
from judge.engine.cluster.registry import speed_gap
from support import REPO, SUM_PY, needs, sum_c, wait_until


def slow_class(w, size):
    """Student n passes n % 4 of the three tests."""
    code = "import time; time.sleep(0.05)  # {}\nprint(min(int(input().split()[0]), {}))"
    w.tree("class", {f"s{n}.py": code.format(n, n % 4) for n in range(size)})
    return {f"s{n}": round(100 * (n % 4) / 3, 6) for n in range(size)}


def scores(report):
    assert len({result["author"] for result in report["results"]}) == len(report["results"])
    return {result["author"]: result["score"] for result in report["results"]}


def judged(w):
    existing = f"file:{w.root}/results.db?mode=rw"
    with contextlib.suppress(sqlite3.Error), contextlib.closing(sqlite3.connect(existing, uri=True)) as db:
        return db.execute("SELECT count(*) FROM judgings").fetchone()[0]
    return 0


def grade(machines):
    return "grade", "sum", "class", "--cluster", machines.address


@needs("gcc")
def test_it_gives_the_results_of_one_machine(w, machines):
    machines.scheduler()
    old = w.root.parent / "old/sitecustomize.py"
    old.parent.mkdir()
    old.write_text("import judge.version; judge.version.__version__ = '0.0.1'")
    machines.worker("full")
    machines.worker("python-only", prefix=["env", "PATH=/nowhere"])
    machines.worker("outdated", prefix=["env", f"PYTHONPATH={old.parent}"])
    machines.worker("weak", prefix=[sys.executable, REPO / "tests/sandbox/weakened.py", "landlock", "--"])
    slow_class(w, 6)
    w.tree("class", {"c.c": sum_c(), "typo.py": "(", "crash.py": "1 / 0", "twin.py": "1 / 0", "essay.pdf": ""})
    w.tree("sum/testdata", {"big.in": "1 1" + " " * 9_000_000, "big.ans": ""})
    local = w.json("grade", "sum", "class", "--db", "local.db")
    machines.ready("full", "python-only", "outdated", "weak")

    done = w.judge(*grade(machines), "--json")
    remote = json.loads(done.stdout)

    def essentials(report):
        fields = "author", "verdict", "score", "message", "toolchain"
        return [([row[key] for key in fields], [t["verdict"] for t in row["tests"]]) for row in report["results"]]

    assert (done.returncode, essentials(remote), remote["runs"]) == (0, essentials(local), local["runs"])
    assert (remote["sandbox"]["mode"], remote["sandbox"]["missing"]) == ("strict", [])
    workers = {result["author"]: (result["worker"] or "").rpartition("/")[2] for result in remote["results"]}
    assert workers.pop("c") == "full"
    assert set(workers.values()) <= {"full", "python-only", ""}
    assert re.search(r"worker python-only \S+ gets no work in c: C needs gcc", done.stderr)
    assert re.search(r"worker outdated \S+ gets no work: it has judge 0.0.1", done.stderr)
    assert re.search(r"worker weak \S+ gets no work: .* no Landlock", done.stderr)

    sent = {path: path.stat().st_ino for path in machines.root.glob("*/cache/*/data/*")}
    again = w.json(*grade(machines))
    assert (again["runs"]["executed"], again["results"]) == (0, remote["results"])
    assert {path: path.stat().st_ino for path in sent} == sent
    assert {path.parts[-5] for path in sent} == {"full", "python-only"}


def test_a_contest_is_judged_on_a_worker(w, machines):
    machines.scheduler()
    machines.worker("far")
    w.write("contest.yaml", "id: club\nproblems: [sum]\nlanguages: [python]\n")
    w.write("accounts.yaml", "- {username: ann, password: word}")
    machines.ready("far")
    with w.start("serve", ".", "--port", 0, "--cluster", machines.address) as server:
        try:
            url = next(found[0] for line in server.stdout if (found := re.search(r"http\S+", line)))
            source = {"problem_id": "sum", "language_id": "python", "files": [{"data": zipped({"a.py": SUM_PY})}]}
            request = Request(f"{url}api/contests/club/submissions", json.dumps(source).encode(), basic("ann", "word"))
            urlopen(request).close()
            wait_until(lambda: judged(w))
        finally:
            server.terminate()
    (result,) = w.json("report")["results"]
    assert (result["verdict"], result["worker"].rpartition("/")[2]) == ("AC", "far")


@pytest.mark.long
def test_workers_that_die_freeze_lose_their_cache_or_join_late(w, machines):
    machines.scheduler()
    doomed, frozen = machines.worker("doomed"), machines.worker("frozen", threads=2)
    expected = slow_class(w, 24)
    machines.ready("doomed", "frozen")
    with w.start(*grade(machines), "--json") as client:
        wait_until(lambda: judged(w) >= 2)
        doomed.kill()
        frozen.send_signal(signal.SIGSTOP)
        reached = judged(w)
        machines.worker("late")
        wait_until(lambda: judged(w) >= reached + 4)
        shutil.rmtree(machines.root / "late/cache", ignore_errors=True)
        stdout, stderr = client.communicate()
    report = json.loads(stdout)
    assert (client.returncode, scores(report), report["runs"]["executed"]) == (0, expected, 3 * 24), stderr
    assert re.search(r"worker doomed \S+ has gone", stderr)
    assert re.search(r"worker frozen \S+ has stopped answering", stderr)


@pytest.mark.long
def test_the_client_killed_and_then_the_scheduler(w, machines):
    scheduler = machines.scheduler()
    machines.worker("first")
    expected = slow_class(w, 16)
    machines.ready("first")
    with w.start(*grade(machines)) as client:
        wait_until(lambda: judged(w) >= 2)
        client.kill()
    reached = judged(w)
    with w.start(*grade(machines)) as client:
        wait_until(lambda: reached < judged(w))
        scheduler.kill()
        assert "lost the scheduler" in client.communicate()[1]
    assert client.returncode == 3
    machines.scheduler()
    machines.worker("second")
    machines.ready("second")
    report = w.json(*grade(machines), status=0)
    assert scores(report) == expected
    assert report["runs"]["reused"] > 3 * reached
    assert sum(report["runs"].values()) == 3 * 16


@pytest.mark.long
def test_a_job_that_keeps_killing_its_workers_is_a_judge_error(w, machines):
    machines.scheduler()
    machines.worker("restarted", nanny=True)
    expected = slow_class(w, 3)
    # Its parent is the fork server, whose parent is the worker that this test started.
    w.write("class/killer.py", "import os\nos.kill(int(open(f'/proc/{os.getppid()}/stat').read().split()[3]), 9)")
    machines.ready("restarted")
    report = w.json(*grade(machines), "--sandbox", "none", status=3)
    assert scores(report) == expected | {"killer": None}
    assert "gave up after 4 tries" in report["results"][0]["message"]


def test_a_machine_runs_no_more_tests_at_once_than_it_has_cores(w, machines):
    machines.scheduler()
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    for name in "ab":
        machines.worker(name, threads=3, prefix=one_core)
    timed = "import sys, time\nprint(time.monotonic(), time.sleep(0.03), time.monotonic(), file=sys.stderr); print(0)"
    w.tree("class", {f"s{n}.py": f"{timed}  # {n}" for n in range(6)})
    machines.ready("a", "b")
    tests = [test for result in w.json(*grade(machines))["results"] for test in result["tests"]]
    spans = sorted([float(word) for word in test["stderr"].split()[::2]] for test in tests)
    moments = [moment for span in spans for moment in span]
    assert (len(moments), moments) == (36, sorted(moments))


def test_the_manual_keeps_dasks_http_on_loopback():
    commands = re.findall(r"(?m)^dask .*", (REPO / "docs/contests/cluster.md").read_text())
    assert [" --dashboard-address 127.0.0.1:" in command for command in commands] == [True] * 4


@needs("openssl")
def test_tls_with_a_right_and_a_wrong_certificate(w, machines, tmp_path):
    recipe = re.search(r"```sh\n(openssl.*?)```", (REPO / "docs/contests/cluster.md").read_text(), re.DOTALL)[1]
    for name in ("ours", "theirs"):
        (tmp_path / name).mkdir()
        subprocess.run(["sh", "-ec", recipe], cwd=tmp_path / name, check=True, capture_output=True)

    def credentials(holder):
        files = {"ca-file": "ours/ca.pem", "cert": f"{holder}/member.pem", "key": f"{holder}/member.key"}
        return [word for flag, file in files.items() for word in (f"--tls-{flag}", str(tmp_path / file))]

    machines.scheduler("--protocol", "tls", *credentials("ours"))
    machines.worker("secure")
    w.write("class/ann.py", SUM_PY)
    assert "check the certificates" in w.refused(*grade(machines), *credentials("theirs"))
    assert "--tls-ca-file" in w.refused(*grade(machines))
    machines.ready("secure")
    assert scores(w.json(*grade(machines), *credentials("ours"), status=0)) == {"ann": 100}


def test_no_scheduler_and_no_usable_worker(w, machines):
    w.write("class/ann.py", SUM_PY)
    machines.scheduler()
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with w.start("grade", "sum", "class", "--cluster", f"127.0.0.1:{unused.getsockname()[1]}") as unreachable:
            assert "no usable worker; start one" in w.refused(*grade(machines))
            assert "cannot reach a scheduler" in unreachable.communicate()[1]
    assert unreachable.returncode == 2


@pytest.mark.parametrize("address", ["tcp://judge.invalid:8786", "judge.invalid:8786", "tcp://127.0.0.1.invalid:1"])
def test_another_machine_needs_tls_or_consent(address):
    with pytest.raises(Exception, match="--insecure"):
        Cluster(address)
    assert Cluster(address, insecure=True).address == address


def test_without_the_extra_nothing_changes(w):
    w.tree("blocked", {"dask.py": "raise ImportError", "distributed.py": "raise ImportError"})
    w.env["PYTHONPATH"] = str(w.root / "blocked")
    w.json("grade", "sum", w.write("ann.py", SUM_PY), status=0)
    assert "pip install '.[cluster]'" in w.refused("grade", "sum", "ann.py", "--cluster", "127.0.0.1:8786")


def test_workers_of_different_speeds_are_named():
    assert speed_gap({"a": 1.0, "b": 1.19}) is None
    assert "worker c is 25% slower than a" in speed_gap({"a": 1.0, "b": 1.1, "c": 1.25})


@pytest.mark.long
def test_a_worker_that_breaks_is_dismissed(w, machines):
    machines.scheduler()
    machines.worker("sound"), machines.worker("broken")
    expected = slow_class(w, 14)
    machines.ready("sound", "broken")
    with w.start(*grade(machines), "--json") as client:
        wait_until(lambda: judged(w) >= 1)
        (staging,) = machines.root.glob("broken/cache/*/staging")
        wait_until(lambda: not os.listdir(staging))
        staging.rename(staging.with_name("gone"))
        staging.touch()  # no build can be kept there now
        stdout, stderr = client.communicate()
    assert (client.returncode, scores(json.loads(stdout))) == (0, expected), stderr
    assert re.search(r"worker broken \S+ gets no work: it failed where another did not", stderr)


def test_unit_tests_run_on_a_worker_that_cannot_see_the_problem(w, machines):
    machines.scheduler()
    machines.worker("only")
    shutil.copytree(REPO / "examples/stack", w.root / "stack")
    machines.ready("only")
    w.write("class/ann.py", (w.root / "stack/submissions/wrong_answer/first_out.py").read_text())
    report = w.json("grade", "stack", "class", "--cluster", machines.address)
    (result,) = report["results"]
    assert (result["verdict"], result["score"], result["worker"].rpartition("/")[2]) == ("WA", 50, "only")


def test_another_program_judges_its_own_problems_on_a_worker(w, machines):
    machines.scheduler()
    machines.worker("far", prefix=["env", "PATH=/nowhere"])  # so that only Python is tried
    machines.ready("far")
    with judge.Judge(judge.Options(jobs=1, cache=w.root / "near"), Cluster(machines.address)) as j:
        made = [j.submit(judge.make_problem([(f"{n} 1", "3")], time_limit=5), SUM_PY, "python") for n in (1, 2)]
        results = [each.result() for each in (*made, j.submit(judge.load_problem(w.root / "sum"), "1 / 0", "python"))]
        assert [each.verdict for each in results] == ["WA", "AC", "RE"]
        assert all(each.worker.endswith("/far") for each in results)
        assert j.execute(SUM_PY, "python", "4 5", time_limit=5).result().stdout == b"9\n"
    started = machines.root / "started"  # which only a program without the sandbox can write
    sleeper = f"import os, time; print(os.getpid(), file=open({str(started)!r}, 'w'), flush=True); time.sleep(100)"
    with judge.Judge(judge.Options(jobs=1, cache=w.root / "near", sandbox="none"), Cluster(machines.address)) as j:
        running = j.execute(sleeper, "python", time_limit=100)
        pid = int(wait_until(lambda: started.exists() and started.read_text()))
        assert running.cancel()
        wait_until(lambda: not os.path.exists(f"/proc/{pid}"), 30)
        assert j.execute("print(1)", "python", time_limit=5).result().stdout == b"1\n"


@needs("make")
def test_a_makefile_and_processes_work_there_too(w, machines):
    machines.scheduler()
    machines.worker("one")
    machines.ready("one")
    problem = REPO / "examples/shell"
    report = w.json("grade", problem, problem / "submissions/wrong_answer/no_usage", "--cluster", machines.address)
    assert [each["score"] for each in report["results"]] == [50]
