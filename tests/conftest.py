import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import Workspace  # noqa: E402

QUIET = ("disable-background-networking", "disable-component-update", "disable-sync", "no-first-run", "disable-quic")
SLOW_FOLDERS = (
    "cluster",
    "commands",
    "sandbox",
    "languages",
    "c_courses",
    "exercises",
    "audit",
    "server",
    "embedding",
    "stress",
    "term",
    "grading",
    "judging",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Slow tests start first, so that no process is left to finish one while the others have nothing to do."""
    ranks = {folder: rank for rank, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: ranks.get(item.path.parent.name, len(ranks)))
    for item in items:
        if item.path.parent.name in ranks:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def shared_cache():
    return Path(os.environ["JUDGE_CACHE"])


@pytest.fixture
def w(tmp_path, shared_cache):
    return Workspace(tmp_path, shared_cache)


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver  # slow to import, and few tests need it

    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("needs chromium and chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in ("headless=new", "window-size=1280,1000", *QUIET, *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
        yield running
