"""An assignment that is served, graded and marked by hand, all in one database."""

from datetime import UTC, datetime, timedelta

from hosting import API, Server, write_contest

from support import SUM_PY, wait_until


def scores(board):
    return {row["team_id"]: row["score"]["score"] for row in board["rows"]}


def test_the_site_shows_the_marks_that_the_reports_do(w):
    now = datetime.now(UTC).replace(microsecond=0)
    due, extension = ((now + timedelta(minutes=minutes)).isoformat() for minutes in (-10, 60))
    write_contest(w, more=f"scoreboard: public\ndue: {due}\nlate_penalty: 30\nextensions: {{t2: {extension}}}\n")
    w.json("grade", "club", w.write("before/t3.py", SUM_PY), status=0)
    with Server(w) as server:
        late, excused, marked, jury = map(server.user, ("t1", "t2", "t3", "jury"))

        def wait_for(**wanted):
            wait_until(lambda: scores(jury.get(f"{API}/scoreboard").json) == wanted)
            assert scores(server.user().get(f"{API}/scoreboard").json) == wanted
            assert scores(w.json("standings", "club")) == wanted
            assert {each["author_id"]: each["score"] for each in w.json("report", "club")["results"]} == wanted

        for team in late, excused:
            team.post("/problems/tusks/submit", source=SUM_PY, language="python")
        wait_for(t1=70, t2=100, t3=100)
        note = "1 day late: 30% off 100 points"
        assert note in late.get("/problems/tusks").text and note in w.judge("history", "--author", "t1").stdout
        w.json("mark", "t3", "tusks", 20, "--why", "shared <code>", status=0)
        wait_for(t1=70, t2=100, t3=20)
        assert ["shared &lt;code&gt;" in each.get("/problems/tusks").text for each in (marked, late)] == [True, False]
        w.json("mark", "t3", "tusks", "--undo", status=0)
        w.json("grade", "club", w.write("email/t1.py", SUM_PY), status=0)
        wait_for(t1=100, t2=100, t3=100)


def test_under_ioi_rules_the_page_explains_a_score_that_no_one_submission_earned(w):
    def write_groups(small, large):
        groups = f"groups: [{{name: small, points: {small}}}, {{name: large, points: {large}}}]"
        w.problem({"small/1": ("1 2\n", "3\n"), "large/1": ("20 22\n", "42\n")}, groups, name="club/parts")

    write_contest(w, more="rules: ioi\n")
    write_groups(30, 70)
    with Server(w) as server:
        team, jury = server.user("t1"), server.user("jury")

        def shows(words):
            wait_until(lambda: words in " ".join(team.get("/problems/parts").text.split()))

        for source in "print(3)", "print(42)":
            team.post("/problems/parts/submit", source=source, language="python")
        shows("Your score: 100 of 100")
        shows("from several submissions: small 30, large 70.")
        assert jury.post("/jury/submissions/1/verdict", verdict="PA", score="35", reason="close").status == 303
        shows("Your score: 100 of 100")
        write_groups(20, 80)
        jury.post("/jury/rejudge", problem="parts")
        wait_until(lambda: "1 of 1 submission judged" in jury.get("/jury/rejudge").text)
        assert scores(server.user().get(f"{API}/scoreboard").json)["t1"] == 100


def test_a_preview_lists_the_judge_errors_that_it_cleared(w):
    write_contest(w)
    checker = w.write("club/tusks/checker.py", "def check(given, output, answer):\n    assert output.int() != 4\n")
    with Server(w) as server:
        jury = server.user("jury")
        jury.verdict(server.user("t1").submit("print(4)"))
        checker.unlink()
        jury.post("/jury/rejudge", problem="tusks")
        wait_until(lambda: "wrong answer" in jury.get("/jury/rejudge").text.partition("Judge errors, judged again")[2])
