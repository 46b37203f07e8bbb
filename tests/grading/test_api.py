import pickle
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import judge
from support import REPO, SUM_PY


@pytest.fixture
def options(w):
    return judge.Options(cache=w.env["JUDGE_CACHE"], jobs=2)


def test_the_examples_in_the_manual_run(w):
    examples = re.findall(r"```python\n(.*?)```", (REPO / "docs/programs/python.md").read_text(), re.DOTALL)
    (w.root / "examples").symlink_to(REPO / "examples")
    w.write("mine.py", (REPO / "problems/restoring-table/solution.py").read_text())
    done = subprocess.run(
        [sys.executable, "-c", "\n".join(examples)], cwd=w.root, env=w.env, capture_output=True, text=True
    )
    assert done.stderr == ""
    assert done.stdout.startswith("AC 100\n")
    assert "student-a" in done.stdout


def test_threads_get_their_own_results_and_events(w, options, capfd):
    problem = judge.load_problem(w.problem(), options)

    def work(number):
        threads = set()
        source = w.write(f"s{number}.py", f"print({number})" if number % 2 else SUM_PY)
        (ran,) = judge.run(problem, source, options, lambda event: threads.add(threading.get_ident())).results
        (graded,) = judge.grade(problem, source, judge.Grading(db=w.root / "shared.db"), options).results
        assert threads == {threading.get_ident()}
        return ran.verdict, graded.verdict

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [("AC", "AC"), ("WA", "WA")] * 2
    assert len(judge.read_results(w.root / "shared.db").results) == 4
    assert capfd.readouterr() == ("", "")


def test_mistakes_are_raised_and_results_are_frozen(w, options):
    with pytest.raises(judge.UsageError, match="deathstar"):
        judge.load_problem("deathstra", options)
    (result,) = judge.run(judge.load_problem(w.problem(), options), w.write("a.py", SUM_PY), options).results
    with pytest.raises(AttributeError):
        result.score = 0


def test_a_listener_that_raises_stops_the_work_and_leaves_no_thread(w, options):
    def listener(event):
        if isinstance(event, judge.Tested):
            raise ZeroDivisionError

    before = threading.active_count()
    with pytest.raises(ZeroDivisionError) as raised:
        judge.run(judge.load_problem(w.problem(), options), w.write("a.py", SUM_PY), options, listener)
    assert threading.active_count() == before, raised


def test_every_public_name_resolves():
    assert all(getattr(judge, name) for name in judge.__all__)


def test_graded_tests_behave_as_the_tuple_that_was_judged(w, options):
    problem, source = judge.load_problem(w.problem(), options), w.write("ann.py", "print(-1)")
    events = []
    report = judge.grade(problem, source, judge.Grading(db=w.root / "a.db"), options, events.append)
    (result,) = report.results
    whole = tuple(result.tests)
    assert whole[0] == result.tests[0] == result.failure
    assert whole[0].evidence == next(each.test for each in events if isinstance(each, judge.Tested)).evidence
    assert (result.tests, len(result.tests), result.tests[1:]) == (whole, len(whole), whole[1:])
    assert {whole} == {result.tests}
    assert result.tests != whole[1:]
    assert pickle.loads(pickle.dumps(report)) == report
    assert judge.read_results(w.root / "a.db").results == report.results
