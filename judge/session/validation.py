"""How a problem's validators are called for a test: once under each subtask that holds it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from judge.graders.worker import Worker
from judge.model.package import Package, Scalar, Subtask, TestRecipe, Validator
from judge.model.problem import Test
from judge.session import jury


class Validation(NamedTuple):
    validator: Validator
    args: tuple[str, ...] = ()  # for a program
    keywords: tuple[tuple[str, Scalar], ...] = ()  # for a Python function
    subtask: str = ""
    env: tuple[tuple[str, str], ...] = ()


def validations(package: Package, recipe: TestRecipe) -> list[Validation]:
    if subtasks := [each for each in package.subtasks if each.holds(recipe.name)]:
        return subtask_validations(package, subtasks)
    return [
        Validation(each, recipe.validator_args.get(each.source.name, ()), env=tuple(recipe.validator_env.items()))
        for each in package.validators
        if each.source.name in recipe.validator_args or not each.only_where_named
    ]


def subtask_validations(package: Package, subtasks: Iterable[Subtask]) -> list[Validation]:
    return [
        Validation(validator, (), tuple(subtask.validator_args.items()), subtask.name)
        if validator.protocol == "python"
        else Validation(validator, ("--group", subtask.name, *_as_options(subtask.validator_args)), (), subtask.name)
        for subtask in subtasks
        for validator in package.validators
    ]


def first_error(worker: Worker, calls: Iterable[Validation], test: Test) -> str | None:
    """Why the input is not legal, if it is not."""
    for call in calls:
        if reason := jury.validation_error(
            worker, call.validator, test, call.args, dict(call.keywords), dict(call.env)
        ):
            return f"in group {call.subtask}: {reason}" if call.subtask else reason
    return None


def _as_options(args: Mapping[str, Scalar]) -> list[str]:
    words = {name: str(value).lower() if isinstance(value, bool) else str(value) for name, value in args.items()}
    return [word for name, value in words.items() for word in (f"--{name}", value)]
