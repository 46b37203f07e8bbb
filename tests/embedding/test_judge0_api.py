"""`judge api`, over loopback."""

import base64
import contextlib
import http.client
import json
import re
import subprocess
from urllib.parse import urlsplit

import jsonschema
import pytest
from server.hosting import zipped

from support import SUM_CHECKER, SUM_PY, Workspace, needs, wait_until

PYTHON, C = 71, 50


class Api:
    def __init__(self, w):
        self.process = w.start("api", "--port", 0, "-j", 1, "--json")
        announced = json.loads(self.process.stdout.readline() or pytest.fail(self.process.stderr.read()))
        self.address, self.token = urlsplit(announced["url"]).netloc, announced["token"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def call(self, path, body=None, token=None):
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=120)) as connection:
            data = body if body is None or isinstance(body, bytes) else json.dumps(body)
            headers = {"X-Auth-Token": self.token if token is None else token}
            connection.request("GET" if body is None else "POST", path, data, headers)
            reply = connection.getresponse()
            return reply.status, json.loads(reply.read() or "null")

    def run(self, source, language_id=PYTHON, query="", **more):
        body = {"source_code": source, "language_id": language_id, **more}
        status, record = self.call(f"/submissions?wait=true&fields=*{query}", body)
        assert status == 201, record
        return record


@pytest.fixture(scope="module")
def api(tmp_path_factory, shared_cache):
    with Api(Workspace(tmp_path_factory.mktemp("api"), shared_cache)) as running:
        yield running


def coded(text):
    return base64.encodebytes(text.encode()).decode()


@needs("gcc")
@pytest.mark.parametrize(
    ("source", "more", "status", "fields"),
    [
        (SUM_PY, {"stdin": "1 2", "expected_output": "3  \n\n"}, 3, {"stdout": "3\n", "stderr": None, "exit_code": 0}),
        (SUM_PY, {"stdin": "1 2", "expected_output": " 3"}, 4, {}),
        ("pass", {"expected_output": "", "language_id": "71", "unknown": 1, "stdin": None}, 3, {"stdout": None}),
        ("while True: pass", {"cpu_time_limit": "0.2"}, 5, {"cpu_time_limit": "0.2"}),
        ("import time; time.sleep(1.1)", {"wall_time_limit": 1}, 5, {}),
        ("int main( {", {"language_id": C}, 6, {"time": None, "stderr": None}),
        ("int main() { *(volatile int *)0 = 1; }", {"language_id": C}, 7, {"exit_signal": 11}),
        ("print('x' * 5000)", {"max_file_size": 1}, 8, {}),
        ("import os; os.system('echo 7')", {"max_processes_and_or_threads": 60}, 3, {"stdout": "7\n"}),
        ("(", {}, 11, {"compile_output": None}),
        ("raise SystemExit(3)", {}, 11, {"exit_code": 3}),
        ("x = b'x' * (60 << 20)", {"memory_limit": 30_000}, 12, {}),
        ("import sys; print(sys.argv[1:])", {"command_line_arguments": "a 'b c'"}, 3, {"stdout": "['a', 'b c']\n"}),
        ("import m", {"additional_files": zipped({"m.py": "print(7)", "main.py": "1 / 0"})}, 3, {"stdout": "7\n"}),
        ("raise SystemExit('bye')", {"redirect_stderr_to_stdout": True}, 11, {"stdout": "bye\n", "stderr": None}),
    ],
)
def test_statuses(api, source, more, status, fields):
    record = api.run(source, **more)
    assert (record["status"]["id"], record | fields) == (status, record)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", record["finished_at"])
    assert api.call(f"/submissions/{record['token']}?fields=*") == (200, record)


def test_output_that_is_no_text_needs_base64(api):
    answer = api.run("import os; os.write(1, b'\\xff')")
    assert "base64" in answer["error"] and api.call(f"/submissions/{answer['token']}")[0] == 400
    assert api.call(f"/submissions/{answer['token']}?base64_encoded=true&fields=stdout") == (200, {"stdout": "/w=="})


def test_a_batch_answers_each_item_in_its_place(api):
    items = [
        {"source_code": coded(SUM_PY * 3), "language_id": PYTHON, "stdin": coded("1 2\n" * 3)},
        {"language_id": 89},
        5,
    ]
    status, (first, second, third) = api.call("/submissions/batch?base64_encoded=true", {"submissions": items})
    assert (status, second.keys(), third.keys()) == (201, {"source_code", "language_id"}, {"base"})
    path = f"/submissions/batch?tokens=nothing,{first['token']}&fields=stdout,status_id"
    wait_until(lambda: api.call(path)[1] == {"submissions": [None, {"stdout": "3\n3\n3\n", "status_id": 3}]})


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        *(
            ("/submissions", {"source_code": "1", "language_id": PYTHON, name: value}, 422)
            for name, value in {
                "enable_network": True,
                "callback_url": "http://localhost/",
                "compiler_options": "-O3",
                "cpu_time_limit": 16,
                "number_of_runs": 2,
                "stdin": 5,
                "source_code": " ",
                "command_line_arguments": "'",
                "additional_files": zipped({"../x": ""}),
            }.items()
        ),
        ("/submissions?base64_encoded=true", {"source_code": "print(1)", "language_id": PYTHON}, 422),
        ("/submissions?fields=secret", {"source_code": "1", "language_id": PYTHON}, 400),
        ("/submissions", b"{", 400),
        ("/submissions", b"[" * 100_000, 400),
        ("/submissions/batch", {"submissions": []}, 400),
        ("/submissions/batch", {"submissions": [{}]}, 422),
        ("/submissions/nothing", None, 404),
        ("/judgings", {"source_code": "1", "language_id": PYTHON, "tests": [{"input": "1"}]}, 422),
        ("/judgings", {"source_code": "1", "language_id": PYTHON, "tests": [{"answer": "1"}], "checkr": "x"}, 422),
    ],
    ids=range(18),
)
def test_refusals(api, path, body, status):
    assert api.call(path, body)[0] == status


def test_every_route_is_described_and_needs_the_token(api):
    _, description = api.call("/openapi.json")
    for path, methods in description["paths"].items():
        for method in methods:
            body = {} if method == "post" else None
            assert api.call(path, body, token="")[0] == api.call(path, body, token="wrong")[0] == 401
            assert api.call(path, body)[0] in (200, 400, 404, 422)
    schema = {"$ref": "#/components/schemas/Submission", "components": description["components"]}
    jsonschema.validate({"source_code": "1", "language_id": PYTHON, "stdin": None, "cpu_time_limit": 1}, schema)
    assert len(api.call("/config_info")[1]) == 39
    assert PYTHON in [each["id"] for each in api.call("/languages")[1]]


def test_a_judging_has_many_tests_and_a_checker(api):
    body = {"language_id": PYTHON, "tests": [{"input": "1 2"}, {"input": "2 2"}], "checker": SUM_CHECKER}
    status, judging = api.call("/judgings?wait=true", body | {"source_code": "print(3)"})
    assert (status, [each["verdict"] for each in judging["result"]["tests"]]) == (201, ["AC", "WA"])
    assert api.call(f"/judgings/{judging['token']}") == (200, judging)
    assert api.call(f"/submissions/{judging['token']}")[0] == 404
    body = {"language_id": PYTHON, "tests": [{"input": [3], "answer": 0.33}], "function": "f"}
    body |= {"source_code": "f = lambda n: 1 / n", "checker": {"tolerance": 0.01}}
    assert api.call("/judgings?wait=true", body)[1]["result"]["verdict"] == "AC"
    body = {"language_id": PYTHON, "tests": "assert f(2) == 1", "source_code": "f = abs"}
    assert api.call("/judgings?wait=true", body)[1]["result"]["verdict"] == "WA"


def test_a_token_has_its_result_after_a_kill(w):
    with Api(w) as api:
        body = {"source_code": "import time; time.sleep(0.5); print(1)", "language_id": PYTHON}
        tokens = [each["token"] for each in api.call("/submissions/batch", {"submissions": [body] * 2})[1]]
        api.process.kill()
    with Api(w) as again:
        assert again.token == api.token and (w.root / "api.db").stat().st_mode & 0o077 == 0
        for token in tokens:
            wait_until(lambda token=token: again.call(f"/submissions/{token}")[1]["stdout"] == "1\n")
        assert "PermissionError" in again.run(f"open('{w.root}/api.db')")["stderr"]
        second = w.start("api", "--port", 0, stderr=subprocess.PIPE)
        assert "another `judge api`" in second.communicate()[1]


def test_it_refuses_a_weak_token_and_a_file_that_is_not_its_own(w):
    w.json("grade", w.problem(), w.write("ann.py", SUM_PY))
    before = (w.root / "results.db").read_bytes()
    assert "not a file of `judge api`" in w.refused("api", "--port", 0, "--db", "results.db")
    assert (w.root / "results.db").read_bytes() == before
    w.env["JUDGE_API_TOKEN"] = "short"
    assert "JUDGE_API_TOKEN" in w.refused("api", "--port", 0)
