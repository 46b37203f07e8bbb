"""Starts the real `judge serve` on loopback, and visits it without a browser."""

import base64
import http.client
import io
import json
import re
import zipfile
from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from support import PATIENCE_S, wait_until

API = "/api/contests/club"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
STATEMENT = "Add $a$ and $b^2$, says the walrus.\n"
SECRET_NUMBER = "7654321"
FILES = {
    "statement.md": STATEMENT,
    "statement.sv.md": "Addera, säger valrossen.\n",
    "attachments/tool.py": "# the walrus's tool\n",
}
TESTS = {"sample/1": ("1 2\n", "3\n"), "secret/1": (f"{SECRET_NUMBER} 0\n", f"{SECRET_NUMBER}\n")}


def password(name):
    return f"{name}-secret-word"


def write_contest(w, minutes_in=30, more=""):
    """Five hours, the last of them frozen, with one problem and the teams t1, t2 and t3."""
    start = (datetime.now(UTC) - timedelta(minutes=minutes_in)).isoformat(timespec="seconds")
    w.problem(TESTS, "name: Tusks\nlimits: {time_limit: 5}\n", FILES, "club/tusks")
    settings = f"name: Club night\nstart_time: {start}\nduration: 5:00:00\nscoreboard_freeze_duration: 1:00:00\n"
    w.write("club/contest.yaml", f"{settings}languages: [python, c]\n{more}")
    accounts = [{"username": f"t{n}", "type": "team", "team_id": f"t{n}", "name": f"Team {n}"} for n in (1, 2, 3)]
    accounts += [{"username": "jury", "type": "admin"}, {"username": "press", "type": "analyst"}]
    accounts.append({"username": "runner", "type": "balloon"})
    listed = [each | {"id": each["username"], "password": password(each["username"])} for each in accounts]
    w.write("club/accounts.yaml", json.dumps(listed))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return base64.b64encode(data.getvalue()).decode()


class Server:
    def __init__(self, w, *flags, contests=("club",), tls=None, **popen):
        self.w, self.tls = w, tls
        self._stdout, self._stderr = w.root / "stdout", w.root / "stderr"
        with self._stdout.open("w") as stdout, self._stderr.open("w") as stderr:
            self.process = w.start(
                "serve", *contests, "--port", 0, "-j", 1, *flags, stdout=stdout, stderr=stderr, **popen
            )

    def __enter__(self):
        try:
            wait_until(lambda: "Ctrl-C" in self.printed or self.process.poll() is not None, PATIENCE_S)
            assert self.process.poll() is None, self.warnings
        except BaseException:
            self.process.kill()
            raise
        self.url = re.search(r"(http\S+)/\n", self.printed)[1]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        assert "Traceback" not in self.warnings, self.warnings

    @property
    def printed(self):
        return self._stdout.read_text()

    @property
    def warnings(self):
        return self._stderr.read_text()

    def connect(self):
        address = urlsplit(self.url).netloc
        if self.tls:
            return http.client.HTTPSConnection(address, timeout=60, context=self.tls)
        return http.client.HTTPConnection(address, timeout=60)

    def user(self, name=None, secret=None):
        client = Client(self)
        if name:
            client.log_in(name, secret or password(name))
        return client


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    data: bytes

    @property
    def text(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


def basic(name, secret):
    return {"Authorization": "Basic " + base64.b64encode(f"{name}:{secret}".encode()).decode()}


class Client:
    """It sends both its cookie and its password, since pages take only the one, and the API only the other."""

    def __init__(self, server):
        self.server, self.headers, self.csrf = server, {}, ""

    def log_in(self, name, secret):
        reply = self.post("/login", username=name, password=secret)
        assert reply.status == 303, reply.text
        self.headers = {"Cookie": reply.headers["Set-Cookie"].split(";")[0], **basic(name, secret)}
        self.csrf = re.search(r'name="csrf" value="(\w+)"', self.get("/scoreboard").text)[1]

    def open(self, method, path, body=None, headers=None):
        connection = self.server.connect()
        connection.request(method, path, body, {"Connection": "close", **self.headers, **(headers or {})})
        return connection.getresponse()

    def call(self, *args, **options):
        with self.open(*args, **options) as response:
            return Reply(response.status, response.headers, response.read())

    def get(self, path, headers=None):
        return self.call("GET", path, headers=headers)

    def post(self, path, headers=None, **fields):
        return self.call("POST", path, urlencode({"csrf": self.csrf, **fields}), FORM | (headers or {}))

    def send_json(self, path, method="POST", **body):
        return self.call(method, API + path, json.dumps(body), {"Content-Type": "application/json"})

    def submit(self, source):
        files = [{"data": zipped({"a.py": source})}]
        reply = self.send_json("/submissions", problem_id="tusks", language_id="python", files=files)
        assert reply.status == 201, reply.text
        return reply.json["id"]

    def verdict(self, submission):
        (judgement,) = wait_until(lambda: self.get(f"{API}/judgements?submission_id={submission}").json)
        return judgement["judgement_type_id"]
