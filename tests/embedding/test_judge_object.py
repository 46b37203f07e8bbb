"""`judge.Judge` and `judge.make_problem`."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import judge
from checkers.forgiving import comparison
from checkers.outcome import apply_check
from support import REPO, SUM_CHECKER, SUM_PY, needs, sum_c, wait_until

SUM = [("1 2\n", "3\n"), (b"20 22\r\n", b"42")]


@pytest.fixture(scope="module")
def j(shared_cache):
    with judge.Judge(judge.Options(jobs=2, cache=shared_cache)) as running:
        yield running


def outcome(j, problem, source, language="python"):
    result = j.submit(problem, source, language).result()
    return result.verdict, result.message


def test_a_warm_judge_runs_files_and_counts_each_call_by_itself(j, w):
    problem, folder = judge.load_problem(w.problem()), w.tree("a", {"main.py": "import b", "b.py": SUM_PY})
    for _ in range(2):
        report = j.run(problem, folder)
        assert ([each.verdict for each in report.results], report.executed) == (["AC"], 2)


def test_a_made_problem_may_allow_processes(j):
    source = "import os; os.system('expr ' + input().replace(' ', ' + '))"
    assert outcome(j, judge.make_problem(SUM, processes=3), source) == ("AC", "")
    assert "tried to start another process" in outcome(j, judge.make_problem(SUM), source)[1]


def test_made_and_loaded_problems_give_the_results_of_run(j, w, shared_cache):
    loaded, made = judge.load_problem(w.problem()), judge.make_problem(SUM, time_limit=5)
    for source in SUM_PY, "print(3)", "1 / 0", "(":
        (ran,) = judge.run(loaded, w.write("main.py", source), judge.Options(jobs=1, cache=shared_cache)).results
        for problem in loaded, made:
            result = j.submit(problem, source, "python").result()
            assert (result.verdict, result.score, result.message) == (ran.verdict, ran.score, ran.message)


def test_a_broken_problem_is_a_judge_error(j, w):
    broken = judge.load_problem(w.problem({"1": ("1 2", None)}, files={"solution.py": "1 / 0"}))
    assert outcome(j, broken, SUM_PY)[0] == "JE"
    assert outcome(j, judge.make_problem(SUM, "def check(*_): 1 / 0"), SUM_PY)[0] == "JE"


READS = "import sys; given, answer, output = (open(name).read() for name in sys.argv[1:]); "
PROGRAMS = {
    "testlib": "import sys; sys.exit(int(open(sys.argv[2]).read()) != 3)",
    "kattis": "import sys; sys.exit(42 if input() == '3' else 43)",
    "cms": READS + "print(int(answer == output))",
}


@pytest.mark.parametrize(
    ("checker", "right", "wrong"),
    [
        ("exact", "print(3)", "print(3, end='')"),
        ({"name": "floats", "tolerance": 0.1}, "print(3.1)", "print(4)"),
        (SUM_CHECKER, "print(3)", "print(4)"),
        *(({"source": source, "protocol": name}, "print(3)", "print(4)") for name, source in PROGRAMS.items()),
        ({"source": READS + "print(50 + 50 * (answer == output))", "protocol": "open-r1"}, "print('\\n3')", "print(4)"),
    ],
)
def test_checkers(j, checker, right, wrong):
    problem = judge.make_problem(SUM[:1], checker, time_limit=5)
    assert (outcome(j, problem, right)[0], outcome(j, problem, wrong)[0]) == ("AC", "WA")


@pytest.mark.parametrize(
    ("source", "verdict", "message"),
    [
        ("def add(a, b): print('noise'); return a + b", "AC", ""),
        ("class Solution:\n def add(self, a, b): return tuple(a + b) if a == [1] else a + b + 0.0", "AC", ""),
        ("def add(a, b): return a + b if a == 1 else [1, True]", "WA", "at [1]: expected 2, got true"),
        ("def add(a, b): return str(a + b)", "WA", 'expected 3, got "3"'),
        ("print(3); raise SystemExit", "WA", "ended before the function returned"),
        ("from unittest.mock import ANY\ndef add(a, b): return ANY", "RE", "not JSON serializable"),
        ("def plus(a, b): return a + b", "RE", "there is no function add"),
        ("def add(a, b) return", "RE", "SyntaxError"),
    ],
)
def test_a_function(j, source, verdict, message):
    found = outcome(j, judge.make_problem([([1, 2], 3), ([[1], [2]], [1, 2])], time_limit=5, function="add"), source)
    assert found[0] == verdict and message in found[1], found


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(VALUES, VALUES, st.binary(max_size=8))
def test_json_values_match_themselves_and_nothing_unequal(one, other, junk):
    def accepts(output, answer):
        return apply_check(comparison("json", {}), b"", output, json.dumps(answer).encode()).share == 1

    assert accepts(json.dumps(one, indent=1, sort_keys=True).encode(), one)
    if accepts(json.dumps(one).encode(), other):
        assert one == other or "NaN" in json.dumps(one)
    assert not accepts(junk, [one, "longer than the junk"])


@needs("gcc")
def test_a_run_gives_its_streams_and_its_ending(j):
    code = (
        "import sys, helper; print(sys.argv[1:], open('d/x.txt').read(), sys.stdin.buffer.read()); sys.exit(helper.X)"
    )
    run = j.execute(
        code, "python", b"\xff\r\n", args=["a b"], files={"helper.py": "X = 'bye'", "d/x.txt": "x"}
    ).result()
    assert (run.verdict, run.stdout, run.stderr, run.exit_code) == ("RE", b"['a b'] x b'\\xff\\r\\n'\n", b"bye\n", 1)
    run = j.execute(sum_c(), "c", "1 2").result()
    assert (run.verdict, run.stdout.strip(), run.exit_code, run.memory_kib > 0) == ("AC", b"3", 0, True)
    run = j.execute("int main() { *(volatile int *)0 = 1; }", "c").result()
    assert (run.verdict, run.exit_code, run.signal) == ("RE", None, 11)
    run = j.execute("int main( {", "c").result()
    assert (run.verdict, run.exit_code, "error" in run.message) == ("CE", None, True)
    run = j.execute("print('x' * 9999)", "python", output_limit=0.001).result()
    assert (run.verdict, len(run.stdout)) == ("OLE", 1049)
    assert j.execute("import os; os.write(2, b'a'); print('b')", "python", merge_stderr=True).result().stdout == b"ab\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda j: judge.make_problem([]), "no tests"),
        (lambda j: judge.make_problem(["ab"]), "test 1: must be a pair"),
        (lambda j: judge.make_problem([("1", None)]), "test 1: has no answer"),
        (lambda j: judge.make_problem([("1", 2)]), "the answer of test 1: must be text or bytes"),
        (lambda j: judge.make_problem(SUM, "token"), "a comparison such as 'tokens'"),
        (lambda j: judge.make_problem(SUM, {"tolerance": 1}), "needs the name 'floats'"),
        (lambda j: judge.make_problem(SUM, time_limit=float("nan")), "time_limit must be"),
        (lambda j: judge.make_problem([(1, 2)], function="f"), "must be a list"),
        (lambda j: judge.make_problem([([1], {2})], function="f"), "only JSON values"),
        (lambda j: j.submit("sum", "", "python"), "`load_problem` or `make_problem`"),
        (lambda j: j.execute("", "pyhton"), "did you mean 'python'"),
        (lambda j: j.execute("#" * (3 << 20), "python"), "past the limit"),
        (lambda j: j.execute("", "python", files={"../x": ""}), "plain relative path"),
        (lambda j: j.execute("", "python", files={"a": "", "a/b": ""}), "both a file and a folder"),
        (lambda j: j.execute("", "python", args="ab"), "must be a list"),
    ],
)
def test_a_mistake_is_named_at_once(j, call, message):
    with pytest.raises(judge.UsageError, match=message):
        call(j)


def test_threads_and_asyncio_get_their_own_results(j):
    def run(number):
        return j.execute(f"print({number})", "python", time_limit=5)

    async def gather():
        return await asyncio.gather(*(asyncio.wrap_future(run(number)) for number in range(10)))

    with ThreadPoolExecutor(5) as threads:
        for runs in threads.map(lambda number: run(number).result(), range(10)), asyncio.run(gather()):
            assert [int(each.stdout) for each in runs] == list(range(10))


def test_cancelling_frees_the_worker_and_closing_cancels_the_rest(shared_cache, tmp_path):
    """Without the sandbox, so that the program can tell of its start."""
    before, started = threading.active_count(), tmp_path / "started"
    sleeper = f"import os, time; print(os.getpid(), file=open({str(started)!r}, 'w'), flush=True); time.sleep(100)"
    with judge.Judge(judge.Options(jobs=1, cache=shared_cache, sandbox="none")) as j:
        running = j.execute(sleeper, "python", time_limit=100)
        pid = int(wait_until(lambda: started.exists() and started.read_text()))
        assert running.cancel() and not wait([running], timeout=30).not_done
        wait_until(lambda: not os.path.exists(f"/proc/{pid}"), 30)
        last = j.execute("print(1)", "python", time_limit=5)
    assert last.result(timeout=0).stdout == b"1\n"
    j = judge.Judge(judge.Options(jobs=1, cache=shared_cache))
    left = [j.execute("import time; time.sleep(100)", "python", time_limit=100) for _ in range(5)]
    j.close()
    for each in left:
        with pytest.raises(CancelledError):
            each.result(timeout=0)
    assert threading.active_count() <= before
    with pytest.raises(judge.UsageError, match="closed"):
        j.execute("", "python")


def test_problems_that_are_done_with_hold_no_file_open(j):
    def open_files_after(numbers):
        problems = [judge.make_problem([("", str(number))], time_limit=5) for number in numbers]
        futures = [
            j.submit(problem, f"print({number})", "python") for number, problem in zip(numbers, problems, strict=True)
        ]
        assert {each.result().verdict for each in futures} == {"AC"}
        return len(os.listdir("/proc/self/fd"))

    assert open_files_after(range(10)) + 20 > open_files_after(range(10, 90))


def test_a_problem_inside_the_runtimes_own_folder_is_hidden(w, shared_cache):
    runtime = w.root / "runtime"
    languages = w.write("languages.yaml", f"python: {{reads: ['{runtime}', '{Path(sys.base_prefix)}']}}")
    problem = judge.load_problem(w.problem(name="runtime/sum"))
    source = f"print(open('{runtime}/sum/testdata/1.ans').read())"
    with judge.Judge(judge.Options(jobs=1, cache=shared_cache, languages=languages)) as j:
        assert j.execute(source, "python", time_limit=5).result().verdict == "AC"
        assert "PermissionError" in outcome(j, problem, source)[1]


def test_the_examples_in_the_manual_run(w):
    examples = re.findall(r"```python\n(.*?)```", (REPO / "docs/programs/embedding.md").read_text(), re.DOTALL)
    script = "\n".join([*examples, "print(result.verdict)"])
    done = subprocess.run([sys.executable, "-c", script], cwd=w.root, env=w.env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("AC\n", "")
