"""What a test framework gives the grader to run one test."""

from typing import NamedTuple

from judge.model.problem import Files
from judge.sandbox.command import Command


class Launch(NamedTuple):
    command: Command  # starts the runner
    load: str  # JUnit's test classes; or pytest's test file and the modules that it tests, with slashes between
    code: dict[str, bytes]  # what the runner loads from memory, by name
    files: Files  # for the working folder
