"""A handout's problem.yaml. It is written anew, since the original may name secret tests, seeds or comments."""

from collections.abc import Sequence

from judge.errors import UsageError
from judge.model.package import Package
from judge.model.problem import MIB, Checker, Limits, Test
from judge.problems.settings import FORMAT


def handout_settings(
    package: Package, limits: Limits, samples: Sequence[Test], unit_tests: list[str], libraries: list[str]
) -> dict[str, object]:
    rules = package.rules
    sizes = {"memory": limits.memory, "output": limits.output, "scratch": limits.scratch}
    settings = {
        "format": FORMAT,
        "name": package.title,
        "limits": {
            "time_limit": limits.time_s,
            **{name: size / MIB if size % MIB else size // MIB for name, size in sizes.items()},
            **({"time_factors": limits.time_factors} if limits.time_factors else {}),
        },
        "languages": list(rules.languages or ()),
        "file_name": list(rules.file_names),
        "unit_tests": unit_tests,
        "libraries": libraries,
        "groups": [{"name": "sample", "points": 0, "tests": ["*"]}] if unit_tests else [],
        "prompts": rules.ignore_prompts and "ignore",
        "checker": not unit_tests and _checker(package, samples),
        "interactor": rules.interactor and {"protocol": rules.interactor.name},
        "passes": rules.passes > 1 and rules.passes,
        "input_file": rules.input_file,
        "output_file": rules.output_file,
    }
    return {key: value for key, value in settings.items() if value}


def _checker(package: Package, samples: Sequence[Test]) -> dict[str, object]:
    """Refuses another judge's way of checking that this format would not follow exactly."""
    checker, interactor = package.checker, package.rules.interactor
    flags = {test.setup.checker_args for test in samples}
    settings = None
    if len(flags) == 1 and not (checker.then or checker.dialect or (interactor and interactor.dialect)):
        settings = _native_checker(checker, flags.pop())
    if not settings:
        remedy = "share its samples by hand"
        raise UsageError(f"{package.location}: a handout cannot check outputs as this package does; {remedy}")
    return settings


def _native_checker(checker: Checker, flags: Sequence[str]) -> dict[str, object] | None:
    if checker.source:
        return None if flags or checker.options.get("points") == "absolute" else {"protocol": checker.name}
    if checker.name != "kattis":
        return {"name": checker.name, **checker.options}
    ignore_case = "case_sensitive" not in flags
    match [flag for flag in flags if flag != "case_sensitive"]:
        case []:
            return {"name": "tokens", "ignore_case": ignore_case}
        case ["float_tolerance", tolerance]:
            return {"name": "floats", "tolerance": float(tolerance), "ignore_case": ignore_case}
    return None
