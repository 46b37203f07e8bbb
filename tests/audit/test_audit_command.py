import pytest

from judge.authoring.audit import run
from judge.session.options import Options, load_problem
from support import SUM_PY


def test_an_audit_that_ran_out_of_time_does_not_read_as_clean(w):
    problem = w.problem(files={"solution.py": SUM_PY})
    for only in ("checker", "tests"):
        assert w.json("audit", problem, "--only", only, "--seconds", "1e-9")["complete"] is False
    shown = w.judge("audit", problem, "--seconds", "1e-9").stdout
    assert "Incomplete: the time ran out" in shown
    assert "No findings" not in shown


def test_a_skipped_half_and_an_unknown_language_are_named(w):
    done = w.judge("audit", w.problem(files={"submissions/accepted/a.cob": "STOP RUN."}))
    assert done.returncode == 0
    assert "skipped accepted/a.cob" in done.stderr
    assert done.stdout.endswith("No findings in the checker; the tests were not audited\n")


@pytest.mark.parametrize(("solution", "share"), [(SUM_PY, 0.45), ("print(0)", 1), (None, 1)])
def test_the_checker_gets_all_of_the_time_if_the_tests_cannot_be_audited(w, monkeypatch, solution, share):
    given = []
    monkeypatch.setattr(run, "audit_checker", lambda *_, seconds, **__: given.append(seconds))
    monkeypatch.setattr(run, "audit_tests", lambda *_, **__: None)
    package = load_problem(w.problem(files={"solution.py": solution} if solution else {}))
    run.audit(package, run.Request(None, None, 0, 3600, False), Options(), lambda _: None)
    assert given == [pytest.approx(3600 * share, rel=0.1)]


def test_lost_points_count_as_a_rejection(w):
    validator = '#!/bin/sh\nif [ "$(echo $(cat))" = "1 2 3" ]; then echo 9; else echo 1; fi > "$3/score.txt"\nexit 42\n'
    files = {"problem.yaml": "type: scoring\nvalidation: custom score\nlimits: {time_limit: 5}"}
    files |= {"data/secret/1.in": "\n", "data/secret/1.ans": "1 2 3\n", "output_validators/v.sh": validator}
    files |= {"submissions/accepted/a.py": "print('1 2', 3)"}
    report = w.json("audit", w.tree("sum", files), "--seconds", 200)
    assert (report["tests"]["killed"], report["tests"]["survived"]) == (2, 0)
    assert not {"unchecked", "cut-output"} & {finding["kind"] for finding in report["findings"]}
