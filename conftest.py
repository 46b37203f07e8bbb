"""Every test process, and the tests that --judge collects, share one cache and one languages file."""

import os
import tempfile
from pathlib import Path

# The suite starts Python thousands of times, and a developer's own often has start-up hooks that triple the cost.
PYTHON = os.environ.get("JUDGE_TEST_PYTHON", "/usr/bin/python3")
LANGUAGES = f'python: {{tool: ["{PYTHON}", "{{base_python}}"]}}\n'


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory(prefix="judge-tests-")
        config.add_cleanup(folder.cleanup)
        Path(folder.name, "judge").mkdir()
        Path(folder.name, "judge/languages.yaml").write_text(LANGUAGES)
        os.environ |= {"JUDGE_CACHE": f"{folder.name}/cache", "XDG_CONFIG_HOME": folder.name}
        os.environ.pop("JUDGE_LANGUAGES", None)
