"""A program that starts in a copy of a warm interpreter must do exactly what it does when Python starts cold."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace
from python_programs import PROGRAMS

from judge.cache.cache import Cache
from judge.graders.exclusive import ExclusiveRunLock
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.languages.catalog import Catalog
from judge.languages.layout import lay_out
from judge.languages.warm_python import first_imports
from judge.model.problem import Limits, Source
from judge.sandbox import streams
from support import SUM_PY, needs, numbered_tests, verdicts

INPUT = b"1 2\n" * 5000
# The warm interpreter has made a class of this name, which stays known to `object`.
IS_WARM = "any(each.__name__ == 'CFunctions' for each in object.__subclasses__())"
# Any change to the definition makes Python start cold.
COLD = {"python": {"tool": os.environ.get("JUDGE_TEST_PYTHON", "/usr/bin/python3"), "name": "Cold Python"}}


@pytest.fixture(scope="module")
def worker(shared_cache):
    worker = Worker(Builder(Cache(shared_cache), Catalog(), (), contained=True), ExclusiveRunLock())
    yield worker
    worker.close()


def command_of(worker, program):
    files = program if isinstance(program, dict) else {"main.py": program}
    files = tuple((name, text.encode() if isinstance(text, str) else text) for name, text in files.items())
    return worker.build(Source("program", files, "python", "main.py")).command(Limits(time_s=30), "an argument")


def observe(worker, command):
    sandbox = worker.sandbox("single")
    with streams.file_with(INPUT) as given:
        run, output = sandbox.capture(command, given)
    left = {path.name: path.read_bytes() for path in Path(sandbox.scratch).iterdir()}
    seen = [re.sub(rb"0x[0-9a-f]{6,}", b"ADDRESS", text) for text in (output, run.stderr)]
    return *seen, left, run.exit_code, run.signal, run.exceeded, run.refused


def printed(worker, program):
    return observe(worker, command_of(worker, program))[0].decode().strip()


@pytest.mark.parametrize("topic", PROGRAMS)
def test_a_warm_start_cannot_be_told_from_a_cold_one(worker, topic):
    commands = {name: command_of(worker, program) for name, program in PROGRAMS[topic].items()}
    # A source that names a finalizer starts cold, but a library's finalizer must run warm too.
    usual = command_of(worker, "").warm_start
    warm = {
        name: observe(worker, replace(each, warm_start=each.warm_start or usual)) for name, each in commands.items()
    }
    cold = {name: observe(worker, replace(command, warm_start=None)) for name, command in commands.items()}
    assert warm == cold


def test_the_comparison_is_between_a_warm_and_a_cold_start(worker):
    command = command_of(worker, f"print({IS_WARM})")
    assert [observe(worker, each)[0] for each in (command, replace(command, warm_start=None))] == [
        b"True\n",
        b"False\n",
    ]


@pytest.mark.parametrize("program", ["import sys\nsys.setprofile(print)", "class A:\n def __del__(self): pass"])
def test_a_program_that_could_tell_starts_cold(worker, program):
    assert command_of(worker, program).warm_start is None


def test_streams_that_are_pipes_look_as_they_do_cold(worker):
    command = replace(command_of(worker, PROGRAMS["descriptors"]["streams"] + f"\nprint({IS_WARM})"), output=0)
    seen = []
    for each in (command, replace(command, warm_start=None)):
        reader, writer = os.pipe()
        assert worker.sandbox("single").run(each, [reader, writer]).succeeded
        os.close(writer)
        with open(reader) as pipe:
            seen.append(pipe.read().splitlines())
    assert seen[0][:-1] == seen[1][:-1]
    assert (seen[0][-1], seen[1][-1]) == ("True", "False")


def test_a_refusal_is_explained_however_early_it_comes(worker):
    command = command_of(worker, "import posix\nposix.fork() or posix._exit(0)")
    assert {observe(worker, command)[-1] for _ in range(30)} == {"fork"}


def test_each_run_has_its_own_random_numbers(worker):
    for before in ("", "x = 1\n"):  # imported ahead of time, and not
        assert len({printed(worker, before + "import random\nprint(random.random())") for _ in range(3)}) == 3


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("import sys, re as r, random\nfrom collections import (deque, Counter)\n", "collections random re"),
        ('\ufeff# a\r\n"""b\r\nimport json\r\n"""\r\n\r\nimport heapq  # c\r\n', "heapq"),
        ("import re\nx = 1\nimport random\n", "re"),
        ("import helper\nimport random\n", ""),
        ("import re; x = 1\n", ""),
        ("import sys\n'''\nimport re\n'''\n", ""),
        ("if x:\n    import re\n", ""),
    ],
)
def test_only_a_scripts_first_imports_are_made_ahead(start, expected):
    source = Source("program", (("main.py", start.encode()),))
    assert first_imports(lay_out(source, Catalog().named("python"))) == expected.split()


def test_a_run_leaves_nothing_for_the_next(worker):
    printed(worker, "import builtins, os, sys\nbuiltins.left = sys.left = os.environ['LEFT'] = '1'\nopen('left', 'w')")
    found = "hasattr(builtins, 'left'), hasattr(sys, 'left'), 'LEFT' in os.environ, os.listdir()"
    assert printed(worker, f"import builtins, os, sys\nprint({found})") == "False False False []"


def test_a_copy_cannot_read_another_build(worker):
    other = command_of(worker, "'secret'").argv[-2]
    builds = str(Path(other).parents[2])
    for attempt in (f"open({other!r})", f"os.listdir({builds!r})"):
        assert printed(worker, f"import os\ntry: {attempt}\nexcept PermissionError: print({IS_WARM})") == "True"


def warm_processes(worker):
    return psutil.Process(worker.sandbox("single").pid).children(recursive=True)


def test_the_warm_interpreter_holds_no_program_input_or_output(worker):
    secrets = [os.urandom(8).hex() for _ in range(2)]
    command = command_of(worker, f"print(input()[::-1], {secrets[0]!r})")
    for _ in range(2):
        with streams.file_with(secrets[1].encode()) as given:
            assert worker.sandbox("single").capture(command, given)[0].succeeded
    memory = b"".join(writable_memory(process.pid) for process in warm_processes(worker))
    assert b"CFunctions" in memory
    for secret in (*secrets, secrets[1][::-1], command.argv[-2]):
        assert secret.encode() not in memory


def writable_memory(pid):
    parts = []
    try:
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            for start, end in re.findall(r"(?m)^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text()):
                parts.append(os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16)))
    except (FileNotFoundError, ProcessLookupError):  # the short-lived parent of the next copy
        pass
    return b"".join(parts)


def test_a_copy_cannot_signal_or_inspect_the_warm_interpreter(worker):
    printed(worker, "")
    pids = [process.pid for process in warm_processes(worker)]
    attempts = "lambda: os.kill(pid, 0), lambda: os.kill(-pid, 0), lambda: open(f'/proc/{pid}/mem', 'rb')"
    program = f"""\
import os
for pid in {{*{pids}, os.getpid() + 1, os.getpid() + 2}} - {{os.getpid()}}:
    for attempt in {attempts}:
        try: attempt()
        except OSError: continue
        print('reached', pid)
print({IS_WARM})
"""
    assert printed(worker, program) == "True"


def test_a_killed_warm_interpreter_is_replaced_and_costs_no_run(worker):
    command = command_of(worker, f"print({IS_WARM})")
    observe(worker, command)
    for process in warm_processes(worker):
        try:
            process.send_signal(signal.SIGKILL)
        except psutil.NoSuchProcess:
            continue
    runs = [observe(worker, command) for _ in range(3)]
    assert [run[1:] for run in runs] == [(b"", {}, 0, 0, "", "")] * 3
    assert runs[-1][0] == b"True\n"


@pytest.fixture
def own_python(tmp_path):
    """A worker with its own cache and virtual environment, and that environment's folder of packages."""
    subprocess.run([COLD["python"]["tool"], "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    builder = Builder(Cache(tmp_path / "cache"), Catalog(python=tmp_path / "venv/bin/python"), (), contained=True)
    worker = Worker(builder, ExclusiveRunLock())
    yield worker, next(tmp_path.glob("venv/lib/python3*/site-packages"))
    worker.close()


def test_a_cache_or_packages_that_were_made_again_can_be_read(own_python):
    worker, packages = own_python
    early = command_of(worker, "").warm_start
    for folder in (worker.builder.cache.folder, packages.parent):
        shutil.rmtree(folder)
        packages.mkdir(parents=True, exist_ok=True)
        (packages / "course.py").write_text(f"name = {folder.name!r}")
        command = replace(command_of(worker, f"import course\nprint(course.name, {IS_WARM})"), warm_start=early)
        assert observe(worker, command)[0].decode() == f"{folder.name} True\n"


def test_start_up_code_that_is_added_later_runs(own_python):
    worker, packages = own_python
    program = f"import sys\nprint(getattr(sys, 'added', 0), {IS_WARM})"
    assert printed(worker, program) == "0 True"
    (packages / "a.pth").write_text("import sys; sys.added = 1")
    assert printed(worker, program) == "1 True"


@pytest.mark.parametrize(
    "hook", ["import random; random.seed(1)", "import sys; sys.stdin = sys.stdin", "import os; os.dup(0)"]
)
def test_start_up_code_that_is_meant_for_each_run_makes_it_cold(own_python, hook):
    worker, packages = own_python
    (packages / "a.pth").write_text("import hook")
    (packages / "hook.py").write_text(hook)
    assert printed(worker, f"print({IS_WARM})") == "False"


def test_recursion_through_a_cache_may_use_the_whole_stack(worker):
    """Python 3.12 and 3.13 have a fixed limit of their own."""
    program = "import functools, sys\nsys.setrecursionlimit(10**6)\nf = functools.cache(lambda n: n and f(n - 1))\n"
    assert printed(worker, program + "print(0 if sys.version_info.minor in (12, 13) else f(20000))") == "0"


def test_few_warm_interpreters_are_kept(worker):
    command = command_of(worker, f"print({IS_WARM})")
    for more in range(10):
        assert observe(worker, replace(command, memory=command.memory + more))[0] == b"True\n"
    assert len({os.getsid(each.pid) for each in psutil.Process(worker.sandbox("single").pid).children()}) <= 8


def test_verdicts_and_messages_are_those_of_a_cold_start(w):
    programs = {
        "AC": "import atexit\natexit.register(print, sum(map(int, input('two numbers: ').split())))",
        "WA": "import os\nprint(3)\nos._exit(0)",
        "RE": "def f(): f()\nf()",
        "TLE": "while True: pass",
        "MLE": "import time\nx = b'x' * (200 << 20)\ntime.sleep(1)",
        "OLE": "print('x' * (9 << 20))",
        "CE": "print(1",
    }
    files = [w.write(f"{name}.py", text) for name, text in programs.items()]
    problem = w.problem({"1": ("1 2\n", "3\n")}, "name: Sum\nprompts: ignore\n")
    run = ("run", problem, *files, "-j", 1, "--time-limit", 0.6, "--memory-limit", 64)
    warm, cold = (
        [(each["verdict"], re.sub(r"[\d.]+ (s|MiB)", "", each["message"])) for each in w.json(*run, *more)["results"]]
        for more in ((), ("--languages", w.write("cold.yaml", json.dumps(COLD))))
    )
    assert [verdict for verdict, _ in warm] == list(programs)
    assert warm == cold


@pytest.mark.parametrize("how", ["usual", "ignore_prompts", "changed_definition", "no_sandbox"])
def test_when_python_starts_warm(w, how):
    flags = {
        "changed_definition": ("--languages", w.write("cold.yaml", json.dumps(COLD))),
        "no_sandbox": ("--sandbox", "none"),
    }
    problem = w.problem(settings="name: Sum\n" + "prompts: ignore\n" * (how == "ignore_prompts"))
    w.expect("AC", "a.py", f"assert {IS_WARM} == {how not in flags}\n{SUM_PY}", *flags.get(how, ()), problem=problem)


@needs("pypy3")
def test_another_interpreter_starts_cold(w):
    program = f"assert not {IS_WARM}\n{SUM_PY}"
    result = w.run("a.py", program, "--python", shutil.which("pypy3"), problem=w.problem(numbered_tests(2)))
    assert verdicts(result) == ["AC", "AC"]
