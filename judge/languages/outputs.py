"""A submission to an output-only problem: which of its files is for which test."""

from collections.abc import Iterable

from judge.errors import UsageError
from judge.model.problem import OUTPUTS, Problem, Setup, Source


def files_for(setup: Setup, names: Iterable[str]) -> list[str]:
    """The submitted files that are for a test. Their folders and the case of their names do not matter."""
    wanted = {name.lower() for name in setup.output_names}
    return sorted(name for name in names if name.rpartition("/")[2].lower() in wanted)


def require_outputs(source: Source, problem: Problem) -> None:
    """A program, or files with other names, are a mistake to mend, and not a wrong answer to every test."""
    if source.language == OUTPUTS and not problem.rules.output_only:
        raise UsageError("this problem takes a program, not output files", subject=source.name)
    if problem.rules.output_only and not any(files_for(test.setup, dict(source.files)) for test in problem.tests):
        remedy = f"submit the outputs themselves, with names such as {problem.tests[-1].setup.output_names[0]}"
        raise UsageError("this problem is output-only, and no file is for a test", subject=source.name, remedy=remedy)
