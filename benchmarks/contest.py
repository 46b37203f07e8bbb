"""A contest under load, on loopback: python -m benchmarks.contest [TEAMS] [--made N] [--seconds S]

Each team holds an event stream, fetches the scoreboard every 5 s, and refreshes its page every 30 s and when told
to, as a browser does. Two teams a second open a problem, submit a new source, and load the whole scoreboard page.
At the end the jury makes an announcement, which every team's page must fetch.
"""

import argparse
import asyncio
import base64
import itertools
import json
import os
import random
import re
import resource
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.common import judge
from benchmarks.contest_client import PASSWORD, PROBLEMS, Connection, Reply, Server, serving, write_contest

_SUM = "print(sum(map(int, input().split())))\n"
_BUSY = "import time\nwhile time.process_time() < {}: pass\n"
# With the verdict that each must get. The last two use 60% and all of the time limit.
_SOURCES = [(_SUM, "AC")] * 8 + [("print(0)\n", "WA")] * 7 + [("1 // 0\n", "RTE"), ("print(\n", "CE")]
_SOURCES += [(_BUSY.format(0.3) + "print(0)\n", "WA"), (_BUSY.format(9), "TLE")]
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}
_PATIENCE_S = 30
_ANNOUNCEMENT = "Lunch is served"


class Tally:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: Counter[str] = Counter()
        self.expected: dict[str, str] = {}  # by the id of each submission that was acknowledged
        self.is_announced = False


class User:
    def __init__(self, name: str, port: int, tally: Tally) -> None:
        self.name, self.page = name, "/jury" if name == "jury" else "/problems"
        self._port, self._tally = port, tally
        self._connection, self._turn = Connection(port), asyncio.Lock()
        self._cookie: dict[str, str] = {}
        self.has_announcement = False
        self.basic = {"Authorization": "Basic " + base64.b64encode(f"{name}:{PASSWORD}".encode()).decode()}

    async def fetch(self, kind: str, path: str, headers: Mapping[str, str] = {}, body: bytes | None = None) -> Reply:
        started = time.perf_counter()
        async with self._turn:
            try:
                async with asyncio.timeout(_PATIENCE_S):
                    reply = await self._connection.fetch(path, {**self._cookie, **headers}, body)
            except (OSError, EOFError) as error:
                self._connection.close()
                self._tally.errors[f"{kind}: {type(error).__name__}"] += 1
                return Reply(0, {}, b"")
        self._tally.seconds[kind].append(time.perf_counter() - started)
        if reply.status >= 400:
            self._tally.errors[f"{kind}: {reply.status}"] += 1
        return reply

    async def log_in(self) -> None:
        form = urlencode({"username": self.name, "password": PASSWORD}).encode()
        self._cookie = {
            "Cookie": (await self.fetch("login", "/login", _FORM, form)).headers["set-cookie"].split(";")[0]
        }

    async def submit(self, problem: str, source: str, verdict: str) -> None:
        """As DOMjudge's submit script does, since that reply names the submission."""
        parts = {'name="problem"': problem, 'name="code[]"; filename="a.py"': source}
        body = "".join(f"--part\r\nContent-Disposition: form-data; {key}\r\n\r\n{parts[key]}\r\n" for key in parts)
        headers = self.basic | {"Content-Type": "multipart/form-data; boundary=part"}
        reply = await self.fetch("submit", "/api/contests/load/submissions", headers, f"{body}--part--\r\n".encode())
        if reply.status == 201:
            self._tally.expected[json.loads(reply.text)["id"]] = verdict

    async def watch_board(self, delay: float) -> None:
        version, due = "", time.monotonic() + delay
        for turn in itertools.count(int(delay * 100)):
            await asyncio.sleep(due - time.monotonic())
            due += 5
            reply = await self.fetch("board", "/scoreboard/table", {"If-None-Match": version})
            version = reply.headers.get("etag", "")
            if turn % 6 == 0:
                await self.fetch("refresh", self.page, {"X-Refresh": "1"})

    async def follow_events(self, delay: float) -> None:
        await asyncio.sleep(delay)
        stream = Connection(self._port)
        try:
            reader = await stream.send("/events", self._cookie)
            if b" 200 " in await reader.readuntil(b"\r\n\r\n"):
                while data := await reader.read(1 << 16):
                    if b"data:" in data:
                        reply = await self.fetch("refresh", self.page, {"X-Refresh": "1"})
                        self.has_announcement = self._tally.is_announced and _ANNOUNCEMENT in reply.text
            self._tally.errors["stream ended"] += 1
        finally:
            stream.close()

    async def attempt(self, problem: str, source: str, verdict: str) -> None:
        self.page = f"/problems/{problem}"
        await self.fetch("problem page", self.page)
        await self.submit(problem, source, verdict)
        await self.fetch("scoreboard page", "/scoreboard")


async def _wrong_verdicts(server: Server, tally: Tally) -> list[str]:
    """Waits until the verdicts stop coming."""
    jury, found, last_news = User("jury", server.port, tally), dict[str, str](), time.monotonic()
    while tally.expected.keys() - found.keys() and time.monotonic() < last_news + _PATIENCE_S:
        reply = await jury.fetch("api", "/api/contests/load/judgements", jury.basic)
        known, found = len(found), {each["submission_id"]: each["judgement_type_id"] for each in json.loads(reply.text)}
        last_news = time.monotonic() if len(found) > known else last_news
        await asyncio.sleep(0.5)
    wrong = {number: verdict for number, verdict in tally.expected.items() if found.get(number) != verdict}
    return [f"{number}: {found.get(number, 'lost')}, not {verdict}" for number, verdict in wrong.items()]


async def _fill(server: Server, teams: int, made: int, tally: Tally) -> None:
    """These repeat a few sources, so that stored runs answer most of them."""
    rng, users = random.Random(0), [User(f"t{number}", server.port, tally) for number in range(teams)]
    for number in range(made):
        await users[number % teams].submit(rng.choice(PROBLEMS), *rng.choice(_SOURCES[:-2]))
        if (number + 1) % min(10 * teams, 500) == 0 or number + 1 == made:  # a team may have only 20 waiting
            await _wrong_verdicts(server, tally)


async def _load(server: Server, teams: int, seconds: int, tally: Tally) -> None:
    rng, users = (
        random.Random(1),
        [User(name, server.port, tally) for name in ("jury", *map("t{}".format, range(teams)))],
    )
    for user in users:
        await user.log_in()
    tally.seconds.clear()
    cpu_before, started = server.cpu_seconds(), time.monotonic()
    watchers = [
        asyncio.create_task(job(rng.random() * 5)) for user in users for job in (user.watch_board, user.follow_events)
    ]
    async with asyncio.TaskGroup() as attempts:
        for number in range(2 * seconds):
            source, verdict = rng.choice(_SOURCES)
            attempts.create_task(rng.choice(users[1:]).attempt(rng.choice(PROBLEMS), f"{source}# {number}\n", verdict))
            await asyncio.sleep(started + (number + 1) / 2 - time.monotonic())
    cpu, elapsed = server.cpu_seconds() - cpu_before, time.monotonic() - started
    everything = [each for times in tally.seconds.values() for each in times]
    print(f"{'':18}{'count':>7}{'median':>9}{'95%':>9}{'worst':>9}  ms")
    for kind, times in {**tally.seconds, "all": everything}.items():
        figures = (sorted(times)[int(share * (len(times) - 1))] * 1000 for share in (0.5, 0.95, 1))
        print(f"{kind:18}{len(times):7}", *(f"{each:8.1f}" for each in figures))
    print(f"event loop: {cpu / elapsed:.0%} of a core, {cpu / len(everything) * 1000:.2f} ms a request")
    print(f"server's peak memory: {server.peak_mib():.0f} MiB; the machine's load average: {os.getloadavg()[0]:.1f}")
    await _announce(users, tally)
    for watcher in watchers:
        watcher.cancel()


async def _announce(users: list[User], tally: Tally) -> None:
    jury, *teams = users
    tally.is_announced, started = True, time.monotonic()
    await jury.fetch(
        "api", "/api/contests/load/clarifications", jury.basic, json.dumps({"text": _ANNOUNCEMENT}).encode()
    )
    async with asyncio.timeout(_PATIENCE_S):
        while not all(team.has_announcement for team in teams):
            await asyncio.sleep(0.05)
    print(f"an announcement is on the last team's page after {time.monotonic() - started:.1f} s")


async def _idle(server: Server, root: Path, tally: Tally, rounds: int = 9) -> None:
    """Each source is new to both, so neither reuses a build or a run."""
    user, stream = User("t0", server.port, tally), Connection(server.port)
    feed = await stream.send("/api/contests/load/event-feed", user.basic)
    served, run = [], []
    for number in range(rounds + 1):  # the first one warms both up, and reads past the feed's history
        started, seen = time.perf_counter(), b""
        await user.submit(PROBLEMS[0], f"{_SUM}# idle {number}\n", "AC")
        async with asyncio.timeout(_PATIENCE_S):
            while not re.search(f'"submission_id":"{next(reversed(tally.expected))}"'.encode(), seen):
                seen = seen[-100:] + await feed.read(1 << 16)
        served.append(time.perf_counter() - started)
        (root / "a.py").write_text(f"{_SUM}# run {number}\n")
        run.append(judge(root, "run", f"load/{PROBLEMS[0]}", "a.py").seconds)
    stream.close()
    medians = (statistics.median(times[1:]) * 1000 for times in (served, run))
    print("idle, from submit to verdict: {:.0f} ms; judge run: {:.0f} ms".format(*medians))


async def _measure(root: Path, teams: int, made: int, seconds: int) -> bool:
    tally = Tally()
    write_contest(root, teams)
    with serving(root) as server:
        await _fill(server, teams, made, tally)
    with serving(root) as server:
        print(f"{teams} teams, {len(PROBLEMS)} problems, {made} submissions: ready in {server.start_seconds:.1f} s")
        await _idle(server, root, tally)
        await _load(server, teams, seconds, tally)
    with serving(root) as server:
        wrong = await _wrong_verdicts(server, tally)
    print(f"errors: {dict(tally.errors) or 'none'}")
    print(f"of {len(tally.expected)} submissions, lost or with another verdict after kill -9: {wrong or 'none'}")
    return not (wrong or tally.errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teams", type=int, nargs="?", default=300)
    parser.add_argument("--made", type=int, default=4000, help="submissions before the load starts")
    parser.add_argument("--seconds", type=int, default=60)
    arguments = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as root:
        raise SystemExit(not asyncio.run(_measure(Path(root), arguments.teams, arguments.made, arguments.seconds)))


if __name__ == "__main__":
    main()
