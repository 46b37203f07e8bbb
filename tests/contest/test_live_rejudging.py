"""Mending a problem while it is served: previews, rejudging and judge errors."""

import threading
import time
from datetime import UTC, datetime
from fractions import Fraction

from club import ANN, BOB, JURY, TESTS, files, judged, refusal, serve, write_contest

from judge.model.contest import PUBLIC
from judge.model.results import Verdict
from judge.record.store import Store
from support import SUM_PY, wait_until


def test_the_jury_mends_a_problem_and_every_report_agrees(w):
    write_contest(w, tests=TESTS | {"secret/classified": ("2000 1337\n", "3\n")})
    with serve(w) as live:
        jury = live.jury(JURY)
        right, wrong, by_hand = judged(live, ANN, SUM_PY), judged(live, BOB, "print(3)"), judged(live, BOB, "print(0)")
        jury.set_verdict(by_hand, Verdict.TLE, "a private reason")
        assert "private" not in repr([live.view(BOB).submissions(), live.view(BOB).result(by_hand)])
        w.write("club/sum/checker.py", "import missing_module")
        assert refusal(jury.rejudge, "sum") == "conflict"
        (w.root / "club/sum/checker.py").unlink()
        w.write("club/sum/testdata/secret/classified.ans", "3337\n")
        jury.discard(jury.rejudge("sum").id)
        jury.rejudge("sum")
        (preview,) = wait_until(lambda: [each for each in jury.rejudges() if each.done == each.total])
        assert [(entry.id, after.verdict) for entry, after in preview.verdicts] == [(right, "AC"), (wrong, "WA")]
        assert [(old.team.id, old.rank, new.rank) for old, new in preview.ranks] == [("ann", 2, 1), ("bob", 1, 2)]
        assert live.view(PUBLIC).scoreboard().rows[0].team.id == "bob"
        jury.apply(preview.id)
        assert refusal(jury.apply, preview.id) == "missing"
        assert live.view(PUBLIC).scoreboard().rows[0].team.id == "ann"
        jury.ignore(right, "copied")
        assert w.json("standings", "club")["rows"] == live.view(JURY).api("scoreboard")["rows"]
        assert [each["verdict"] for each in w.json("report")["results"]] == ["UNJUDGED", "TLE"]
        history = [(each["verdict"], each["counts"], each["ignored"]) for each in w.json("history")["submissions"]]
        assert history == [("AC", False, "copied"), ("WA", False, None), ("TLE", True, None)]
        jury.restore(right, "not copied")
        assert [each["score"] for each in w.json("report")["results"]] == [100, 0]
        assert "ICPC ranking" in w.judge("report").stderr


def test_a_judge_error_stays_pending_until_the_problem_is_mended(w):
    checker = "def check(given, output, answer):\n    assert output.int() != 4, 'the checker is wrong'\n"
    write_contest(w, files={"checker.py": checker})
    with serve(w) as live:
        jury, number = live.jury(JURY), judged(live, ANN, "print(4)")
        assert [(alert.submission, "is wrong" in alert.message) for alert in jury.alerts()] == [(number, True)]
        assert live.view(ANN).submission(number).judging is live.view(ANN).result(number) is None
        assert (live.view(ANN).own_row().cells[0].pending, live.view(ANN).api("judgements")) == (1, [])
        jury.reschedule(live.view(JURY).settings().start, datetime.now(UTC))
        assert refusal(jury.finalize) == "conflict"
        (w.root / "club/sum/checker.py").unlink()
        jury.rejudge("sum")
        assert wait_until(lambda: live.view(ANN).submission(number).judging).verdict is Verdict.WA
        (preview,) = jury.rejudges()
        assert [(each.id, each.judging.verdict) for each in preview.retried] == [(number, "WA")]
        jury.discard(preview.id)
        assert not jury.alerts() and refusal(live.submit, ANN, "sum", files(SUM_PY)) == "forbidden"
        jury.finalize()
        assert refusal(jury.ignore, number, "too late") == "conflict"
        feed = live.view(PUBLIC).feed()
    w.write("club/sum/testdata/secret/classified.ans", "0\n")
    with serve(w) as live:
        assert feed.ended and live.view(PUBLIC).feed() == feed


def test_a_verdict_that_is_being_saved_while_the_problem_is_mended_is_rejudged(w, monkeypatch):
    write_contest(w)
    saving, add_judging = threading.Event(), Store.add_judging

    def on_a_slow_disk(*args, **options):
        saving.set()
        time.sleep(0.2)
        return add_judging(*args, **options)

    def submit_as_it_is_mended(update):
        if update.topic == "contest" and not live.view(JURY).submissions():
            live.submit(ANN, "sum", files(SUM_PY))
            assert saving.wait(60)

    monkeypatch.setattr(Store, "add_judging", on_a_slow_disk)
    with serve(w) as live:
        live.subscribe(submit_as_it_is_mended)
        w.write("club/sum/testdata/secret/classified.ans", "0\n")
        rejudge = live.jury(JURY).rejudge("sum")
        wait_until(
            lambda: live.view(JURY).submission(1).judging and live.jury(JURY).rejudges()[0].done == rejudge.total
        )
        live.jury(JURY).apply(rejudge.id)
        assert live.view(JURY).submission(1).judging.verdict is Verdict.WA


def test_a_preview_outlasts_a_restart_and_outdated_verdicts_are_named(w):
    write_contest(w)
    with serve(w) as live:
        number, jury = judged(live, ANN, "print(3)"), live.jury(JURY)
        w.write("club/sum/testdata/secret/classified.ans", "3\n")
        jury.discard(jury.rejudge("sum").id)
        assert [each.message for each in jury.alerts()] == [
            "sum has changed since 1 submission to it got a verdict; the jury can rejudge"
        ]
        assert "has changed since it marked ann (sum)" in w.judge("report").stderr
        started = jury.rejudge("sum")
    with serve(w) as live:
        jury = live.jury(JURY)
        (preview,) = wait_until(lambda: [each for each in jury.rejudges() if each.done])
        assert (preview.id, [after.verdict for _, after in preview.verdicts]) == (started.id, ["AC"])
        assert w.json("report")["results"][0]["verdict"] == live.view(ANN).submission(number).judging.verdict == "WA"
        jury.apply(preview.id)
        assert w.json("report")["results"][0]["verdict"] == "AC" and not jury.alerts()


def test_a_preview_follows_a_verdict_by_hand_and_the_points_must_fit_the_verdict(w):
    write_contest(w, more="rules: best")
    with serve(w) as live:
        jury, first, second = live.jury(JURY), judged(live, ANN, "print(3)"), judged(live, BOB, "print(3)")
        w.write("club/sum/testdata/secret/classified.ans", "3\n")
        jury.rejudge("sum"), jury.rejudge("sum", second)
        wait_until(lambda: [each.done for each in jury.rejudges()] == [2, 1])
        for verdict, score in ("WA", 100), ("PA", 100), ("PA", 0), ("AC", 50), ("AC", 101):
            assert refusal(jury.set_verdict, first, Verdict(verdict), "why", Fraction(score)) == "invalid"
        jury.set_verdict(first, Verdict.PA, "why", Fraction(35))
        whole, single = jury.rejudges()
        assert [each.submission.id for each in whole.verdicts] == [second] == [single.submission]
        assert [each.id for each in whole.by_hand] == [first]
        assert [(old.score, new.score) for old, new in whole.ranks] == [(0, 100), (35, 35)]
        jury.apply(whole.id)
        assert live.view(JURY).scoreboard().rows == tuple(after for _, after in whole.ranks)
        assert len(live.view(JURY).result(first).tests) == 2 and not live.view(ANN).result(first).tests
