"""Grades programs against tests and special judges. `__all__` is the public interface; see docs/programs/python.md."""

# The fork server and `judge --help` import this too, so each name is loaded only when it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.commands.grade import Grading, grade
    from judge.embedding.problems import MadeProblem, make_problem
    from judge.embedding.run import run
    from judge.embedding.service import Judge, Run
    from judge.engine.cluster.address import Cluster
    from judge.errors import JudgeError, UsageError
    from judge.model.events import Advanced, Event, Judged, Notice, Started, Tested
    from judge.model.package import Package
    from judge.model.results import Report, Result, TestResult, Verdict
    from judge.record.course import read_results
    from judge.session.options import Options, load_problem, load_problems

__all__ = [
    "Advanced", "Cluster", "Event", "Grading", "Judge", "JudgeError", "Judged", "MadeProblem", "Notice", "Options",
    "Package", "Report", "Result", "Run", "Started", "TestResult", "Tested", "UsageError", "Verdict", "grade",
    "load_problem", "load_problems", "make_problem", "read_results", "run",
]  # fmt: skip

_HOMES = "errors model.events model.package model.results"
_HOMES += " session.options embedding.run commands.grade record.course embedding.problems embedding.service"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        import importlib

        from judge.errors import refuse_windows

        for home in _HOMES.split() if name in __all__ else ():
            if home.startswith(("session", "commands", "record", "embedding")):
                refuse_windows()
            if value := getattr(importlib.import_module(f"judge.{home}"), name, None):
                return value
        raise AttributeError(f"module 'judge' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
