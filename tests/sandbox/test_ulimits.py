"""A limit of the shell that runs the judge is never charged to a submission."""

import pytest
from batches import expect_all

from support import JUDGE, SUM_PY, needs, sum_c

pytestmark = needs("gcc")

PADDED = "print(' ' * 600_000); " + SUM_PY
DIVE = "int dive(int n) { volatile char pad[1000]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }"
RESERVE = sum_c("volatile char *p = malloc(3L << 30); *p = 1;")


def under(w, limit):
    w.command = ["bash", "-c", f'ulimit {limit}; exec "$@"', "-", *JUDGE]


@pytest.mark.parametrize(
    ("limit", "right_programs"),
    [
        ("-f 400", {
            "a.py": PADDED,
            "killed.c": sum_c('printf("%600000s", "");'),
            "unaware.c": sum_c('signal(SIGXFSZ, SIG_IGN); printf("%600000s", "");', "#include <signal.h>"),
        }),
        ("-v 2000000", {"a.c": RESERVE, "a.py": "import mmap; mmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE); " + SUM_PY}),
        ("-d 2000000", {"a.c": RESERVE}),
        ("-s 8192", {"a.c": sum_c("a += dive(20000);", DIVE)}),
        ("-n 100", {"a.py": "held = [open(__file__) for _ in range(200)]; " + SUM_PY}),
    ],
)  # fmt: skip
def test_a_failure_that_the_limit_may_explain_is_a_judge_error(w, limit, right_programs):
    expect_all(w, {name: ("AC", source) for name, source in right_programs.items()})
    under(w, limit)
    cases = {name: (f"JE: `ulimit {limit[:2]}`", source) for name, source in right_programs.items()}
    expect_all(w, cases | {"ok.py": ("AC", SUM_PY), "wrong.py": ("WA", "print(0)"), "crash.py": ("RE", "{}[0]")})


def test_soft_limits_do_not_reach_a_program(w):
    under(w, "-S -f 400 -v 2000000")
    expect_all(w, {"a.py": ("AC", PADDED), "a.c": ("AC", RESERVE)})


def test_nothing_judged_under_a_limit_is_reused_without_it(w):
    w.problem(), w.tree("class", {"ann.py": PADDED, "bob.py": "print(0)"})
    under(w, "-f 400")
    limited = w.json("grade", "sum", "class", status=3)
    assert "`ulimit -f`" in limited["warnings"][0]
    w.command = JUDGE
    free = w.json("grade", "sum", "class", status=0)
    assert ([result["verdict"] for result in free["results"]], free["runs"]["reused"]) == (["AC", "WA"], 0)
