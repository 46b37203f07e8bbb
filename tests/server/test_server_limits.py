import contextlib
import os
import resource
import socket
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from hosting import API, FORM, Server, basic, password, write_contest, zipped

from judge.server import limits
from support import SUM_PY, wait_until


@pytest.mark.parametrize(
    ("path", "limit"),
    [
        ("/login", "64 KiB"),
        ("/questions", "64 KiB"),
        ("/problems/tusks/submit", "2 MiB"),
        (f"{API}/submissions", "2 MiB"),
    ],
)
def test_a_large_body_is_refused_before_any_of_it_is_sent(server, path, limit):
    reply = server.user("t1").call("POST", path, None, FORM | {"Content-Length": str(1 << 40)})
    assert (reply.status, f"larger than {limit}" in reply.text) == (413, True)


def test_a_body_of_no_stated_length_is_refused_before_its_end(server):
    with server.user().open("POST", "/login", b"20000\r\n" + b"x" * 0x20000, {"Transfer-Encoding": "chunked"}) as reply:
        assert reply.status == 413


def test_endless_headers_are_refused(server):
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=60) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * limits.HEADER_BYTES)
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(
    ("data", "status", "message"),
    [
        (zipped({"a.py": b" " * (4 << 20)}), 413, "unpacks to more than"),
        (zipped({f"{number}.py": "" for number in range(200)}), 413, "files, the limit"),
        (zipped({"a.py": "print(3)"}, zipfile.ZIP_BZIP2), 400, "Deflate"),
        (zipped({"../a.py": "print(3)"}), 400, "../a.py"),
        (zipped({}), 400, ""),
        ("bm8gemlw", 400, "cannot be unpacked"),
        ("!", 400, "base64"),
    ],
    ids=["large", "many files", "bzip2", "outside", "empty", "no zip", "no base64"],
)
def test_a_bad_zip_is_refused_with_the_reason(server, data, status, message):
    team = server.user("t1")
    reply = team.send_json("/submissions", problem_id="tusks", language_id="python", files=[{"data": data}])
    assert (reply.status, reply.json["code"]) == (status, status)
    assert message in reply.json["message"]
    assert team.get(f"{API}/submissions").json == []


def test_nonsense_gets_a_message_and_never_a_server_error(server):
    team, jury = server.user("t1"), server.user("jury")
    multipart = {"Content-Type": "multipart/form-data; boundary=b"}
    replies = [
        *(
            team.call("POST", f"{API}/submissions", body)
            for body in (b"", b"[]", b'{"x":' + b"[" * 50000, b'{"problem_id":"\xff"}')
        ),
        *(team.call("POST", "/questions", body, multipart) for body in (b"no parts", b"--b\r\n\r\n\r\n--b--")),
        *(
            team.get(path)
            for path in ("/submissions/" + "9" * 5000, "/submissions/%C2%B2", "/submissions?before=x", "/%00")
        ),
        *(team.get(API + path) for path in ("/nothing", "/teams/nobody", "s/teams", "/event-feed?since_token=x")),
        team.get("/jury", {"Host": "[x/api/?"}),
        team.post("/problems/tusks/submit", source="print(3)"),
        team.post("/problems/tusks/submit", source=" ", language="python"),
        team.post("/questions", text="?", problem="nothing"),
        team.send_json("/clarifications", text="\ud800"),
        jury.post("/jury/answer", text="Yes.", reply_to="x"),
        jury.post("/jury/submissions/1/verdict", verdict="AC", score="1e999999999", reason="r"),
        *(jury.post("/jury/times", start=start, end="0001-01-01") for start in ("", "soon", "9999-12-31T23:59")),
    ]
    assert [(number, reply.status) for number, reply in enumerate(replies) if not 400 <= reply.status < 500] == []


def test_guesses_are_throttled_however_they_are_sent_and_harm_no_other_account(server):
    visitor = server.user()

    def guess(number):
        forged = {"X-Forwarded-For": f"192.0.2.{number}"}
        if number % 2:
            return visitor.get(API, forged | basic("t3", number)).status
        return visitor.post("/login", forged, username="t3", password=number).status

    with ThreadPoolExecutor(8) as pool:
        # The count starts again each minute, which may fall within the test.
        statuses = list(pool.map(guess, range(3 * limits.FAILED_LOGINS_FOR_ONE_NAME)))
    assert (
        limits.FAILED_LOGINS_FOR_ONE_NAME
        <= len(statuses) - statuses.count(429)
        <= 2 * limits.FAILED_LOGINS_FOR_ONE_NAME
    )
    wait_until(lambda: guess(0) == visitor.get(API, basic("t3", password("t3"))).status == 429)
    assert server.user("t2").get("/problems").status == 200


@pytest.mark.parametrize(("name", "path"), [("t1", "/events"), (None, f"{API}/event-feed")])
def test_a_client_has_only_so_many_streams_and_gets_each_back(server, name, path):
    def status(client):
        with client.open("GET", path) as reply:
            return reply.status

    client = server.user(name)
    with contextlib.ExitStack() as stack:
        streams = [stack.enter_context(client.open("GET", path)) for _ in range(limits.STREAMS_FOR_ONE_CLIENT)]
        assert {stream.status for stream in streams} == {200}
        assert (status(client), status(server.user("t2"))) == (429, 200)
        streams[0].close()
        wait_until(lambda: status(client) == 200)


def test_silent_connections_cannot_take_the_descriptors_that_judging_needs(w):
    write_contest(w)
    most_files = 512

    def lower_limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with Server(w, preexec_fn=lower_limit) as server, contextlib.ExitStack() as stack:
        team, address = server.user("t1"), ("127.0.0.1", urlsplit(server.url).port)
        submission = team.submit(f"import time; time.sleep(0.5)\n{SUM_PY}")
        connections = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(most_files + 20)]
        assert connections[-1].recv(1) == b""
        assert len(os.listdir(f"/proc/{server.process.pid}/fd")) < most_files * 0.75
        stack.close()
        wait_until(lambda: len(os.listdir(f"/proc/{server.process.pid}/fd")) < most_files / 4)
        assert team.verdict(submission) == "AC"
