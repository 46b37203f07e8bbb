"""A small live contest, with a real engine and a real database."""

import contextlib
import json
from datetime import UTC, datetime, timedelta

import pytest
from journals import account

from judge.errors import Refused
from judge.live.files import Serving
from judge.live.start import live_contests
from judge.model.contest import Account
from judge.model.events import Notice
from judge.session.options import Options
from support import wait_until

ANN, BOB, JURY = account("ann"), account("bob"), Account("jury", type="admin")
TESTS = {"sample/1": ("1 2\n", "3\n"), "secret/classified": ("2000 1337\n", "3337\n")}


def write_contest(w, minutes_in=30, more="", **problem):
    start = (datetime.now(UTC) - timedelta(minutes=minutes_in)).isoformat(timespec="seconds")
    w.problem(name="club/sum", **{"tests": TESTS} | problem)
    w.write("club/contest.yaml", f"start_time: {start}\nduration: 5:00:00\nlanguages: [python]\n{more}")
    accounts = [{"username": name, "password": f"{name}-word", "type": "team"} for name in ("ann", "bob")]
    w.write(
        "club/accounts.yaml", json.dumps([*accounts, {"username": "jury", "password": "jury-word", "type": "admin"}])
    )


@contextlib.contextmanager
def serve(w, notices=None):
    def listen(event):
        if isinstance(event, Notice) and notices is not None:
            notices.append(event.message)

    serving = Serving(contests=(w.root / "club",), db=w.root / "results.db")
    with live_contests(serving, Options(jobs=1), listen) as (live,):
        yield live


def files(source):
    return (("a.py", source.encode()),)


def judged(live, team, source):
    number = live.submit(team, "sum", files(source)).id
    wait_until(lambda: live.view(JURY).submission(number).judging)
    return number


def tried(live, source, **options):
    live.try_out(ANN, "A", files(source), **options)
    return wait_until(lambda: (trial := live.view(ANN).trial()).result and trial)


def refusal(action, *args, **options):
    with pytest.raises(Refused) as error:
        action(*args, **options)
    return error.value.kind
