import re
import signal
import socket
import ssl
import subprocess

from hosting import API, Server, password, write_contest

from support import SUM_PY, needs


def test_a_roster_gives_slips_a_login_survives_a_kill_and_a_stop_is_clean(w):
    write_contest(w)
    (w.root / "club/accounts.yaml").unlink()
    w.write("class.csv", "name,id\nStudent <1>,1001\nStudent 2,1002\n")
    with Server(w, "--roster", "class.csv") as server:
        assert f"{server.url}/jury/slips" in server.printed and server.url.startswith("http://127.0.0.1:")
        slips = server.user("jury", re.search(r"jury +(\S+)", server.printed)[1]).get("/jury/slips").text
        assert re.findall("<h2>(.*)</h2>", slips) == ["Student &lt;1&gt;", "Student 2"]
        _, username, secret = re.findall("<code.*>(.*)</code>", slips)[:3]
        student = server.user(username, secret)
        assert student.post("/problems/tusks/submit", source=SUM_PY, language="python").status == 303
        assert secret in server.printed
    with Server(w) as student.server, student.open("GET", "/events") as events:  # it remembers the roster
        assert secret not in student.server.printed and re.search(r"jury +\S+-", student.server.printed)
        assert events.readline() == b"data: changed\n"
        assert student.verdict(student.get(f"{API}/submissions").json[0]["id"]) == "AC"
        assert student.post("/questions", text="Does this form still work?").status == 303
        student.server.process.send_signal(signal.SIGINT)
        events.read()  # raises if the stream is cut off rather than ended
        assert student.server.process.wait(60) == 0
        assert student.server.warnings.startswith("Stopped.")


@needs("openssl")
def test_https_and_a_reverse_proxy(w):
    write_contest(w)
    request = (
        "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert"
    )
    subprocess.run(["openssl", *request.split()], cwd=w.root, check=True, capture_output=True)
    flags = "--https-cert", "cert", "--https-key", "key", "--proxy", "localhost"
    with Server(w, *flags, tls=ssl.create_default_context(cafile=w.root / "cert")) as server:

        def log_in(address, secret):
            return server.user().post("/login", {"X-Forwarded-For": address}, username="t1", password=secret)

        assert 429 in (log_in("192.0.2.1", "guess").status for _ in range(25))
        assert "Secure" in log_in("192.0.2.2", password("t1")).headers["Set-Cookie"]


def test_mistakes_are_refused_before_anything_is_made(w):
    write_contest(w)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Address already in use; choose another" in w.refused("serve", "club", "--port", taken.getsockname()[1])
    assert "port 70000" in w.refused("serve", "club", "--port", 70000)
    assert "absent.pem: No such file" in w.refused("serve", "club", "--https-cert", "absent.pem")
    assert "goes with --https-cert" in w.refused("serve", "club", "--https-key", "key.pem")
    assert not list(w.root.glob("**/*.db"))


def test_a_backup_of_a_served_database_is_whole_and_private(w):
    write_contest(w)
    with Server(w) as server:
        team = server.user("t1")
        assert team.verdict(team.submit(SUM_PY)) == "AC"
        w.json("backup", "copies/a.db", status=0)
        w.write("copies/b.db", server.user("jury").get("/jury/backup").data)
        assert not any(path.stat().st_mode & 0o077 for path in [*w.root.glob("results.db*"), w.root / "copies/a.db"])
    for copy in "copies/a.db", "copies/b.db":
        assert w.json("history", "--db", copy) == w.json("history")
        assert w.json("standings", "club", "--db", copy)["rows"][0]["score"]["num_solved"] == 1
    assert "replaces nothing" in w.refused("backup", "copies/a.db") + w.refused("backup", "results.db")
    assert "no such database" in w.refused("backup", "copies/c.db", "--db", "absent.db")
    assert sorted(path.name for path in (w.root / "copies").iterdir()) == ["a.db", "b.db"]


def test_a_link_to_the_database_starts_no_second_server(w):
    write_contest(w)
    with Server(w):
        (w.root / "soft.db").symlink_to("results.db"), (w.root / "hard.db").hardlink_to(w.root / "results.db")
        for link in "soft.db", "hard.db":
            assert "another `judge serve`" in w.refused("serve", "club", "--port", 0, "--db", link)


def test_a_mended_pdf_reaches_the_teams(w):
    write_contest(w)
    (w.root / "club/tusks/statement.md").unlink()
    w.write("club/tusks/statement.pdf", "%PDF-1.4 first")
    with Server(w) as server:
        w.write("club/tusks/statement.pdf", "%PDF-1.4 mended")
        assert server.user("jury").post("/jury/rejudge", problem="tusks").status == 303
        assert server.user("t1").get("/problems/tusks/statement.pdf").text == "%PDF-1.4 mended"


def test_an_interactors_file_is_no_sample(w):
    write_contest(w)
    w.write("club/guess/problem.yaml", "name: Guess\nvalidation: custom interactive\n")
    w.write("club/guess/output_validators/guess.py", "raise SystemExit(42)\n")
    for name in "sample/1.in", "sample/1.ans", "secret/1.in", "secret/1.ans":
        w.write(f"club/guess/data/{name}", "hidden-number\n")
    w.write("club/guess/data/sample/2.interaction", ">is it 5\n<higher\n")
    with Server(w) as server:
        page = server.user("t1").get("/problems/guess").text
    assert "is it 5" in page and "hidden-number" not in page
