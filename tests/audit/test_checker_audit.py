import pytest
from planted import EVENS, GRID, INVERSE, MULTIPLE, ORDER, PATH, ROOT, SUMS, TABLE, Kind

from support import SETTINGS, SUM_CHECKER, SUM_PY

SOUND = {
    "table": TABLE,
    "sums": SUMS,
    "order": ORDER,
    "path": PATH,
    "root": ROOT,
    "grid": GRID,
    "inverse": INVERSE,
    "evens": EVENS,
    "multiple": MULTIPLE,
}
READ = "output.ints(n, 0, 10**9)"
SPLIT = "output.rest().split(b' '); need(len(a) == n and all(x.strip().isdigit() and len(x) < 10 for x in a))"
SPLIT += "; a = list(map(int, a))"
# The problem, the sound code, what replaces it, and the findings: a suspicion's waiver, or a certain kind and "!".
FLAWS = {
    "no range check": (TABLE, READ, "output.ints(n)", {"negative-value", "large-value"}),
    "no lower bound": (TABLE, READ, "output.ints(n, high=10**9)", {"negative-value"}),
    "last element": (TABLE, "i in range(n) for j", "i in range(n - 1) for j", {"unchecked:last"}),
    "first element": (TABLE, "j in range(i)", "j in range(1, i)", {"unchecked:first"}),
    "extra tokens": (TABLE, READ, READ + "; output.rest()", {"extra-output!"}),
    "exact spacing": (TABLE, READ, SPLIT, {"whitespace:trailing-space"}),
    "last case": (SUMS, "need(and", "need(case == cases - 1 or and", {"unchecked:last"}),
    "empty output": (SUMS, "cases = given.int()", "cases = 0 if output.at_end() else given.int()", {"empty-output!"}),
    "raw int": (INVERSE, "output.int(0, 10**9 + 6)", "min(max(int(output.token()[:99]), 0), 10**9 + 7)", {"crash!"}),
    "index error": (ORDER, "ints(n, 1, n)", "ints(n, 1)", {"crash!"}),
    "trusts -1": (PATH, "need(not possible)", "None", {"special-answer"}),
    "nan": (ROOT, "x = output.float()", "try: x = float(output.token())\nexcept ValueError: need(0)", {"not-finite!"}),
    "last column": (GRID, "row[:m]", "row[:-1]", {"unchecked:last-character"}),
    "modulo only": (INVERSE, "int(0, 10**9 + 6)", "int(0, 10**18)", {"modular-value"}),
    "anything": (ROOT, "x = output.float()", "x = output.rest(); return", {"garbage!"}),
}


def audit(w, problem, *args, seconds=200):
    return w.json("audit", problem, "--only", "checker", "--seconds", seconds, "-j", 1, *args)


def labels(report):
    return {finding.get("waiver") or finding["kind"] + "!" for finding in report["findings"]}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_checker_is_clean(w, name):
    report = audit(w, SOUND[name].write(w))
    assert report["findings"] == []
    assert report["checker"]["complete"]
    assert report["checker"]["outputs_tried"] > 50


@pytest.mark.parametrize("name", FLAWS)
@pytest.mark.long
def test_a_planted_flaw_is_found_once(w, name):
    kind, old, new, expected = FLAWS[name]
    report = audit(w, kind.write(w, old, new))
    assert labels(report) == expected
    assert len(report["findings"]) == len(expected)


def test_a_hang_is_paid_for_once(w):
    # It raises the signal of the checker's own timer, instead of using up ten seconds.
    hang = "x = output.int(1)\nif x > 10**18: import signal; signal.raise_signal(signal.SIGPROF)\nneed(x"
    report = audit(w, MULTIPLE.write(w, "need(output.int(1, 10**18)", hang))
    assert labels(report) == {"hang!"}
    assert int(report["findings"][0]["output"]) > 10**18


def test_another_checker_shows_that_only_neighbours_are_checked(w):
    problem = TABLE.write(w, "j in range(i)", "j in range(i)[-1:]")
    sound = w.write("other/checker.py", TABLE.checker())
    report = audit(w, problem, "--against", sound)
    (finding,) = report["findings"]
    assert finding["kind"] == "disagreement"
    shown = w.write("shown.in", finding["input"]), w.write("shown.out", finding["output"])
    assert w.json("check", problem, *shown)["verdict"] == "AC"
    assert w.json("check", TABLE.write(w), *shown)["verdict"] == "WA"


def test_workers_do_not_change_the_report(w):
    problem = ORDER.write(w, "ints(n, 1, n)", "ints(n)")
    assert audit(w, problem) == audit(w, problem, "-j", 3)


def test_suspicions_can_be_waived_but_not_certainties(w):
    settings = "waive: [negative-value, large-value, extra-output, unchekced]\n"
    problem = MULTIPLE.write(w, "(1, 10**18) % given.int() == 0)", "() % given.int() == 0); output.rest()", settings)
    done = w.judge("audit", problem, "--only", "checker", "--seconds", 200)
    assert done.returncode == 1
    assert "extra-output" in done.stdout
    assert "negative-value" not in done.stdout
    assert "did you mean 'unchecked'?" in " ".join(done.stderr.split())


def test_a_range_that_ends_between_the_primes_is_no_suspicion(w):
    body = "n = given.int(); need(len(set(output.ints(n, 1, 10**9))) == n)"
    assert audit(w, Kind([("1\n", "1\n"), ("3\n", "1 2 3\n")], body).write(w))["findings"] == []


def test_a_stated_vast_range_is_no_suspicion(w):
    problem = MULTIPLE.write(w, "10**18", "10**100", files={"statement.md": "Print x, at most $10^{100}$."})
    assert audit(w, problem)["findings"] == []


def test_a_stated_negative_range_is_no_suspicion(w):
    problem = MULTIPLE.write(w, "int(1,", "int(-10**18,", files={"statement.md": "Print x (-10^18 <= x <= 10^18)."})
    assert audit(w, problem)["findings"] == []


@pytest.mark.parametrize("name", ["tokens", "floats", "lines", "exact"])
def test_the_standard_checkers_are_clean(w, name):
    tests = {"1": ("1\n", "Case #1: 0.5 -3\nab cd\n"), "2": ("2\n", "IMPOSSIBLE\n"), "3": ("3\n", "")}
    assert audit(w, w.problem(tests, SETTINGS + f"checker: {{name: {name}}}\n"))["findings"] == []


def test_a_rejected_jury_answer_is_certain(w):
    report = audit(w, w.problem({"1": ("1 2\n", "4\n")}, files={"checker.py": SUM_CHECKER}))
    assert labels(report) == {"rejected-answer!"}
    assert (report["findings"][0]["input"], report["findings"][0]["output"]) == ("1 2\n", "4\n")


def test_without_answers_it_starts_from_accepted_submissions(w):
    checker = SUM_CHECKER.replace("output.int()", "abs(output.int(-100, 100))")
    files = {"checker.py": checker, "submissions/accepted/sum.py": SUM_PY}
    assert labels(audit(w, w.problem({"1": ("1 2\n", None)}, files=files))) == {"negative-value"}


def test_running_out_of_time_raises_no_alarm(w):
    report = audit(w, TABLE.write(w), seconds=0.001)
    assert (report["findings"], report["checker"]["complete"]) == ([], False)
