"""Most tests call the command in their own process. That must look like the real thing, and leave nothing behind."""

import gc
import os
import signal
import sys
import tempfile

import pytest

from support import SUM_PY


@pytest.mark.parametrize("line", ["--version", "verfy", "show sum", "run sum absent.py", "check sum given é given"])
def test_it_says_what_a_real_process_says(w, line):
    w.problem(), w.write("given", "1\n"), w.write("é", "é\n")
    called = w.judge(*line.split())
    w.real_process = True
    assert vars(called) == vars(w.judge(*line.split()))


def test_this_process_is_left_as_it_was(w):
    def state():
        streams = [
            (os.fstat(number).st_ino, stream) for number, stream in enumerate((sys.stdin, sys.stdout, sys.stderr))
        ]
        handlers = [signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGCHLD, signal.SIGALRM)]
        collector = gc.isenabled(), gc.get_freeze_count()
        return os.getcwd(), dict(os.environ), tempfile.gettempdir(), list(sys.argv), streams, handlers, collector

    before = state()
    w.expect("AC", "a.py", SUM_PY)
    assert state() == before


def test_a_variable_that_python_reads_as_it_starts_gets_a_real_process(w):
    w.env["PYTHONPATH"] = str(w.tree("hooks", {"sitecustomize.py": "print('a new Python')"}))
    assert w.judge("--version").stdout.startswith("a new Python\n")
