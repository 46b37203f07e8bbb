"""Lets `pytest --judge` collect problem folders. Without that flag it does nothing, and loads no more of the judge."""

from pathlib import Path

import pytest

from judge.errors import refuse_windows


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--judge", action="store_true", help="collect each folder with a problem.yaml as tests")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if file_path.name.lower() not in ("problem.yaml", "problem.yml") or not parent.config.getoption("judge"):
        return None
    refuse_windows()
    from judge.cli.pytest_items import ProblemFile

    return ProblemFile.from_parent(parent, path=file_path)
