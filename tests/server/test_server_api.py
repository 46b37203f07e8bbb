import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

from hosting import API, Server, write_contest, zipped

from support import SUM_PY


def next_event(feed, kind):
    return next(event for line in feed if line.strip() and (event := json.loads(line))["type"] == kind)


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat(timespec="seconds")


def test_a_submission_comes_back_at_its_location_with_its_files(server):
    team, files = server.user("t1"), {"main.py": "import helper\n", "helper.py": SUM_PY}
    body = {"problem_id": "tusks", "language_id": "python", "files": [{"data": zipped(files)}]}
    assert team.send_json("/submissions", team_id="t2", **body).status == 403
    assert team.send_json("/submissions", time=from_now(minutes=-20), **body).status == 400
    reply = team.send_json("/submissions", team_id="t1", **body)
    assert team.get(reply.headers["Location"].removeprefix(server.url)).json == reply.json
    with zipfile.ZipFile(io.BytesIO(team.get("/api/" + reply.json["files"][0]["href"]).data)) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == files
    assert team.verdict(reply.json["id"]) == "AC"


def test_the_requests_of_domjudges_submit_script(server):
    team = server.user("t2")
    assert [(each["id"], each["shortname"]) for each in team.get("/api/contests").json] == [("club", "club")]
    parts = {'name="problem"': "tusks", 'name="language"': "python", 'name="code[]"; filename="a.py"': SUM_PY}
    body = "".join(f"--b\r\nContent-Disposition: form-data; {name}\r\n\r\n{value}\r\n" for name, value in parts.items())
    reply = team.call(
        "POST", f"{API}/submissions", f"{body}--b--\r\n", {"Content-Type": "multipart/form-data; boundary=b"}
    )
    assert team.verdict(reply.json["id"]) == "AC"
    assert team.get(f"/team/submission/{reply.json['id']}").headers["Location"] == f"/submissions/{reply.json['id']}"


def test_the_feed_replays_then_follows_and_resumes_from_a_token(server):
    team, jury = server.user("t3"), server.user("jury")
    with team.open("GET", f"{API}/event-feed") as feed:
        assert feed.headers["Content-Type"] == "application/x-ndjson"
        assert next_event(feed, "contest")["data"]["name"] == "Club night"
        question = team.send_json("/clarifications", text="Signed?", problem_id="tusks").json
        asked = next_event(feed, "clarifications")
    assert asked["data"] == question
    answer = jury.send_json("/clarifications", text="Yes.", reply_to_id=question["id"], to_team_id="t3").json
    with team.open("GET", f"{API}/event-feed?since_token={asked['token']}") as feed:
        assert next_event(feed, "clarifications")["data"] == answer
    assert server.user("t1").get(f"{API}/clarifications").json == []


def test_the_jury_moves_the_start_and_thaws_and_the_feed_then_ends(w):
    write_contest(w, minutes_in=-30)
    with Server(w) as server, server.user().open("GET", f"{API}/event-feed") as feed:
        jury, later = server.user("jury"), from_now(hours=1)

        def change(**body):
            return jury.send_json("", "PATCH", **{"id": "club"} | body)

        assert [change(id="other", start_time=later).status, change(start_time=from_now(seconds=5)).status] == [
            409,
            403,
        ]
        moved = change(start_time=later).json
        assert (datetime.fromisoformat(moved["start_time"]).isoformat(), moved["duration"][:7]) == (later, "5:00:00")
        assert change(scoreboard_thaw_time=from_now(hours=-1)).status == 403
        assert jury.post("/jury/times", start=from_now(hours=-6), end=from_now(hours=-1)).status == 303
        assert change(scoreboard_thaw_time=from_now(minutes=-1)).status == 200
        assert jury.post("/jury/finalize").status == 303
        assert json.loads(feed.read().splitlines()[-1])["data"]["end_of_updates"]


def test_a_key_that_would_not_be_honoured_is_refused(server):
    jury, team = server.user("jury"), server.user("t2")
    for keys in {"to": "t1"}, {"to_team_ids": []}, {"time": from_now(hours=1)}:
        assert jury.send_json("/clarifications", text="for one", **keys).status == 400
    for keys in {"to_team_ids": ["t1", "t9"]}, {"to_group_ids": ["guests"]}:
        assert jury.send_json("/clarifications", text="for one", **keys).status == 404
    for keys in {"to_team_ids": ["t1"]}, {"reply_to_id": "1"}:
        assert team.send_json("/clarifications", text="for one", **keys).status == 400
    assert "for one" not in [each["text"] for each in jury.get(f"{API}/clarifications").json]
    body = {"problem_id": "tusks", "language_id": "python", "files": [{"data": zipped({"a.py": SUM_PY})}]}
    assert team.send_json("/submissions", account_id="t1", **body).status == 400
    assert jury.send_json("", "PATCH", id="club", start_time=from_now(hours=1), duration="1:00:00").status == 400
    for path in "scoreboard?sortorder=1", "teams?group_id=1", "state?team_id=t1", "event-feed?types=teams":
        assert team.get(f"{API}/{path}").status == 400


def test_a_team_gets_attachments_and_the_statement_in_its_language(server):
    team = server.user("t1")
    (attachment,) = team.get(f"{API}/problems/tusks").json["attachments"]
    for path in "/api/" + attachment["href"], "/problems/tusks/attachments/tool.py":
        reply = team.get(path)
        assert (reply.text, reply.headers["Content-Type"]) == ("# the walrus's tool\n", "application/octet-stream")
    assert team.get("/problems/tusks/attachments/../problem.yaml").status == 404
    assert "valrossen" not in team.get("/problems/tusks").text
    chosen = team.get("/problems/tusks?language=sv")
    team.headers["Cookie"] += "; " + chosen.headers["Set-Cookie"].split(";")[0]
    assert "valrossen" in chosen.text and "valrossen" in team.get("/problems/tusks").text
    assert "valrossen" not in team.get("/problems/tusks?language=default").text


def test_a_runner_ticks_off_a_balloon(server):
    team, runner = server.user("t3"), server.user("runner")
    assert team.verdict(team.submit(SUM_PY)) == "AC"

    def is_waiting():
        return "Team 3" in runner.get("/balloons").text.partition('id="delivered"')[0]

    assert is_waiting()
    assert runner.post("/balloons", team="t3", problem="tusks").status == 303 and not is_waiting()
    assert runner.post("/balloons", team="t3", problem="tusks", undo="yes").status == 303 and is_waiting()
