"""How reporting, starting and rejudging grow with a contest's submissions: python -m benchmarks.scale [COUNT]

Each size has a team for every ten submissions. They repeat a few sources, so that stored runs answer nearly all, and
what is timed is the record. A preview is asked for ten times a second while it runs, as by the jury's pages.
"""

import statistics
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path

from benchmarks.common import judge, sum_problem
from judge.live.files import Serving
from judge.live.service import LiveContest
from judge.live.start import live_contests
from judge.model.contest import JURY
from judge.session.options import Options

_SOURCES = [b"print(sum(map(int, input().split())))", b"print(7)", b"print(8)"]
_ROUNDS = 3


def _serve(root: Path) -> AbstractContextManager[list[LiveContest]]:
    return live_contests(
        Serving(contests=(root / "club",), db=root / "results.db"), Options(cache=root / "cache"), lambda _: None
    )


def _fill(root: Path, count: int) -> None:
    sum_problem(root / "club/sum", tests=2)
    (root / "club/contest.yaml").write_text("rules: best\nlanguages: [python]\n")
    teams = count // 10
    (root / "club/accounts.yaml").write_text("".join(f"- {{username: t{n}, password: word}}\n" for n in range(teams)))
    with _serve(root) as (live,):
        for number in range(count):
            account = live.logins.account(f"t{number % teams}")
            assert account
            live.submit(account, "sum", (("a.py", _SOURCES[number % 7 % 3]),))
        while live.jury(JURY).queue():
            time.sleep(0.1)


def _preview_seconds(live: LiveContest) -> float:
    jury, started = live.jury(JURY), time.perf_counter()
    jury.rejudge("sum")
    while any(each.done < each.total for each in jury.rejudges()):
        time.sleep(0.1)
    return time.perf_counter() - started


def measure(count: int) -> dict[str, float]:
    """The median of each, in seconds."""
    with tempfile.TemporaryDirectory() as name:
        _fill(root := Path(name), count)
        times: dict[str, list[float]] = {}
        for turn in range(_ROUNDS):
            found = {"report": judge(root, "report", "--csv", "marks.csv").seconds}
            started = time.perf_counter()
            with _serve(root) as (live,):
                found["start"] = time.perf_counter() - started
                (root / "club/sum/testdata/0.ans").write_text(f"{8 - turn % 2}\n")
                found["preview"] = _preview_seconds(live)
                (preview,), started = live.jury(JURY).rejudges(), time.perf_counter()
                live.jury(JURY).apply(preview.id)
                found["apply"] = time.perf_counter() - started
            for task, seconds in found.items():
                times.setdefault(task, []).append(seconds)
    return {task: statistics.median(own) for task, own in times.items()}


def main(count: int) -> None:
    small, large = measure(count), measure(10 * count)
    print(f"{'submissions':12}{count:>9,}{10 * count:>9,}    ratio")
    for task in small:
        print(f"{task:12}{small[task]:7.2f} s{large[task]:7.2f} s{large[task] / small[task]:8.1f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000)
