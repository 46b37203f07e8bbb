import json
import re

import pytest
from hosting import API, SECRET_NUMBER, Server, basic, password, write_contest

from judge.server.routes import routes
from support import SUM_PY

ROUTES = routes(has_several_contests=False)
USERS = (None, "runner", "press", "t1", "jury")
# Written apart from the server's own table, so that a slip in either one shows. The first match counts.
WHO_MAY = {
    r"\w+ /jury.*|PATCH .*": {"jury"},
    r"\w+ /balloons": {"runner", "jury"},
    r"POST /(questions|start)": {"t1"},
    r"POST .*/(try|submit|submissions|clarifications)|GET (/team)?/submission.*|GET .*/files": {"t1", "jury"},
    r"GET (/problems.*|/questions|/api/.*/attachments/.*)": {"press", "t1", "jury"},
    r"POST /logout|GET /events": {"runner", "press", "t1", "jury"},
    r"POST /login|GET /(|site.css|site.js|ceremony.js|login|scoreboard|scoreboard/table|api.*)": set(USERS),
}
ENDPOINTS = "state access account accounts problems teams submissions judgements clarifications awards scoreboard"


def path_of(route, submission="1", endpoint="teams"):
    return route.path.replace("{name:path}", "tool.py").format(
        contest="club", problem="tusks", id=submission, endpoint=endpoint
    )


def everything_readable(client, submission="1"):
    """By path, the body of every page and of every collection of the API."""
    paths = {
        path_of(route, submission, each) for route in ROUTES for each in ENDPOINTS.split() if route.method == "GET"
    }
    return {
        path: client.get(path + ("?stream=false" if path.endswith("event-feed") else "")).data
        for path in sorted(paths - {"/events", "/site.css", "/site.js", "/ceremony.js"})
    }


@pytest.mark.parametrize("name", USERS)
def test_every_route_admits_exactly_its_roles(server, name):
    submission = server.user("t1").submit(SUM_PY)
    client = server.user(name)
    for route in sorted(ROUTES, key=lambda route: route.path == "/logout"):
        title = f"{route.method} {route.path}"
        allowed = name in next(users for pattern, users in WHO_MAY.items() if re.fullmatch(pattern, title))
        body = None if route.method == "GET" else f"csrf={client.csrf}&username=nobody"
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        with client.open(route.method, path_of(route, submission), body, headers) as reply:
            text = reply.read().decode() if reply.status >= 400 else ""
        refused = reply.headers.get("Location", "").startswith("/login?next=") or (
            reply.status in (401, 403) and re.search("may not do that|needs a login|no longer logged in", text)
        )
        assert (not refused) == allowed, f"{title}: {reply.status}"
        assert reply.status < 500, title
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"], title
        assert reply.headers["Cache-Control"] == "no-store" or route.path.endswith((".css", ".js")), title


def test_no_form_works_without_its_own_token_or_from_another_site(server):
    clients = server.user("t1"), server.user("jury")
    another_login = server.user("t1").csrf
    for route in (route for route in ROUTES if route.method != "GET"):
        for client in clients:
            for headers in {"Origin": "http://other.invalid"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}:
                reply = client.call(route.method, path_of(route), f"csrf={client.csrf}", headers)
                assert (reply.status, "another site" in reply.text) == (403, True), route.path
            if route.path != "/login" and not route.path.startswith("/api"):
                assert {client.post(path_of(route), csrf=token).status for token in ("", "é", another_login)} == {403}
    assert clients[0].post("/questions", {"Origin": server.url}, text="Is it allowed?").status == 303


def test_a_cookie_is_not_an_api_login_nor_the_reverse(server):
    visitor, cookie = server.user(), {"Cookie": server.user("jury").headers["Cookie"]}
    assert visitor.get(f"{API}/submissions/1/files", cookie).status == 401
    assert visitor.get("/jury", basic("jury", password("jury"))).status == 303
    for wrong in basic("jury", "guess"), {"Authorization": "Basic !é"}, {"Authorization": "Bearer x"}:
        reply = visitor.get(API, wrong)
        assert (reply.status, reply.json["code"], reply.headers["WWW-Authenticate"][:5]) == (401, 401, "Basic")


def test_logging_in_leads_only_to_this_site_and_logging_out_ends_the_session(server):
    places = {"/questions": "/questions", "//other.invalid": "/", "/\\other.invalid": "/", "http://other.invalid": "/"}
    for wanted, place in places.items():
        reply = server.user().post("/login", username="t2", password=password("t2"), next=wanted)
        assert reply.headers["Location"] == place
    assert "HttpOnly" in reply.headers["Set-Cookie"] and "SameSite=lax" in reply.headers["Set-Cookie"]
    team = server.user("t2")
    team.post("/logout")
    assert team.get("/problems").headers["Location"] == "/login?next=/problems"


def test_a_team_reads_neither_a_secret_test_nor_another_teams_work(server):
    author = server.user("t1")
    submission = author.submit("import sys  # my-own-idea\nprint(line := input(), file=sys.stderr)\nprint(3)")
    assert author.verdict(submission) == "WA"
    author.post("/questions", text="my-own-question")
    assert SECRET_NUMBER in server.user("jury").get(f"/submissions/{submission}").text
    own = everything_readable(author, submission)
    assert b"my-own-idea" in own[f"/submissions/{submission}"] and b"my-own-question" in own["/questions"]
    for path, body in own.items():
        assert not re.search(rf"\b{SECRET_NUMBER}\b|secret-word".encode(), body), path
    for name in None, "press", "t2":
        for path, body in everything_readable(server.user(name), submission).items():
            body = body if path != "/problems/tusks/attachments.zip" else body.removeprefix(b"PK")
            assert not re.search(rf"my-own|\b{SECRET_NUMBER}\b|secret-word|^PK".encode(), body), (name, path)


@pytest.mark.parametrize(
    ("settings", "readers"),
    [("due: 2099-01-01T00:00:00Z", {"t1"}), ("rules: best\nscoreboard: teams", {"t1", "t2", "press"})],
)
def test_a_scoreboard_that_is_not_public_shows_nobody_to_outsiders(w, settings, readers):
    write_contest(w, more="rules: best")
    with Server(w) as server:  # what was public once is private in the feed's past too
        author = server.user("t1")
        submission = author.submit(SUM_PY)
        assert author.verdict(submission) == "AC"
        token = json.loads(server.user().get(f"{API}/event-feed?stream=false").text.splitlines()[-1])["token"]
    write_contest(w, more=settings)
    with Server(w) as server:
        for name in None, "press", "t1", "t2":
            client = server.user(name)
            pages = everything_readable(client, submission) | {
                "feed": client.get(f"{API}/event-feed?stream=false").data
            }
            telling = {path for path, body in pages.items() if re.search(rb'Team 1|"t1"|"submission_id":', body)}
            assert (telling >= {"/scoreboard", f"{API}/scoreboard", "feed"}) if name in readers else not telling, name
        assert server.user().get(f"{API}/event-feed?since_token={token}").status == 400
        assert ("Team 1" in server.user("jury").get("/scoreboard").text) == ("t2" in readers)


def test_nothing_of_a_problem_shows_before_the_start(w):
    write_contest(w, minutes_in=-30)
    with Server(w) as server:
        jury, team = server.user("jury"), server.user("t1")
        jury.post("/jury/answer", text="Mind the walrus.", problem="tusks")
        for client in server.user(), server.user("press"), server.user("runner"), team:
            for path, body in everything_readable(client).items():
                assert not re.search(rb"Tusks|walrus|tool\.py", body.replace(path.encode(), b"")) and (
                    b"tusks" not in body or "tusks" in path
                ), path
        for action in "submit", "try":
            statuses = {
                team.post(f"/problems/{name}/{action}", source=SUM_PY, language="python").status
                for name in ("tusks", "other")
            }
            assert statuses in ({403}, {404})
        assert "walrus" in jury.get("/problems/tusks").text
        assert jury.post("/jury/start").status == 303
        assert "walrus" in team.get("/problems/tusks").text


def test_a_frozen_verdict_changes_no_byte_that_others_can_read(w):
    def seen_by_others():
        pages = [everything_readable(client, submission) for client in others]
        now = rb'data-now="[^"]+"|^\{"time":"[^"]+","contest_time":"[^"]+"'
        return [{path: re.sub(now, b"", body) for path, body in each.items()} for each in pages]

    write_contest(w, minutes_in=270)
    with Server(w) as server:
        jury, author, others = (
            server.user("jury"),
            server.user("t1"),
            [server.user(each) for each in (None, "runner", "press", "t2")],
        )
        submission = author.submit(SUM_PY)
        assert author.verdict(submission) == "AC"
        assert "cell first" in jury.get("/jury/scoreboard").text
        assert "✓ Solved" in author.get("/problems").text
        assert "cell pending" in jury.get("/scoreboard").text
        while_accepted = seen_by_others()
        for verdict in "WA", "CE":
            assert jury.post(f"/jury/submissions/{submission}/verdict", verdict=verdict, reason="a test").status == 303
            assert author.verdict(submission) == verdict
            assert seen_by_others() == while_accepted
