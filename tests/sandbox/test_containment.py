"""Each guard holds for root and for an ordinary user, and the same attempt succeeds without the sandbox."""

import json
import os
import subprocess

import pytest
from batches import expect_all, judge_all, one_test
from trespass import ATTEMPTS, names, successes

from support import SETTINGS, SUM_CHECKER, SUM_PY, needs, numbered_tests, sum_c

NONE = ("--sandbox", "none")
THREADS = """\
import threading
done = threading.Event()
for _ in range({}):
    threading.Thread(target=done.wait, daemon=True).start()
"""
# Waits to be stopped, but only where there is a sandbox to stop it.
LINGER = "import os, time\ntime.sleep(0.05 if 'JUDGE_CACHE' in os.environ else 9)\n"


def contained_then_free(w, cases, *args, problem=None):
    """The cases get their verdicts in the sandbox, and are all accepted without it."""
    expect_all(w, cases, *args, problem=problem)
    expect_all(w, {name: ("AC", source) for name, (_, source) in cases.items()}, *args, *NONE, problem=problem)


def test_every_trespass_fails(u):
    assert successes(u) == set()


def test_every_trespass_succeeds_without_the_sandbox(u):
    assert successes(u, *NONE) == names(*ATTEMPTS)


def test_secrets_beneath_a_runtime_stay_hidden(u):
    subprocess.run([u.command[0], "-m", "venv", "--without-pip", u.root / "venv"], check=True)
    (site,) = (path.relative_to(u.root) for path in u.root.glob("venv/lib/*/site-packages"))
    u.write(site / "course.py", "ANSWER = 3\n")
    problem = one_test(u, name=site / "deep/sum")
    (u.root / site / "shortcut").symlink_to(problem)
    u.env["JUDGE_CACHE"] = str(u.root / site / "cache")
    u.write(site / "cache/kept", "3")
    reading = f"open({str(u.root / site)!r} + '/{{}}').read()\n{SUM_PY}".format
    denied = "RE: PermissionError"
    cases = {
        f"{site}/rival.py": ("AC", "import course; print(course.ANSWER)"),
        "answer.py": (denied, reading("deep/sum/testdata/1.ans")),
        "linked.py": (denied, reading("shortcut/testdata/1.ans")),
        "cache.py": (denied, reading("cache/kept")),
        "copy.py": (denied, reading("rival.py")),
    }
    contained_then_free(u, cases, "--python", u.root / "venv/bin/python", problem=problem)


@pytest.mark.parametrize("mode", ["auto", "none"])
def test_the_input_cannot_be_altered(w, mode):
    changes = ["os.write(0, b'9')", "os.ftruncate(0, 0)", "open('/dev/stdin', 'w')", "mmap.mmap(0, 0)"]
    changes += ["os.write(os.open('/dev/stdin', os.O_RDWR), b'9')"]
    source = f"import mmap, os\ntry:\n    {{}}\nexcept OSError:\n    {SUM_PY}"
    expect_all(w, {f"{n}.py": ("AC", source.format(change)) for n, change in enumerate(changes)}, "--sandbox", mode)


def test_a_descriptor_that_the_judge_inherited_goes_no_further(w):
    problem = one_test(w)
    with open(problem / "testdata/1.ans") as answer:
        source = w.write("a.py", f"print(open({answer.fileno()}).read())")
        with w.start("run", problem, source, "--json", pass_fds=[answer.fileno()]) as judge:
            (result,) = json.load(judge.stdout)["results"]
    assert "Bad file descriptor" in result["message"]


def test_threads_are_bounded(u):
    cases = {
        "most.py": ("AC", THREADS.format(127) + SUM_PY),
        "more.py": ("RE: more than 128 threads", THREADS.format(128) + SUM_PY),
    }
    contained_then_free(u, cases)


def test_scratch_space_is_bounded(u):
    write = "import ctypes, os\nfor n in range(8):\n    fd = os.open(f'f{n}', os.O_RDWR | os.O_CREAT)\n"
    write += "    os.write(fd, bytes(1 << 19))\n"
    delete = write + "    os.unlink(f'f{n}')\n"
    sources = {
        "one_file.py": "open('f', 'wb').write(bytes(4 << 20))\n",
        "many_files.py": write,
        "empty_files.py": "for n in range(200): open(str(n), 'w')\n",
        "deleted.py": delete + LINGER,
        "mapped.py": delete + "    ctypes.CDLL(None).mmap(None, 4096, 1, 1, fd, None); os.close(fd)\n" + LINGER,
    }
    cases = {name: ("OLE: wrote more than 1 MiB", source + SUM_PY) for name, source in sources.items()}
    cases["modest.py"] = ("AC", "open('f', 'wb').write(bytes(1 << 19))\n" + SUM_PY)
    contained_then_free(u, cases, problem=one_test(u, "  scratch: 1\n"))


@needs("gcc")
def test_a_program_cannot_hide_its_open_files_by_running_an_unreadable_copy(u):
    copy = """
    if (getenv("COPY")) return puts("3") < 0;
    lseek(0, 0, SEEK_SET); // the copy reads the input again
    int from = open("/proc/self/exe", O_RDONLY), to = open("copy", O_WRONLY | O_CREAT, 0100);
    if (sendfile(to, from, 0, 1 << 20) < 1) return 1;
    close(to), setenv("COPY", "", 1), execl("copy", "copy", NULL);
    return 7;"""
    source = sum_c(copy, "#include <fcntl.h>\n#include <sys/sendfile.h>")
    contained_then_free(u, {"a.c": ("RE: status 7", source)})


@pytest.mark.parametrize("mode", ["auto", "none"])
def test_scratch_starts_empty_and_is_removed_whatever_it_holds(u, mode):
    kept = u.write("outside/kept", "kept")
    litter = {
        "deep.py": "for _ in range(1100): os.mkdir('deep'); os.chdir('deep')",
        "locked.py": "os.mkdir('a', 0o300); os.mkdir('a/b', 0); open('a/c', 'w')",
        "locked_top.py": "open('a', 'w'); ctypes.CDLL(None).chmod(b'.', 0)",
        "links.py": f"os.mkdir('a'); [os.symlink({str(kept.parent)!r}, name) for name in ('b', 'a/b')]",
    }
    sources = {name: f"import ctypes, os\nassert not os.listdir()\n{code}\n{SUM_PY}" for name, code in litter.items()}
    results = judge_all(u, sources, "-j", 1, "--sandbox", mode)
    unmeasurable = ("deep.py", "locked.py") if mode == "auto" else ()
    assert [result["verdict"] for result in results.values()] == [
        "OLE" if name in unmeasurable else "AC" for name in litter
    ]
    assert os.listdir(u.temporary) == []
    assert kept.read_text() == "kept"


@needs("gcc")
def test_a_compiler_cannot_read_the_answer(u):
    answer = one_test(u) / "testdata/1.ans"
    embedded = f'asm(".data; text: .incbin \\"{answer}\\"; .byte 0; .text"); extern char text[];'
    cases = {
        "include.c": ("CE: Permission denied", sum_c(f'b = 0; a =\n#include "{answer}"\n;')),
        "incbin.c": ("CE: 1.ans", sum_c("b = 0; a = atoi(text);", embedded)),
    }
    contained_then_free(u, cases)


@needs("gcc")
def test_a_compiler_cannot_read_an_endless_device(u):
    bounded = 'asm(".data; .incbin \\"/dev/zero\\", 0, 0; .text");'
    expect_all(u, {"a.c": ("CE: /dev/zero", sum_c(top=bounded))})  # first, so that a failed guard does no harm
    devices = ("zero", "urandom")
    expect_all(u, {f"{name}.c": ("CE: Permission denied", f'#include "/dev/{name}"\n') for name in devices})


@pytest.mark.parametrize(
    ("build", "message"),
    [
        ("print('x' * (5 << 20))", "printed more than the output limit"),
        ("[open(str(n), 'wb').truncate(100 << 20) for n in range(3)]", "wrote more than 256 MiB"),
        ("import os, time; [os.fork() or (time.sleep(9), os._exit(0)) for _ in range(140)]; os.wait()", "than 128"),
    ],
)
def test_a_compiler_has_limits(w, build, message):
    language = {"python": {"build": ["{tool}", "-S", "-c", build], "hello": None}}
    expect_all(w, {"a.py": (f"CE: {message}", SUM_PY)}, "--languages", w.write("l.yaml", json.dumps(language)))


@pytest.mark.parametrize("role", ["checker", "validator", "generator", "solution"])
def test_a_problems_programs_are_contained(u, role):
    mark = u.root / "mark"
    programs = {
        "checker": SUM_CHECKER,
        "validator": "def validate(given):\n    given.ints(2)\n",
        "generator": "def generate(rng, size):\n    return '1 2\\n'\n",
        "solution": SUM_PY,
    }
    programs[role] += f"open({str(mark)!r}, 'w')\n"
    settings = SETTINGS + "generate:\n  - {name: made, seed: 1, size: 1}\n"
    problem = u.problem(numbered_tests(1), settings, {f"{name}.py": code for name, code in programs.items()})
    assert "PermissionError" in u.judge("verify", problem, "--json").stdout
    assert not mark.exists()
    u.json("verify", problem, *NONE, status=0)
    assert mark.exists()


def test_a_problems_program_can_make_files_in_the_usual_ways(w):
    checker = "import pathlib, shutil\npathlib.Path('a').touch()\nshutil.copy('a', 'b')\n" + SUM_CHECKER
    source = "import pathlib, shutil\npathlib.Path('a').touch()\nshutil.copy('a', 'b')\n" + SUM_PY
    expect_all(w, {"a.py": ("AC", source)}, problem=one_test(w, files={"checker.py": checker}))
