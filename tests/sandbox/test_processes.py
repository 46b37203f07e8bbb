"""With `limits.processes`, every guard and limit holds for all of a submission's processes together."""

import os
import signal

import pytest
from batches import expect_all, one_test
from test_leftovers import working_in
from trespass import ATTEMPTS, names, successes

from support import SUM_PY, needs, sum_c, wait_until

EIGHT = "  processes: 8\n"
C_HEADERS = "#include <signal.h>\n#include <string.h>\n#include <time.h>\n#include <sys/wait.h>\n#include <sched.h>"


def c(body):
    return sum_c(body, C_HEADERS)


def python(body):
    return f"import os, signal, subprocess, sys, time\n{body}\n{SUM_PY}"


def shell(script):
    """Prints what the script does, which must be 3."""
    return f"import subprocess\nsubprocess.run(['sh', '-ec', {script!r}], check=True)"


def test_a_descendant_can_do_nothing_more_than_start_processes(u):
    assert successes(u, in_descendant=True) == names("processes")


@pytest.mark.parametrize("level", ["landlock-1", "landlock-5,listener"])
def test_so_it_is_on_older_kernels_where_a_shell_still_controls_its_jobs(weakened, level):
    w = weakened(level)
    assert successes(w, in_descendant=True, guards=[*ATTEMPTS]) == names("processes")
    jobs = """\
os.setpgid(0, 0), os.nice(1)
job = subprocess.Popen(['sleep', '30'], process_group=0)
os.killpg(job.pid, signal.SIGTSTP)
assert os.WIFSTOPPED(os.waitpid(job.pid, os.WUNTRACED)[1])
os.killpg(job.pid, signal.SIGCONT)
assert os.WIFCONTINUED(os.waitpid(job.pid, os.WCONTINUED)[1])
job.terminate()
assert job.wait() == -signal.SIGTERM
try:
    os.kill(job.pid, 0)
except ProcessLookupError:
    pass"""
    cases = {
        "jobs.py": ("AC", python(jobs)),
        "many.py": ("AC", shell("for n in $(seq 30); do sleep 9 & a=$!; sleep 9 & kill -9 $a $!; wait; done; echo 3")),
    }
    expect_all(w, cases, problem=one_test(w, EIGHT, name="jobs"))


def test_the_usual_uses_of_processes_work(u):
    pool = """\
import concurrent.futures, multiprocessing
def add(pair): return sum(pair)
def store(value, queue): value.value = queue.get()
if __name__ == '__main__':
    with multiprocessing.Pool() as pool, concurrent.futures.ProcessPoolExecutor() as executor:
        (total,) = executor.map(add, [pool.map(int, input().split())])
    value, queue = multiprocessing.Value('i'), multiprocessing.Queue()
    child = multiprocessing.Process(target=store, args=(value, queue))
    child.start(), queue.put(total), child.join()
    print(value.value)
"""
    cases = {
        "pipeline.py": ("AC", shell("tr ' ' '\\n' | sort -n | awk '{s += $1} END {print s}'")),
        "files.py": ("AC", shell("mkdir d; echo 3 >a; cp -p a d; ls -l d 2>e >/dev/null; sed -i s/x/y/ a; cat e d/a")),
        "script.py": ("AC", shell("printf '#!/bin/sh\\necho 3' >s; chmod +x s; ./s")),
        "fifo.py": ("AC", shell("mkfifo f; echo 3 >f & cat f")),
        "itself.py": ("AC", f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {SUM_PY!r}])"),
        "pool.py": ("AC", pool),
        "unwaited.py": ("AC", f"import os\nif not os.fork(): sum(range(99999)); {SUM_PY}"),
    }
    expect_all(u, cases, problem=one_test(u, EIGHT))


@needs("gcc")
def test_processes_that_print_at_once_lose_nothing(w):
    problem = w.problem({"1": ("", "x" * 80000)}, "limits: {processes: 4, time_limit: 20}")
    source = '#include <unistd.h>\nint main() { fork(), fork(); for (int i = 0; i < 20000; i++) write(1, "x", 1); '
    w.expect("AC", "a.c", source + "while (wait(0) > 0); }", problem=problem)


@needs("gcc")
def test_the_count_is_bounded(u):
    hold = "for (int i = 0; i < {}; i++) if (!fork()) {{ {} _exit(0); }}".format
    untraced = "char s[9999]; if (clone((int (*)(void *))_exit, s + 9000, {} | SIGCHLD, 0) >= 0) return 1;".format
    cases = {
        "most.c": ("AC", c(hold(7, "sleep(9);"))),
        "more.c": ("RE: more than 8 processes", c(hold(8, "sleep(9);"))),
        "zombies.c": ("RE: not yet waited for", c(hold(8, ""))),
        "tree.c": ("RE: more than 8 processes", c("for (int i = 0; i < 7; i++) fork(); sleep(9);")),
        "in_turn.c": ("AC", c("for (int i = 0; i < 50; i++) if (fork()) wait(0); else _exit(0);")),
        "untraced.c": ("AC", c(untraced("CLONE_UNTRACED") + "{" + untraced("CLONE_VFORK") + "}")),
        "threads.py": (
            "RE: more than 128",
            python("import threading\nos.fork()\nfor _ in range(70): threading.Timer(9, int).start()"),
        ),
    }
    expect_all(u, cases, problem=one_test(u, EIGHT))


@needs("gcc")
def test_time_is_summed_even_over_brief_children_that_nobody_waits_for(u):
    brief = """signal(SIGCHLD, SIG_IGN);
    for (int i = 0; i < %d; i++) if (fork()) wait(0); else { while (clock() < CLOCKS_PER_SEC / 500); _exit(0); }"""
    cases = {"few.c": ("AC", c(brief % 5)), "many.c": ("TLE: CPU time", c(brief % 400))}
    results = expect_all(u, cases, "--time-limit", 0.5, problem=one_test(u, EIGHT))
    assert results["few.c"]["time_s"] >= 0.01


@needs("gcc")
def test_memory_is_summed_and_what_is_shared_counts_once(u):
    fill = "volatile char *held = malloc(40 << 20); for (int at = 0; at < 40 << 20; at += 4096) held[at] = 1;"
    children = "for (int i = 0; i < 3; i++) if (!fork()) {{ {} _exit(0); }} while (wait(0) > 0);".format
    cases = {
        "own.c": ("MLE", c(children(fill + "sleep(9);"))),
        "shared.c": ("AC", c(fill + children("usleep(100000);"))),
        "vfork.c": ("AC", c(fill + "if (!vfork()) usleep(100000), _exit(0);")),
        "churn.c": ("AC", c(fill + "for (int n = 0; n < 15; n++) {" + children("usleep(2000);") + "}")),
    }
    expect_all(u, cases, "--memory-limit", 64, problem=one_test(u, EIGHT))


def test_scratch_space_is_bounded_for_descendants(u):
    deleted = "exec 3>a; rm a; head -c 700000 /dev/zero >&3; (exec 3>b; rm b; head -c 700000 /dev/zero >&3; sleep 9)"
    unreadable = "fd = os.open('c', os.O_WRONLY | os.O_CREAT, 0o100)\nos.write(fd, open('/bin/true', 'rb').read())\n"
    cases = {
        "deleted.py": ("OLE", shell(deleted)),
        "hidden.py": ("RE: cannot read", python(unreadable + "os.close(fd); subprocess.run('./c')")),
    }
    expect_all(u, cases, problem=one_test(u, EIGHT + "  scratch: 1\n"))


def test_no_process_outlives_its_test(u):
    daemon = "if not os.fork():\n    os.setsid(); os.fork(); end = time.time() + 30\n    {}\n    os._exit(0)".format
    cases = {
        "asleep.py": ("AC", python(daemon("time.sleep(30)"))),
        "busy.py": ("AC", python(daemon("while time.time() < end: pass"))),
        "stopped.py": ("AC", python(daemon("os.kill(os.getpid(), signal.SIGSTOP)"))),
    }
    expect_all(u, cases, problem=one_test(u, EIGHT))
    assert working_in(u.temporary) == []


def test_nor_a_fork_server_that_is_killed(w):
    source = python("server = os.getppid()\nos.fork() or (os.setsid(), os.mkdir(f'server-{server}'))\ntime.sleep(30)")
    with w.start("run", one_test(w, EIGHT), w.write("a.py", source), "--time-limit", 60, "--json") as judge:
        (mark,) = wait_until(lambda: list(w.temporary.glob("*/server-*")))
        os.kill(int(mark.name.removeprefix("server-")), signal.SIGKILL)
        assert judge.wait(20) == 3
    wait_until(lambda: not working_in(w.temporary), 20)


def test_without_ptrace_it_is_a_judge_error(weakened):
    w = weakened("ptrace")
    expect_all(w, {"a.py": ("JE: need ptrace", SUM_PY)}, problem=one_test(w, EIGHT))
