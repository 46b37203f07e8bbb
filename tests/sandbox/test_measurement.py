"""Time and memory, measured on real programs."""

import contextlib
import os
import shutil
import subprocess
import sys
import threading

import pytest
from batches import expect_all, one_test

from judge.graders.exclusive import ExclusiveRunLock
from support import SUM_PY, needs, sum_c, wait_until

pytestmark = needs("gcc")

BURN = """\
#include <pthread.h>
#include <time.h>
void *burn(void *ms) {
    for (struct timespec t = {0}; t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)ms;)
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return 0;
}"""
TOUCH = "volatile char *p = malloc({0}L << 20); for (long i = 0; i < {0}L << 20; i += 4096) p[i] = 1;"
DIVE = "int dive(int n) { volatile char pad[1000]; pad[0] = 0; return n ? dive(n - 1) + pad[0] : 0; }"
FAR_BEYOND = "at once, far beyond the memory limit of 256 MiB"


def burning(ms):
    return sum_c(f"burn((void *){ms});", BURN)


def test_the_verdict_is_on_cpu_time(w):
    threads = "pthread_t t[4]; for (int i = 0; i < 4; i++) pthread_create(t + i, 0, burn, (void *)100);"
    cases = {
        "under.c": ("AC", burning(100)),
        "over.c": ("TLE: CPU time limit of 0.3 s", burning(400)),
        "threads.c": ("TLE: CPU time", sum_c(threads + "for (int i = 0; i < 4; i++) pthread_join(t[i], 0);", BURN)),
        "orphaned.c": ("TLE: CPU time", sum_c(threads + "pthread_exit(0);", BURN)),
        "nap.c": ("AC", sum_c("usleep(400000);")),
        "asleep.c": ("TLE: wall clock", sum_c("sleep(60);")),
    }
    under = expect_all(w, cases, "--time-limit", 0.3)["under.c"]
    assert under["time_s"] >= 0.1
    assert not under["tests"][0]["borderline"]


def test_a_result_near_the_limit_is_borderline(w):
    cases = {"under.c": ("AC", burning(455)), "over.c": ("TLE", burning(505))}
    results = expect_all(w, cases, "--time-limit", 0.5)
    assert [result["tests"][0]["borderline"] for result in results.values()] == [True, True]


def test_a_borderline_result_is_run_again_and_the_faster_run_counts(w):
    log = w.write("log", "")
    slow_at_first = f'FILE *f = fopen("{log}", "a"); if (!ftell(f)) burn((void *)505); fputc(120, f);'
    expect_all(w, {"a.c": ("AC", sum_c(slow_at_first, BURN))}, "--time-limit", 0.5, "--sandbox", "none")
    assert log.read_text() == "xx"


@needs("taskset")
def test_a_wall_clock_timeout_on_a_busy_core_is_not_the_programs_fault(w):
    pin = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    languages = w.write("pinned.yaml", f"c:\n  run: {[shutil.which(pin[0]), *pin[1:], '{build}/program']}\n")
    spin = [*pin, sys.executable, "-S", "-c", "import signal\nsignal.alarm(30)\nwhile True: pass"]
    with contextlib.ExitStack() as rivals:
        for _ in range(13):  # each in its own session, since the kernel may share a core out by session
            rivals.callback(rivals.enter_context(subprocess.Popen(spin, start_new_session=True)).kill)
        flags = ("--time-limit", 0.2, "--languages", languages, "--sandbox", "none")
        expect_all(w, {"a.c": ("AC", burning(130))}, *flags)


def test_a_rerun_waits_for_other_work_and_holds_back_more():
    lock, order = ExclusiveRunLock(), []

    def rerun():
        with lock.working(), lock.alone():
            order.append("alone")

    def later():
        with lock.working():
            order.append("later")

    threads = [threading.Thread(target=rerun), threading.Thread(target=later)]
    with lock.working():
        threads[0].start()
        wait_until(lambda: lock._waiting)
        threads[1].start()
        threads[1].join(0.05)
        order.append("earlier")
    for thread in threads:
        thread.join()
    assert order == ["earlier", "alone", "later"]


def test_memory_is_peak_resident_size(w):
    cases = {
        "tiny.c": ("AC", sum_c()),
        "under.c": ("AC", sum_c(TOUCH.format(50))),
        "freed.c": ("MLE: memory limit of 64 MiB", sum_c(TOUCH.format(65) + "free((void *)p);")),
        "untouched.c": ("AC", sum_c("volatile char *p = malloc(1 << 30); *p = 1;")),
        "deep.c": ("AC", sum_c("a += dive(55000);", DIVE)),
        "too_deep.c": ("MLE", sum_c("a += dive(200000);", DIVE)),
        "pretending.c": ("RE: status 137", sum_c("return 137;")),
        "self_killed.c": ("RE: SIGKILL", sum_c("raise(SIGKILL);", "#include <signal.h>")),
    }
    results = expect_all(w, cases, "--memory-limit", 64)
    assert results["tiny.c"]["memory_kib"] < 12 << 10
    assert 50 << 10 <= results["under.c"]["memory_kib"] < 56 << 10


def test_a_huge_allocation_is_explained(w):
    cases = {
        "malloc.c": (f"MLE: asked for 8 TiB {FAR_BEYOND}", sum_c("volatile char *p = malloc(8L << 40); *p = 1;")),
        "handled.c": ("AC", sum_c("void *volatile p = malloc(8L << 40); if (p) return 1;")),
        "static.c": (f"MLE: 8 TiB {FAR_BEYOND}", sum_c("table[a] = 1;", "volatile char table[8L << 40];")),
        "statics.c": (
            "CE: static arrays are too large",
            sum_c("x[a] = y[b];", "volatile char x[8L << 40], y[8L << 40];"),
        ),
        "list.py": (f"MLE: {FAR_BEYOND}", "x = [0] * 10**12"),
        "absurd.py": ("RE: an allocation failed", "x = [0] * 2**62"),
    }
    expect_all(w, cases)


@pytest.mark.parametrize(
    ("file", "source"),
    [
        pytest.param("a.cpp", "int main() { volatile char *p = new char[8L << 40]; *p = 1; }", marks=needs("g++")),
        pytest.param("a.rs", "fn main() { std::hint::black_box(vec![0u8; 8 << 40]); }", marks=needs("rustc")),
    ],
)
def test_a_huge_allocation_that_aborts_is_explained(w, file, source):
    expect_all(w, {file: (f"MLE: {FAR_BEYOND}", source)})


def test_a_crash_is_put_in_words(w):
    cases = {
        "null.c": ("RE: SIGSEGV (invalid memory access)", sum_c("*(volatile int *)(a - 1) = 0;")),
        "noisy.py": ("RE: status 1: last", "import sys\nsys.stderr.write('noise\\n' * 10**5)\nsys.exit('last')"),
        "fork.py": ("RE: tried to start another process", "import os\nos.fork()\n" + SUM_PY),
        "flood.py": ("OLE: output limit of 1 MiB", "print('3' + ' ' * (2 << 20))"),
    }
    results = expect_all(w, cases, problem=one_test(w, "  output: 1\n"))
    assert results["noisy.py"]["tests"][0]["stderr"].endswith("noise\nlast")
