"""Names the Python unit tests that a submission could fool."""

from collections import defaultdict
from collections.abc import Iterator

from judge.graders.unit.grader import file_of
from judge.model.problem import Problem


def protection_warnings(problem: Problem) -> Iterator[str]:
    by_reason, resting_on_eq = defaultdict(list), []
    for test in problem.tests if problem.rules.unit_tests else ():
        file = file_of(test)
        if file.why_in_process:
            by_reason[file.why_in_process].append(test.name)
        elif file.isolation and file.isolation.rests_on_eq:
            resting_on_eq.append(test.name)
    for reason, names in by_reason.items():
        yield f"{problem.name}: unprotected, in the submission's process: {', '.join(names)} ({reason})"
    if resting_on_eq:
        names, remedy = resting_on_eq, "compare plain values too, such as the objects' attributes"
        yield f"{problem.name}: these rest on the submission's own __eq__: {', '.join(names)}; {remedy}"
