"""What the engine is asked to do."""

from msgspec import Struct

from judge.model.problem import Problem, Source
from judge.model.results import TestResult


class Job(Struct, frozen=True):
    """One submission to judge on one problem."""

    problem: Problem
    source: Source  # with its language set
    all_tests: bool = False
    parallel: bool = True  # idle workers may start on later tests, which could turn out not to be needed
    known: dict[int, TestResult] = {}  # results that need not be run again, by the test's index
    rerun: bool = False  # stored runs of this program are forgotten first
    carries_problem: bool = False  # a cluster gets the problem with the job, and does not keep it
