"""Gradescope's weights: reads them from a test file without running it, and scores tests by them. Pure."""

import ast
import math
import warnings
from collections.abc import Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from judge.model.scoring import Case, Group
from judge.model.unit_tests import TestFile, UnitTest

_DECORATORS = ("weight", "partial_credit")


def written_weights(file: TestFile) -> list[UnitTest]:
    """The functions whose weight is a plain number. A problem's points must be known before anything runs."""
    code = dict(file.files)[file.name]
    if file.framework != "pytest" or b"gradescope_utils" not in code:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            found = dict(_weights_in(ast.parse(code), ""))
    except (SyntaxError, ValueError):  # it is reported when the tests are listed
        return []
    return [UnitTest(name, file.name, "", weight=weight) for name, weight in found.items()]


def weight_of(test: UnitTest) -> Fraction:
    return Fraction() if test.sample else Fraction(str(test.weight or 0))


def weighted(group: Group, weights: Sequence[Fraction]) -> Group:
    """Where each test earns its part, the parts follow the weights."""
    cases = [each for each in group.members if isinstance(each, Case)]
    if group.rule == "sum" and (total := sum(weights[case.test] for case in cases)):
        parts = (Case(case.test, group.points * weights[case.test] / total) for case in cases)
        return replace(group, members=tuple(parts))
    members = (weighted(each, weights) if isinstance(each, Group) else each for each in group.members)
    return replace(group, members=tuple(members))


def _weights_in(parent: ast.Module | ast.ClassDef, prefix: str) -> Iterator[tuple[str, float]]:
    for node in parent.body:
        if isinstance(node, ast.ClassDef):
            yield from _weights_in(node, f"{prefix}{node.name}::")
        for decorator in reversed(node.decorator_list) if isinstance(node, ast.FunctionDef) else ():
            match decorator:
                case ast.Call(ast.Name(name) | ast.Attribute(_, name), [ast.Constant(int() | float() as weight)]):
                    if name in _DECORATORS and weight < math.inf and isinstance(node, ast.FunctionDef):
                        yield prefix + node.name, weight
