"""A contest for the load benchmark, its server, and an HTTP client light enough to share two cores with it."""

import asyncio
import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.common import JUDGE, sum_problem

PROBLEMS = [f"p{number}" for number in range(12)]
PASSWORD = "only-for-this-benchmark"
_TESTS = 10


def write_contest(root: Path, teams: int) -> None:
    for problem in PROBLEMS:
        (sum_problem(root / "load" / problem, _TESTS) / "problem.yaml").write_text("limits: {time_limit: 0.5}\n")
    start = (datetime.now(UTC) - timedelta(hours=2)).isoformat(timespec="seconds")
    (root / "load/contest.yaml").write_text(f"start_time: {start}\nduration: 5:00:00\nlanguages: [python]\n")
    accounts = [
        {"username": f"t{number}", "type": "team", "team_id": f"t{number}", "name": f"Team {number}"}
        for number in range(teams)
    ]
    accounts.append({"username": "jury", "type": "admin"})
    listed = [each | {"id": each["username"], "password": PASSWORD} for each in accounts]
    (root / "load/accounts.yaml").write_text(json.dumps(listed))


class Server(NamedTuple):
    pid: int
    port: int
    start_seconds: float

    def cpu_seconds(self) -> float:
        """Of the event loop's thread, which serves every request."""
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def peak_mib(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


@contextmanager
def serving(root: Path) -> Iterator[Server]:
    """It ends with kill -9, so that the next start shows whether anything was lost."""
    command = [JUDGE, "serve", "load", "--port", "0", "--json"]
    started, printed = time.perf_counter(), ""
    env = os.environ | {"JUDGE_CACHE": str(root / "cache")}
    with subprocess.Popen(command, cwd=root, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            while not printed.rstrip().endswith("}") or printed.count("{") > printed.count("}"):
                printed += process.stdout.readline() or sys.exit("the server did not start")
            yield Server(process.pid, urlsplit(json.loads(printed)["url"]).port, time.perf_counter() - started)
        finally:
            process.kill()


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes

    @property
    def text(self) -> str:
        return (gzip.decompress(self.body) if "content-encoding" in self.headers else self.body).decode()


class Connection:
    """One kept-alive connection, opened again if the server has closed it."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._ends: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def send(self, path: str, headers: Mapping[str, str], body: bytes | None = None) -> asyncio.StreamReader:
        if not self._ends or self._ends[0].at_eof():
            self.close()
            self._ends = await asyncio.open_connection("127.0.0.1", self._port)
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1", "Host: 127.0.0.1", "Accept-Encoding: gzip"]
        lines += [f"{name}: {value}" for name, value in {**headers, "Content-Length": len(body or b"")}.items()]
        self._ends[1].write("\r\n".join([*lines, "", ""]).encode() + (body or b""))
        return self._ends[0]

    async def fetch(self, path: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        reader = await self.send(path, headers, body)
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        received = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
        return Reply(int(first.split()[1]), received, await reader.readexactly(int(received.get("content-length", 0))))

    def close(self) -> None:
        if self._ends:
            self._ends[1].close()
        self._ends = None
