import contextlib
import sqlite3
from pathlib import Path

from judge.live.files import Serving
from judge.live.start import live_contests
from judge.session.options import Options


def test_a_database_of_format_3_keeps_its_work_and_its_private_answers(w):
    w.problem({"sample/1": ("1 2\n", "3\n")}, name="club/sum")
    w.write("club/contest.yaml", "id: club\nstart_time: 2026-01-01T00:00:00Z\nlanguages: [python]\n")
    w.write("club/accounts.yaml", "[{username: ann}, {username: bob}]")
    with contextlib.closing(sqlite3.connect(w.root / "results.db")) as db:
        db.executescript((Path(__file__).parent / "club-0.4.0.sql").read_text())
    before = (w.root / "results.db").read_bytes()
    assert [row["score"]["num_solved"] for row in w.json("standings")["rows"]] == [1, 0]
    assert (w.root / "results.db").read_bytes() == before
    serving = Serving(contests=(w.root / "club",), db=w.root / "results.db")
    with live_contests(serving, Options(jobs=1), lambda _: None) as (live,):
        ann, bob = (live.view(live.logins.account(name)) for name in ("ann", "bob"))
        assert [each.text for each in ann.clarifications()] == ["Signed?", "Yes.", "Lunch."]
        assert [each.text for each in bob.clarifications()] == ["Lunch."]
        assert live.submit(live.logins.account("bob"), "sum", (("a.py", b"print(3)"),)).id == 2
        assert ann.own_row().solved == 1
