import contextlib
import os
import pty
import shlex
import subprocess
import sys

from support import JUDGE, SUM_PY, numbered_tests


def test_a_failure_shows_its_evidence_and_how_to_repeat_it(w):
    problem = w.problem({"1": ("1 2\n", "3\n"), "long": ("20 22 " + "0 " * 500, "42\n")}, name="week 1")
    w.write("my a.py", "import sys; print(3); print('a remark', file=sys.stderr)")
    shown = w.judge("run", problem.name, "my a.py", "--time-limit", 4).stdout
    assert max(map(len, shown.splitlines())) <= 80
    for part in ("long: line 1, token 1: expected 42, got 3", "input   20 22 0", "answer  42", "stderr  a remark"):
        assert part in shown
    command = shlex.split(shown.partition("repeat  judge")[2])
    assert command[-2:] == ["--time-limit", "4"]
    (result,) = w.json(*command, status=1)["results"]
    assert [(test["name"], test["verdict"]) for test in result["tests"]] == [("long", "WA")]


def test_users_text_stays_text(w):
    source = w.write("Zoë [bold]:x: $(id)\x1b[31m.py", r"print('[/oops]\x1b[2J\u202e')")
    shown = w.judge("run", w.problem(), source).stdout
    assert "\x1b" not in shown
    assert "\u202e" not in shown
    assert "Zoë [bold]:x: $(id)" in shown
    assert r"[/oops]\x1b[2J" in shown


def test_a_name_that_is_not_unicode_and_an_ascii_terminal(w):
    source = w.write(os.fsdecode(b"caf\xe9.py"), "print('é')")
    w.env["PYTHONIOENCODING"] = "ascii"
    assert w.judge("run", w.problem(), source).returncode == 1
    assert w.json("run", "sum", source)["results"][0]["verdict"] == "WA"


def test_many_tests_are_summed_up(w):
    shown = w.judge("run", w.problem(numbered_tests(45)), w.write("a.py", SUM_PY)).stdout
    assert "45 of 45 tests passed" in shown
    assert len(shown.splitlines()) < 12


def test_a_terminal_gets_live_progress(w):
    ours, theirs = pty.openpty()
    w.env["TERM"] = "xterm"
    source = w.write("a.py", "import time; time.sleep(0.4)\n" + SUM_PY)
    with w.start("run", w.problem(), source, "-j", 1, stderr=theirs) as process:
        os.close(theirs)
        drawn = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                drawn += chunk
        assert "AC  100/100" in process.stdout.read()
    os.close(ours)
    assert b"/2" in drawn
    assert b"\x1b[" in drawn


def test_a_closed_pipe_is_not_an_error_message(w):
    with w.start("show", "deathstar") as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_list_and_show(w):
    w.problem({"sample/1": ("1 2\n", "3\n")}, files={"statement.md": "# Add\nTwo numbers."}, name="problems/sum")
    w.problem(settings="limits: [", name="problems/broken")
    names = [problem["name"] for problem in w.json("list", status=0)["problems"]]
    assert names == ["sum", "and-array", "deathstar", "restoring-table"]
    assert "broken cannot be read" in w.judge("list").stderr
    assert w.json("show", "sum")["samples"] == [{"name": "sample/1", "input": "1 2\n", "answer": "3\n"}]
    assert "Two numbers." in w.judge("show", "sum").stdout


def test_mistakes_name_their_remedy(w):
    w.problem(), w.write("a.py", SUM_PY)
    assert "absent.py: no such file" in w.refused("run", "sum", "absent.py")
    assert "did you mean 'deathstar'?" in w.refused("run", "deathstra", "a.py")
    assert "the problem comes before the source" in w.refused("run", "a.py", "sum")
    assert "did you mean 'verify'?" in w.refused("verfy")
    assert "--time-limit: '0' is not a time" in w.refused("run", "sum", "a.py", "--time-limit", 0)
    assert "jobs must be above 0" in w.refused("run", "sum", "a.py", "-j", 0)
    assert "has no test '9'" in w.refused("run", "sum", "a.py", "--test", 9)
    assert "larger than 2 MiB" in w.refused("run", "sum", "/dev/zero", "--lang", "python")
    w.env["JUDGE_CACHE"] = str(w.root / "a.py")
    assert "set JUDGE_CACHE" in w.refused("run", "sum", "a.py")


def test_windows_is_sent_to_wsl():
    code = "import sys; from judge.cli.main import main; sys.platform = 'win32'; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 2
    assert "use WSL" in done.stderr
    code = "import sys, judge; sys.platform = 'win32'; sys.modules['fcntl'] = None; judge.run"
    assert "use WSL" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_help_imports_no_library():
    done = subprocess.run([JUDGE[0], "-X", "importtime", *JUDGE[1:], "--help"], capture_output=True, text=True)
    assert "verify" in done.stdout
    assert not any(name in done.stderr for name in ("rich", "msgspec", "yaml"))
