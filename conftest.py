"""Every test process, and the tests that --judge collects, share one cache and one languages file."""

import compileall
import gc
import os
import signal
import sys
import tempfile
from pathlib import Path

import pytest

# The suite starts Python thousands of times, and a developer's own often has start-up hooks that triple the cost.
PYTHON = os.environ.get("JUDGE_TEST_PYTHON", "/usr/bin/python3")
LANGUAGES = f'python: {{tool: ["{PYTHON}", "{{base_python}}"]}}\n'


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and so would every judge that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.dont_write_bytecode = False
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(config.rootpath / "judge", quiet=2)  # once, and not in each test process
        folder = tempfile.TemporaryDirectory(prefix="judge-tests-")
        config.add_cleanup(folder.cleanup)
        Path(folder.name, "judge").mkdir()
        Path(folder.name, "judge/languages.yaml").write_text(LANGUAGES)
        os.environ |= {"JUDGE_CACHE": f"{folder.name}/cache", "XDG_CONFIG_HOME": folder.name}
        os.environ.pop("JUDGE_LANGUAGES", None)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What collecting makes is never garbage, so the garbage collector need not look at it, now or later."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()
