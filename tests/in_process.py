"""Calls the command in the test's own process, which saves starting Python and importing the judge each time."""

import contextlib
import gc
import io
import logging
import os
import signal
import sys
import tempfile
import warnings
from unittest import mock

import pytest

from judge.cli.main import main

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGCHLD, signal.SIGALRM)


def call(args, folder, env, seconds):
    """The exit status, stdout and stderr of `judge ARGS`. Whatever the command changes in the process is put back."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with (
            contextlib.chdir(folder),
            mock.patch.dict(os.environ, env, clear=True),
            mock.patch.object(tempfile, "tempdir", None),  # it remembers TMPDIR
            mock.patch.object(sys, "argv", ["judge", *args]),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO())),
            mock.patch.object(gc, "freeze", lambda: None),  # it would keep earlier tests' garbage for good
            _redirected("stdout", 1, stdout),
            _redirected("stderr", 2, stderr),
            warnings.catch_warnings(),
            _settings_restored(),
        ):
            status = _exit_status(seconds)
        return status, _text_of(stdout), _text_of(stderr)


def _exit_status(seconds):
    def give_up(*_):
        pytest.fail(f"the command took more than {seconds} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds)
    try:
        return main()
    except SystemExit as ending:
        return ending.code or 0
    finally:
        signal.alarm(0)


@contextlib.contextmanager
def _redirected(name, descriptor, file):
    """The descriptor too, so that what the judge's own children print is seen."""
    saved = os.dup(descriptor)
    try:
        os.dup2(file.fileno(), descriptor)
        with (
            open(descriptor, "w", buffering=1, encoding="utf-8", closefd=False) as stream,
            mock.patch.object(sys, name, stream),
        ):
            yield
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


@contextlib.contextmanager
def _settings_restored():
    handlers = {number: signal.getsignal(number) for number in SIGNALS}
    silenced = logging.root.manager.disable
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        logging.disable(silenced)
        gc.enable()


def _text_of(file):
    file.seek(0)
    return file.read().decode(errors="replace")
