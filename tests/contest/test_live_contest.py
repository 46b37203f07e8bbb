"""The service behind `judge serve`: submissions, accounts and restarts."""

import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from fractions import Fraction

import pytest
from club import ANN, BOB, JURY, TESTS, files, judged, refusal, serve, tried, write_contest

from judge.contest.visibility import may_be_told
from judge.errors import JudgeError, UsageError
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.model.contest import PUBLIC
from judge.model.results import Verdict
from judge.session.options import Options
from support import SETTINGS, SUM_PY, wait_until


def test_a_team_sees_the_samples_and_nothing_secret(w):
    write_contest(w, minutes_in=270, more="scoreboard_freeze_duration: 1:00:00")
    with serve(w) as live:
        updates = []
        live.subscribe(updates.append)
        echo = judged(live, ANN, "a, b = input().split()\nprint(3) if a == '1' else exit(a + b)")
        assert "20001337" in repr(list(live.view(JURY).result(echo).tests))
        result = live.view(ANN).result(echo)
        assert result.verdict is Verdict.RE and [test.name for test in result.tests] == ["sample/1"]
        assert "1337" not in repr(result) and "classified" not in repr(result)
        assert live.view(ANN).result(judged(live, ANN, "print(4)")).failure.evidence.answer == "3"
        assert "SyntaxError" in live.view(ANN).result(judged(live, ANN, "print(")).message
        secrets = [str(w.root / name) for name in ("club/accounts.yaml", "results.db", "results.db-wal")]
        peek = f"for path in {secrets}:\n  try: open(path, 'rb'); print('read')\n  except OSError: pass\n{SUM_PY}"
        assert live.view(ANN).submission(judged(live, ANN, peek)).judging.verdict is Verdict.AC
        assert live.view(ANN).own_row().solved == 1
        assert [row.solved for row in live.view(ANN).scoreboard().rows] == [0, 0]
        assert [update.topic for update in updates if may_be_told(BOB, update)] == ["scoreboard"] * 4
        for view in live.view(BOB), live.view(PUBLIC):
            assert {refusal(read, echo) for read in (view.submission, view.result, view.source)} == {"missing"}
            assert view.submissions() == view.submissions(team="ann") == view.api("judgements") == []
        assert refusal(live.jury, ANN) == "forbidden"


def test_trials_cost_nothing_and_bad_sources_are_refused(w):
    write_contest(w)
    with serve(w) as live:
        on_samples = tried(live, "print(4)").result
        assert [(test.name, test.verdict) for test in on_samples.tests] == [("sample/1", "WA")]
        own = tried(live, "print(input() * 2)\nexit('oops')", input=b"ab\r\n")
        assert (own.result.verdict, own.output, own.stderr) == ("RE", "abab\n", "oops\n")
        assert tried(live, "print(", input=b"").result.verdict is Verdict.CE
        code = SUM_PY.encode()
        for kind, sent in [
            *(("invalid", ((name, code),)) for name in ("../a.py", "/a.py", "-a.py", "a\n.py", "a.cpp", "a.pdf", "")),
            ("invalid", ()),
            ("invalid", (("a.py", b" \n"),)),
            ("invalid", (("a.py", code), ("a.py/b.py", code))),
            ("invalid", (("a.py", code), ("b.py", code))),
            ("too large", (("a.py", code * 9999),)),
            ("too large", tuple((f"{number}.py", code) for number in range(51))),
        ]:
            assert refusal(live.submit, ANN, "sum", sent) == kind, sent[:1]
        assert refusal(live.submit, PUBLIC, "sum", files(SUM_PY)) == "forbidden"
        assert refusal(live.try_out, ANN, "sum", files(SUM_PY), input=bytes(2 << 20)) == "too large"
        assert live.view(JURY).submissions() == []


def test_subtasks_add_up_with_the_late_penalty_in_the_report_too(w):
    groups = SETTINGS + "groups:\n  - {name: small, points: 30}\n  - {name: large, points: 70}\n"
    tests = {"small/1": ("1 2\n", "3\n"), "large/1": ("20 22\n", "42\n")}
    due = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    more = f"rules: ioi\ndue: {due}\nlate_penalty: 10\nextensions: {{bob: {datetime.now(UTC) + timedelta(hours=1)}}}"
    write_contest(w, more=more, settings=groups, tests=tests)
    with serve(w) as live:
        numbers = [judged(live, team, source) for team in (ANN, BOB) for source in ("print(3)", "print(42)")]
        assert [(row.team.id, row.score) for row in live.view(JURY).scoreboard().rows] == [("bob", 100), ("ann", 90)]
        shown = live.view(ANN).result(numbers[0])
        assert [group.score for group in shown.groups] == [Fraction(30), 0]
        assert {(test.name[:4], test.time_s, test.message, test.evidence) for test in shown.tests} == {
            ("test", 0, "", None)
        }
    assert [(each["score"], each["late"]) for each in w.json("report")["results"]] == [(90, True), (100, False)]


def test_what_the_jury_changed_outlasts_a_restart(w):
    write_contest(w, minutes_in=-30, more="roster: class.csv")
    w.write("club/class.csv", "Name,Login\nCy Young,cy\n")
    with serve(w) as live:
        jury, (cy,) = live.jury(JURY), live.logins.made()
        assert live.view(ANN).problems() == () and refusal(live.view(ANN).problem, "sum") == "missing"
        assert refusal(live.submit, ANN, "sum", files(SUM_PY)) == "forbidden"
        assert refusal(live.try_out, ANN, "sum", files(SUM_PY)) == refusal(live.ask, ANN, "?", "sum") == "missing"
        jury.reschedule(datetime.now(UTC) + timedelta(seconds=0.3), None)
        wait_until(lambda: live.view(PUBLIC).api("problems"))
        kept, ended, reset = (live.logins.start_session(each) for each in (ANN, ANN, BOB))
        live.logins.end_session(ended)
        bob, dee = jury.reset_password("bob"), jury.add_team("Dee", "dee")
        assert refusal(jury.reset_password, "ann", " " * 8) == "invalid"
        assert refusal(jury.add_team, "Another", "ANN") == "conflict"
        jury.answer("Yes", reply_to=live.ask(ANN, "May we?").id)
        feed = live.view(ANN).feed()
        with pytest.raises(UsageError, match="another `judge serve`"), serve(w):
            pass
    stored = (w.root / "results.db").read_bytes()
    assert not any(secret.encode() in stored for secret in ("ann-word", cy.password, bob.password, dee.password, kept))
    notices = []
    with serve(w, notices) as live:
        assert live.view(ANN).feed() == feed and live.logins.made() == [cy, bob, dee]
        assert [each.text for each in live.view(ANN).clarifications()] == ["May we?", "Yes"]
        assert [bool(live.logins.session(token)) for token in (kept, ended, reset, "made up")] == [True, *[False] * 3]
        for login in cy, bob, dee:
            assert live.logins.check(login.account.username.upper(), login.password) == login.account
        assert not any(live.logins.check(*pair) for pair in [("bob", "bob-word"), ("cy", ""), ("nobody", "")])
        assert sum("wins over the files" in notice for notice in notices) == 3
    w.write("club/contest.yaml", "id: another")
    with serve(w, notices) as live:
        assert "starts a new assignment" in notices[-1] and not live.view(ANN).clarifications()
        assert live.logins.check("bob", "bob-word") and not live.logins.check("dee", dee.password)


SUBMIT_AND_DIE = """
import os, signal
from judge.errors import Refused
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.session.options import Options

with live_contests(Serving(contests=("club",)), Options(jobs=1), lambda _: None) as (live,):
    ann, bob = live.logins.account("ann"), live.logins.account("bob")
    try:
        for _ in range(25):
            print(live.submit(ann, "sum", (("a.py", b"import time; time.sleep(60)"),)).id)
    except Refused as refusal:
        print(refusal.kind)
    print(live.submit(bob, "sum", (("a.py", b"print(3)"),)).id, flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""


def test_after_a_kill_each_submission_is_judged_once_and_in_a_fair_order(w):
    write_contest(w, settings="limits: {time_limit: 60}")
    done = subprocess.run([sys.executable, "-c", SUBMIT_AND_DIE], cwd=w.root, env=w.env, capture_output=True, text=True)
    assert done.returncode == -signal.SIGKILL, done.stderr
    assert done.stdout.splitlines() == [*map(str, range(1, 21)), "too many", "21"]
    w.problem(name="club/sum", tests=TESTS, settings=SETTINGS, files={"problem.yaml": "limits: {time_limit: 0.05}"})
    with serve(w) as live:
        wait_until(lambda: all(each.judging for each in live.view(JURY).submissions()))
        order = sorted(live.view(JURY).submissions(), key=lambda each: each.judging.id)
    assert [each.id for each in order] == [1, 21, *range(2, 21)]
    assert [len(each["judgings"]) for each in w.json("history")["submissions"]] == [1] * 21


def test_a_full_disk_refuses_new_work_and_loses_nothing(w):
    write_contest(w)
    with serve(w) as live:
        database = live._state.store.database
        database.rows("PRAGMA max_page_count = 1")  # SQLite then reports a full disk, rather than grow
        assert refusal(live.submit, ANN, "sum", files("#" * 50_000 + "\n" + SUM_PY)) == "disk full"
        assert "full" in live.jury(JURY).alerts()[0].message and not live.view(JURY).submissions()
        database.rows("PRAGMA max_page_count = 100000")
        assert judged(live, ANN, SUM_PY) == 1 and not live.jury(JURY).alerts()


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({"files": {"checker.py": "def check(:", "solution.py": SUM_PY}}, "SyntaxError"),
        ({"tests": {"1": ("1 2\n", "3\n"), "2": ("1 1\n", None)}}, "2.ans"),
    ],
)
def test_a_broken_problem_stops_the_start(w, problem, message):
    write_contest(w, **problem)
    with pytest.raises((JudgeError, UsageError), match=f"(?s)club/sum.*{message}"), serve(w):
        pass
    assert not (w.root / "results.db").exists()


def test_a_checker_that_fails_only_on_strange_output_gets_a_warning(w):
    checker = "def check(given, output, answer):\n    assert output.token() == '3'\n"
    write_contest(w, tests={"1": ("1 2\n", "hint\n")}, files={"checker.py": checker, "solution.py": SUM_PY})
    with serve(w, notices := []):
        assert "fails on some outputs" in notices[0]


def test_an_edited_roster_gives_nobody_another_students_account(w):
    def teams(*rows):
        roster = w.write("class.csv", "\n".join(["Имя,Почта", *rows]).encode("cp1251"))
        described = {"roster": roster, "roster_columns": "name=Имя,email=Почта", "encoding": "cp1251"}
        serving = Serving(contests=(w.root / "club",), db=w.root / "results.db", **described)
        with live_contests(serving, Options(jobs=1), lambda _: None) as (live,):
            return {account.name: account.username for account, _ in live.logins.made()}

    write_contest(w)
    first = teams("Иван,", "Пётр,", "Kim Lee,kim@a.example", "Kim Roe,kim@b.example", "Lu,lu@typo.example")
    assert first == {"Иван": "student", "Пётр": "student-2", "Kim Lee": "kim", "Kim Roe": "kim-2", "Lu": "lu"}
    second = teams("Анна,", "Пётр,", "Kim Rowe,kim@b.example", "Lu,lu@a.example")
    assert second == {"Анна": "student-3", "Пётр": "student-2", "Kim Rowe": "kim-2", "Lu": "lu"}


def test_an_answer_for_one_team_reaches_no_other(w):
    write_contest(w)
    with serve(w) as live:
        announcement = live.jury(JURY).answer("Lunch is at noon")
        live.jury(JURY).answer("Yours is at one", reply_to=announcement.id, to_teams=["ann"])
        assert [len(live.view(team).clarifications()) for team in (ANN, BOB)] == [2, 1]


def test_a_roster_gives_accounts_that_an_extension_can_name(w):
    due = datetime.now(UTC).replace(microsecond=0)
    settings = f"roster: class.csv\ndue: {due}\nextensions: {{%s: {due + timedelta(hours=1)}}}"
    write_contest(w, more=settings % "kim roe")
    w.write(
        "club/class.csv",
        "Name,Email\nKim Lee,kim@a.example\nKim Roe,kim@b.example\nZoë Ng,\nBob,bob@a.example\nJury,\n",
    )
    with serve(w) as live:
        made = {account.username: live.view(account).due() for account, _ in live.logins.made()}
        assert made == dict.fromkeys(["kim", "zoe.ng", "jury-2"], due) | {"kim-2": due + timedelta(hours=1)}
    write_contest(w, more=settings % "nobody")
    with pytest.raises(UsageError, match="'nobody' is not on the roster"), serve(w):
        pass


def test_a_team_keeps_its_work_when_it_is_renamed_or_renumbered(w):
    def owners(*teams):
        accounts = [{"username": username, "password": "a-word", "name": name} for username, name in teams]
        w.write("club/accounts.yaml", json.dumps(accounts))
        with serve(w, notices := []) as live:
            if not live.view(JURY).submissions():
                judged(live, live.logins.account("t1"), SUM_PY)
            return [
                each.username for each in live.logins.accounts() if each.team and live.view(each).submissions()
            ], notices

    write_contest(w)
    assert owners(("t1", "Otters"), ("t2", "Seals")) == (["t1"], [])
    assert owners(("t1", "Herons"), ("t2", "Otters"), ("t3", "Seals"))[0] == ["t2"]
    usernames, notices = owners(("t2", "Sea otters"))
    assert usernames == ["t2"] and "Otters (t2) is now Sea otters (t2), and keeps its 1 submission" in notices[0]
