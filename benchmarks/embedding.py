"""New Python sources on new problems, through `judge.Judge` and through `judge api`, against bare processes."""

import contextlib
import http.client
import itertools
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import judge
from benchmarks.common import JUDGE, PYTHON, environment
from benchmarks.rounds import race
from benchmarks.table import Goal, Line, Setup, as_fast, as_long

_SOLUTIONS = 40

Tests = list[tuple[str, str]]
Check = Callable[[str, Tests], bool]


def _timed(check: Check, tests: int, serial: Iterator[int]) -> float:
    started = time.perf_counter()
    for number in itertools.islice(serial, _SOLUTIONS):
        source = f"print(sum(map(int, input().split())))  # {number}\n"
        assert check(source, [(f"{number} {each}\n", f"{number + each}\n") for each in range(tests)])
    return time.perf_counter() - started


def _by_loop(root: Path, source: str, tests: Tests) -> bool:
    (root / "main.py").write_text(source)
    run = partial(subprocess.run, [PYTHON, "main.py"], cwd=root, env=environment(root), capture_output=True, text=True)
    return all(run(input=given).stdout == answer for given, answer in tests)


def _by_judge(running: judge.Judge, source: str, tests: Tests) -> bool:
    return running.submit(judge.make_problem(tests), source, "python").result().verdict == "AC"


def _by_http(connection: http.client.HTTPConnection, token: str, source: str, tests: Tests) -> bool:
    body = {"language_id": 71, "source_code": source, "tests": [{"input": a, "answer": b} for a, b in tests]}
    connection.request("POST", "/judgings?wait=true", json.dumps(body), {"X-Auth-Token": token})
    return bool(json.load(connection.getresponse())["result"]["verdict"] == "AC")


@contextlib.contextmanager
def _api(root: Path) -> Iterator[Check]:
    command = [JUDGE, "api", "--port", "0", "-j", "1", "--json"]
    with subprocess.Popen(
        command, cwd=root, env=environment(root), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stdout
            announced = json.loads(server.stdout.readline())
            with contextlib.closing(http.client.HTTPConnection(urlsplit(announced["url"]).netloc)) as connection:
                yield partial(_by_http, connection, announced["token"])
        finally:
            server.terminate()


def compared(setup: Setup) -> list[Line]:
    root, serial = setup.root, itertools.count()
    with judge.Judge(judge.Options(jobs=1, cache=root / "cache")) as running, _api(root) as by_http:
        checks: dict[str, Check] = {
            "a bare loop": partial(_by_loop, root),
            "`Judge`": partial(_by_judge, running),
            "HTTP": by_http,
        }
        one, ten = (
            race({name: partial(_timed, check, tests, serial) for name, check in checks.items()}, setup.rounds)
            for tests in (1, 10)
        )
    return [
        as_long(
            f"{_SOLUTIONS} new sources on new problems, one test each", one, "`Judge`", "a bare loop", Goal(1, 0.5)
        ),
        as_fast("the same with ten tests each", ten, "`Judge`", "a bare loop", Goal(4, 8)),
        as_long("those through `judge api`", ten, "HTTP", "`Judge`", Goal(1.3)),
    ]
