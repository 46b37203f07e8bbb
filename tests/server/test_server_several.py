"""Several contests at one address."""

import json
import re

import pytest
from hosting import Server, basic, password, write_contest

from support import SUM_PY, Workspace, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory, shared_cache):
    """The finals have t1 and the jury as the club has them, t2 with another password, no t3, and one more juror."""
    w = Workspace(tmp_path_factory.mktemp("several"), shared_cache)
    write_contest(w)
    accounts = [each for each in json.loads((w.root / "club/accounts.yaml").read_text()) if each["id"] != "t3"]
    accounts[1]["password"] = "only-for-the-finals"
    accounts.append({"id": "guest", "username": "guest", "password": password("guest"), "type": "judge"})
    w.write("round2/finals.yaml", "problems: [../club/tusks]\nlanguages: [python]\nrules: best")
    w.write("round2/accounts.json", json.dumps(accounts))
    with Server(w, contests=("club", "round2/finals.yaml")) as running:
        yield running


def opens(client):
    return [name for name in ("club", "finals") if client.get(f"/contests/{name}/problems").status == 200]


def test_one_login_holds_wherever_the_username_and_the_password_are_the_same(server):
    for name, own in ("t1", ["club", "finals"]), ("t2", ["club"]), ("t3", ["club"]):
        client = server.user(name)
        assert opens(client) == [each["id"] for each in client.get("/api/contests").json] == own
        assert re.findall(r'href="/contests/(\w+)/"', client.get("/").text) == own
    assert client.get("/api/contests/finals/problems").status == 401
    assert server.user().post("/contests/finals/login", username="t3", password=password("t3")).status == 403
    assert opens(server.user("t2", "only-for-the-finals")) == ["finals"]
    client = server.user("t1")
    assert client.post("/contests/finals/logout").status == 303 and opens(client) == []


def test_work_stays_in_its_contest_and_so_does_every_link(server):
    team, jury = server.user("t1"), server.user("jury")
    sent = team.post("/contests/finals/problems/tusks/submit", source=SUM_PY, language="python")
    assert sent.headers["Location"] == "/contests/finals/problems/tusks"
    assert [len(team.get(f"/api/contests/{name}/submissions").json) for name in ("club", "finals")] == [0, 1]
    assert team.get("/team/submission/1").headers["Location"] == "/contests/finals/submissions/1"
    assert team.get("/contests/club/submissions/1").status == team.get("/contests/other/problems").status == 404
    common = "problems problems/tusks submissions submissions/1 questions scoreboard"
    for client, paths in (
        (team, common),
        (jury, f"{common} balloons jury jury/teams jury/rejudge jury/solutions jury/slips"),
    ):
        for path in paths.split():
            page = client.get(f"/contests/finals/{path}")
            places = re.findall(r'(?:href|action|src|data-source)="(/[^"]*)', page.text)
            assert page.status == 200 and all(re.match(r"/contests/finals/|/site\.|/$", each) for each in places), path


def test_the_jury_of_one_contest_cannot_download_the_work_of_another(server):
    for name, status in ("guest", 403), ("jury", 200):
        client = server.user(name)
        assert client.get("/contests/finals/jury/backup").status == status
        assert ("Download a backup" in client.get("/contests/finals/jury").text) == (status == 200)


def test_a_team_that_is_added_to_both_keeps_one_slip(server):
    jury = server.user("jury")
    pages = (jury.post(f"/contests/{name}/jury/teams", name="Late", username="late") for name in ("club", "finals"))
    (secret,) = {re.search(r'class="password">([^<]+)', page.text)[1] for page in pages}
    assert opens(server.user("late", secret)) == ["club", "finals"]


def test_teams_that_share_only_a_name_share_no_login(server):
    jury, secrets = server.user("jury"), {}
    for contest, username in ("club", "null1"), ("finals", "null2"):
        page = jury.post(f"/contests/{contest}/jury/teams", name="Null Pointers", username=username)
        secrets[username] = re.search(r'class="password">([^<]+)', page.text)[1]
    assert [opens(server.user(*login)) for login in secrets.items()] == [["club"], ["finals"]]


def test_a_reset_holds_in_each_contest_that_shared_the_password(server):
    jury, earlier = server.user("jury"), server.user("press")
    for name in "press", "t2":
        assert jury.post("/contests/club/jury/password", username=name, password="a-new-password").status == 200
    assert opens(earlier) == [] and opens(server.user("press", "a-new-password")) == ["club", "finals"]
    assert server.user().get("/api/contests/finals", basic("press", password("press"))).status == 401
    assert opens(server.user("t2", "a-new-password")) == ["club"]
    jury.post("/contests/club/jury/password", username="t2", password=password("t2"))


def test_grading_one_of_them_meanwhile_leaves_its_id(server):
    server.w.write("paper/Zoe.py", SUM_PY)
    server.w.json("grade", "round2/finals.yaml", "paper")
    jury = server.user("jury")
    wait_until(lambda: "Zoe" in jury.get("/api/contests/finals/teams").text)
    assert [each["id"] for each in jury.get("/api/contests").json] == ["club", "finals"]
