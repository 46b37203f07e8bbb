"""What an official contest needs of a live one, with a real engine and a real database."""

from datetime import timedelta

import pytest
from club import ANN, BOB, JURY, files, judged, refusal, serve, write_contest

from judge.authoring.attachments import attachments_of
from judge.errors import UsageError
from judge.live.files import Serving, read_contests
from judge.live.intake import Unconfirmed
from judge.model.contest import PUBLIC
from judge.model.results import Verdict
from judge.session.options import Options, load_problem
from support import SUM_PY, wait_until


def outcomes(live):
    wait_until(lambda: all(each.submission.judging for each in live.jury(JURY).solutions()))
    solutions = live.jury(JURY).solutions()
    return [(each.submission.name, each.expected, each.fault.partition(" on ")[0]) for each in solutions]


def test_the_jury_tries_its_solutions_before_the_start_and_nobody_else_learns_of_them(w):
    examples = {"submissions/accepted/good.py": SUM_PY, "submissions/wrong_answer/lucky.py": f"{SUM_PY}\n# lucky"}
    examples["submissions/accepted/other.c"] = "int main() {}"
    write_contest(w, minutes_in=-30, files=examples)
    with serve(w) as live:
        live.jury(JURY).judge_solutions()
        sent = live.submit(JURY, "sum", files("print(3)"), expected=Verdict.WA)
        assert outcomes(live) == [
            ("accepted/good.py", "AC", ""),
            ("wrong_answer/lucky.py", "WA", "expected WA, got AC"),
            ("a.py", "WA", ""),
        ]
        assert live.jury(JURY).solutions_left_out() == {1: ["accepted/other.c"]}
        assert [each["judgement_type_id"] for each in live.view(JURY).api("judgements")] == ["WA"]
        assert "submissions" not in {each["type"] for each in live.view(JURY).feed().events}
    write_contest(w, files=examples, tests={"sample/1": ("1 2\n", "3\n"), "secret/classified": ("2 1\n", "3\n")})
    with serve(w) as live:
        assert outcomes(live)[2] == ("a.py", "WA", "expected WA, got AC")
        for view in map(live.view, (ANN, PUBLIC)):
            assert view.api("submissions") == view.submissions() == []
            assert refusal(view.source, sent.id) == "missing"
    assert w.json("history")["submissions"] == []


def test_an_added_team_follows_its_group_and_cannot_displace_the_main_ranking(w):
    write_contest(w)
    w.write("club/groups.yaml", "- {id: official, sortorder: 1}\n- {id: system, hidden: true}")
    w.write("club/teams.yaml", "- {id: ann, group_ids: [official]}\n- {id: bob, group_ids: [official]}")
    with serve(w) as live:
        assert refusal(live.jury(JURY).add_team, "Late", "late") == "invalid"
        live.jury(JURY).add_team("Tester", "tester", "system")
        assert [row.team.id for row in live.view(PUBLIC).scoreboard().rows] == ["ann", "bob"]


def test_moving_the_end_shows_no_frozen_verdict_of_a_team_with_extra_time(w):
    write_contest(w, minutes_in=245, more="scoreboard_freeze_duration: 1:00:00\nextra_time: {ann: '0:30:00'}\n")
    with serve(w) as live:
        judged(live, ANN, SUM_PY)
        start = live.view(JURY).settings().start
        assert refusal(live.jury(JURY).reschedule, start, start + timedelta(minutes=239), confirmed=True) == "conflict"


def test_after_the_end_windows_open_again_only_if_confirmed_and_keep_their_messages(w):
    write_contest(w, minutes_in=310, more="window: '1:00:00'\n")
    w.problem(name="club/other")
    with serve(w) as live:
        jury, start = live.jury(JURY), live.view(JURY).settings().start
        jury.answer("a hint", problem="other")
        with pytest.raises(Unconfirmed, match="read the problems"):
            jury.reschedule(start, start + timedelta(hours=9))
        jury.reschedule(start, start + timedelta(hours=9), confirmed=True)
    w.write("club/contest.yaml", (w.root / "club/contest.yaml").read_text() + "problems: [sum]\n")
    with serve(w) as live:
        assert [len(live.view(viewer).api("clarifications")) for viewer in (JURY, ANN, PUBLIC)] == [1, 0, 0]


def test_extra_time_and_then_practice_on_final_results(w):
    write_contest(w, minutes_in=310, more="extra_time: {ann: '0:30:00'}\nmax_submissions: 1\n")
    with serve(w) as live:
        jury = live.jury(JURY)
        assert refusal(live.submit, BOB, "sum", files(SUM_PY)) == "forbidden"
        judged(live, ANN, SUM_PY)
        assert refusal(live.submit, ANN, "sum", files("print(2)")) == "forbidden"
        assert refusal(jury.finalize) == refusal(jury.ceremony) == "conflict"
        with pytest.raises(Unconfirmed, match="1 submission"):
            jury.set_extra_time("ann", timedelta(minutes=5))
        sent = live.view(ANN).submissions()[0]
        jury.set_extra_time("ann", sent.time - live.view(JURY).settings().end + timedelta(milliseconds=1))
        jury.finalize()
    with (w.root / "club/contest.yaml").open("a") as file:
        file.write("practice_after_end: true\nsubmission_interval: 600\n")
    with serve(w) as live:
        ended = live.view(JURY).feed()
        number = judged(live, BOB, SUM_PY)
        assert refusal(live.submit, BOB, "sum", files("print(2)")) == "too many"
        assert live.view(BOB).api_object("submissions", str(number))["team_id"] == "bob"
        assert [len(live.view(each).api("judgements")) for each in (JURY, BOB, ANN, PUBLIC)] == [2, 2, 1, 1]
        assert live.view(JURY).feed() == ended and ended.ended
    assert [(each["author"], each["score"]) for each in w.json("report")["results"]] == [("ann", 100), ("bob", None)]


def test_a_window_opens_the_problems_for_its_team_and_outlasts_a_restart(w):
    write_contest(w, more="window: 1:00:00\n")
    with serve(w) as live:
        assert refusal(live.submit, ANN, "sum", files(SUM_PY)) == "forbidden"
        assert refusal(live.try_out, ANN, "sum", files(SUM_PY)) == "missing"
        live.start_window(ANN)
        began = live.view(ANN).times().start
        with pytest.raises(Unconfirmed, match="could begin anew"):
            live.jury(JURY).reschedule(began + timedelta(seconds=1), None)
        judged(live, ANN, SUM_PY)
    with serve(w) as live:
        live.start_window(ANN)
        assert (live.view(ANN).times().start, live.view(ANN).own_row().cells[0].minute) == (began, 0)
        for view in map(live.view, (BOB, PUBLIC)):
            assert view.problems() == view.scoreboard().problems == () and view.api("awards") == []
            assert "ann" not in [row.team.id for row in view.scoreboard().rows]


def test_teams_get_attachments_and_provided_files_but_no_secret_grader(w):
    def names(folder):
        return [name for name, _ in attachments_of(load_problem(str(folder), Options()))]

    given = {"attachments/tool.py": "", "attachments/data/1.in": "1", "include/python/grader.py": "import sum"}
    native = w.problem(files=given | {"solution.py": SUM_PY, "include/python/copy.py": SUM_PY})
    assert names(native) == ["python/grader.py", "data/1.in", "tool.py"]
    kattis = w.tree("kattis", given | {"problem.yaml": "name: K", "data/secret/1.in": "1", "data/secret/1.ans": "1"})
    assert names(kattis) == ["data/1.in", "tool.py"]
    (kattis / "attachments/accounts").symlink_to(w.write("accounts.yaml", "secret"))
    with pytest.raises(UsageError, match="leads outside the problem"):
        names(kattis)


def test_contests_that_are_served_together_have_their_own_ids_and_one_database(w):
    def ids(*names):
        serving = Serving(contests=tuple(w.root / "course" / name for name in names))
        return [each.file.settings.id for each in read_contests(serving, Options(), pytest.fail)]

    w.tree("course", {"hw1.yaml": "{}", "contest.yaml": "{}", "same.yaml": "id: hw1", "own.yaml": "db: own.db"})
    assert (ids("hw1.yaml"), ids("hw1.yaml", "contest.yaml")) == (["course"], ["hw1", "course"])
    for other, words in ("hw1.yaml", "named twice"), ("same.yaml", "both have the id"), ("own.yaml", "one database"):
        with pytest.raises(UsageError, match=words):
            ids("hw1.yaml", other)
