"""Chooses the grader for a problem."""

from judge.graders.base import Grader
from judge.graders.batch import BatchGrader
from judge.model.problem import Checker, Rules


def new_grader(rules: Rules, checker: Checker) -> Grader:
    """Each submission needs its own: a Python checker keeps its state between the checks of one grader."""
    if rules.unit_tests:
        from judge.graders.unit.grader import UnitTestGrader

        return UnitTestGrader(rules, checker)
    if rules.output_only:
        from judge.graders.output_only import OutputOnlyGrader

        return OutputOnlyGrader(rules, checker)
    if rules.interactor and rules.interactor.name == "cms":
        from judge.graders.communication import CommunicationGrader

        return CommunicationGrader(rules, checker, rules.interactor)
    if rules.interactor:
        from judge.graders.interactive import InteractiveGrader

        return InteractiveGrader(rules, checker, rules.interactor)
    return BatchGrader(rules, checker)
