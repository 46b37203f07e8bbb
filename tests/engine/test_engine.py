"""The engine, called directly, on real sandboxes."""

import threading
from concurrent.futures import CancelledError

import psutil
import pytest

import judge
from judge.model.job import Job
from judge.model.problem import Source
from judge.record.database import Database
from judge.record.runs import RunStore
from judge.session.session import Session
from support import SETTINGS, SUM_CHECKER, SUM_PY, numbered_tests, wait_until


@pytest.fixture
def session(w, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(w.temporary))
    with Session(judge.Options(jobs=1), None) as session:
        yield session


@pytest.fixture
def job(w, session):
    problem = session.prepare(judge.load_problem(w.problem(numbered_tests(3), SETTINGS.replace("5", "60"))))
    return lambda code=SUM_PY, name="a.py": Job(problem, Source(name, ((name, code.encode()),), "python"))


def hold_the_worker(engine):
    """The only worker is busy until the event is set."""
    started, release = threading.Event(), threading.Event()
    engine.call(lambda _: (started.set(), release.wait(60)))
    started.wait(60)
    return release


def test_higher_priorities_go_first_and_equal_ones_in_order(session, job):
    release, order = hold_the_worker(session.engine), []
    futures = [
        session.engine.submit(job(), priority, lambda *_, name=name: order.append(name))
        for name, priority in (("low", -1), ("first", 0), ("high", 5), ("second", 0))
    ]
    release.set()
    assert [future.result().result.verdict for future in futures] == ["AC"] * 4
    assert order == ["high"] * 3 + ["first"] * 3 + ["second"] * 3 + ["low"] * 3


def test_a_higher_priority_goes_between_two_tests_of_a_running_job(session, job):
    order = []

    def after_test(_, index, __):
        order.append("rejudge")
        if index == 0:
            session.engine.submit(job(), 1, lambda *_: order.append("live"))

    assert session.engine.submit(job(), 0, after_test).result().result.verdict == "AC"
    assert order == ["rejudge", "live", "live", "live", "rejudge", "rejudge"]


def test_cancelling_stops_a_running_job_and_drops_a_waiting_one(w, session, job):
    engine, tested = session.engine, []
    running = engine.submit(
        job("import time; open('started', 'w'); time.sleep(100)"), 0, lambda *test: tested.append(test)
    )
    waiting = engine.submit(job(), 0, lambda *test: tested.append(test))
    wait_until(lambda: list(w.temporary.glob("*/started")))
    engine.cancel(waiting), engine.cancel(running)
    assert engine.submit(job()).result(timeout=60).result.verdict == "AC"
    assert (running.cancelled(), waiting.cancelled(), tested) == (True, True, [])


@pytest.mark.parametrize("stored", [False, True])
def test_a_failure_harms_no_later_job(w, session, job, stored):
    engine = session.engine

    def leave_a_run_unfinished(worker):
        with open(w.write("null", ""), "r+b") as file:
            command = worker.build(job().source).command(job().problem.limits)
            worker.sandbox("single").start(command, [file.fileno()] * 2)
        raise KeyError

    with Database(w.root / "runs.db", writable=True) as database:
        if stored:
            engine.reuse_results(RunStore(database))
        failures = [engine.submit(job(), 0, lambda *_: {}["x"]), engine.call(leave_a_run_unfinished)]
        later = [engine.submit(job()), engine.submit(job("print(1)"))]
        assert [type(future.exception()) for future in failures] == [KeyError] * 2
        assert [future.result().result.verdict for future in later] == ["AC", "WA"]


def test_a_listener_that_raises_stops_its_call_but_not_the_engine(w):
    failures = [ZeroDivisionError()]

    def listener(event):
        if isinstance(event, judge.Tested) and failures:
            raise failures.pop()

    with Session(judge.Options(jobs=2), listener) as session:
        problem = session.prepare(judge.load_problem(w.problem(numbered_tests(6))))
        jobs = [Job(problem, Source("a.py", (("a.py", SUM_PY.encode()),), "python"))] * 3
        with pytest.raises(ZeroDivisionError):
            session.judge_all("first", jobs)
        assert [result.verdict for result in session.judge_all("second", jobs)] == ["AC"] * 3


def test_a_duplicate_runs_for_itself_if_the_first_is_cancelled(w, session, job):
    with Database(w.root / "runs.db", writable=True) as database:
        session.engine.reuse_results(RunStore(database))
        release = hold_the_worker(session.engine)
        first, second, third = (session.engine.submit(job(name=name)) for name in ("a.py", "b.py", "c.py"))
        session.engine.cancel(first)
        release.set()
        outcomes = [future.result() for future in (second, third)]
    assert [(each.result.submission, each.result.verdict, each.reused) for each in outcomes] == [
        ("b.py", "AC", 0),
        ("c.py", "AC", 3),
    ]


def test_closing_cancels_what_is_left_and_leaves_nothing(w, session, job):
    futures = [session.engine.submit(job("import time; open('started', 'w'); time.sleep(100)")) for _ in range(2)]
    wait_until(lambda: list(w.temporary.glob("*/started")))
    session.engine.close()
    for future in futures:
        with pytest.raises(CancelledError):
            future.result()
    assert not list(w.temporary.iterdir())
    with pytest.raises(judge.JudgeError, match="closed"):
        session.engine.submit(job())


def test_a_problem_is_a_snapshot(w, session, job):
    w.write("sum/testdata/1.ans", "999\n")
    (w.root / "sum/testdata/2.in").unlink()
    assert session.engine.submit(job()).result().result.verdict == "AC"


def test_the_failure_is_a_test_that_counts(w):
    """Kattis's `ignore_sample` runs the samples, but leaves them out of the verdict."""
    tests = {
        f"data/{name}.{suffix}": body
        for name in ("sample/1", "secret/1")
        for suffix, body in (("in", ""), ("ans", "3"))
    }
    settings = {
        "problem.yaml": "type: scoring\n",
        "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\n",
    }
    problem = judge.load_problem(w.tree("kattis", tests | settings | {".timelimit": "5"}))
    (result,) = judge.run(problem, w.write("a.py", "print(4)")).results
    sample, secret = result.tests
    assert (sample.verdict, sample.message) == (secret.verdict, secret.message) == ("WA", result.message)
    assert result.failure.name == "secret/1"


def test_a_job_that_is_not_parallel_runs_no_test_after_its_failure(w):
    with Session(judge.Options(jobs=2), None) as session:
        problem = session.prepare(judge.load_problem(w.problem(numbered_tests(2))))
        tested = []

        def while_it_is_stored(_, index, __):
            tested.append(index)
            if index == 0:  # a call waits behind any test that the other worker may start
                session.engine.call(lambda _: None).result(timeout=60)

        wrong = Job(problem, Source("a.py", (("a.py", b"print(0)"),), "python"), parallel=False)
        assert session.engine.submit(wrong, 0, while_it_is_stored).result().result.verdict == "WA"
        assert tested == [0]


def test_a_checkers_sandbox_ends_with_the_session_even_if_it_was_never_used(w, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(w.temporary))
    package = judge.load_problem(w.problem(files={"checker.py": SUM_CHECKER}))
    before = set(psutil.Process().children())
    with Session(judge.Options(jobs=1), None, [package]):
        started = set(psutil.Process().children()) - before
    assert len(started) == 2
    assert not any(process.is_running() for process in started)
    assert not list(w.temporary.iterdir())
