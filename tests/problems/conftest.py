import contextlib
import io
import runpy
from pathlib import Path
from unittest import mock

import pytest

from checkers import InvalidInput, Reader
from checkers.outcome import apply_check

ROOT = Path(__file__).parents[2]


class BundledProblem:
    """A problem's four programs, called in this process."""

    def __init__(self, name):
        def load(file, function):
            return runpy.run_path(str(ROOT / "problems" / name / file))[function]

        self.name = name
        self.testdata = ROOT / "testdata" / name
        self.generate = load("generator.py", "generate")
        self._check = load("checker.py", "check")
        self._validate = load("validator.py", "validate")
        self._main = load("solution.py", "main")

    def check(self, given, output):
        return apply_check(self._check, given.encode(), output.encode(), None)

    def objection(self, given):
        """Why the input is illegal, or "" if it is legal."""
        reader = Reader(given.encode(), "input", InvalidInput)
        try:
            self._validate(reader)
            reader.end()
        except InvalidInput as error:
            return str(error)
        return ""

    def solve(self, given):
        with mock.patch("sys.stdin", io.StringIO(given)), contextlib.redirect_stdout(io.StringIO()) as output:
            self._main()
        return output.getvalue()


@pytest.fixture(scope="session", params=["restoring-table", "deathstar", "and-array"])
def bundled(request):
    return BundledProblem(request.param)


@pytest.fixture(scope="session", params=["restoring-table", "deathstar"])
def table_problem(request):
    return BundledProblem(request.param)


@pytest.fixture(scope="session")
def and_array():
    return BundledProblem("and-array")
