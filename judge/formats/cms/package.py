"""Reads a CMS or task-maker task, using the other modules of this folder for its parts."""

import re
from fractions import Fraction
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.cms.plan import Plan, read_plan
from judge.formats.cms.programs import DEFINES, DRIVERS, Programs
from judge.formats.cms.scoring import per_test, planned_scoring, stated_scoring, states_scoring
from judge.formats.cms.settings import Settings, read_settings
from judge.formats.cms.solutions import is_official, read_examples, read_solutions
from judge.formats.cms.statement import statement_files
from judge.formats.cms.tests import count_inputs, read_tests, with_validators
from judge.formats.folder import Folder
from judge.formats.foreign import output_limit
from judge.formats.kattis.languages import require_runnable
from judge.languages.catalog import Catalog
from judge.model.package import Package
from judge.model.problem import CHECK_TIME_S, MIB, TOOL_LIMITS, Checker, Limits, Rules
from judge.model.scoring import Group
from judge.yamlfile import YamlFile

_UNSTATED_TIME_S, _UNSTATED_MIB = 10.0, 2048  # CMS would have no limit at all


def read(folder: Folder, path: Path, catalog: Catalog) -> Package:
    file, notes, is_original = folder.yaml(path), list[str](), path.suffix == ".orig"
    settings, programs = read_settings(file, is_original, notes), Programs(folder, catalog)
    plan, rules = read_plan(folder), _rules(folder, settings, programs)
    source = programs.find("check/checker", "cor/correttore") if not rules.interactor else None
    checker = Checker("cms", programs.required(source)) if source else Checker("lines", dialect="cms")
    count = _test_count(folder, file, settings, plan)
    recipes = read_tests(folder, programs, plan, count, rules.output_only)
    tests, validators = with_validators(recipes, programs, plan, notes)
    if states_scoring(settings):
        scoring = stated_scoring(file, settings, plan, count, has_shares=bool(source or rules.interactor))
    else:
        scoring = _usual_scoring(folder, settings, plan, count, is_original, notes)
    solutions = read_solutions(folder)
    solution = next(filter(is_official, solutions), None)
    unanswered = None if rules.interactor else next((test for test in tests if not test.answer), None)
    if unanswered and not solution:
        missing = f"output/output{int(unanswered.name)}.txt"
        raise UsageError(f"{folder.location}: {missing} is missing; add it, or sol/solution.* in a known language")
    if unanswered and solution:
        require_runnable(solution, catalog)
    statement = next(iter(statement_files(folder, settings.primary_language).values()), None)
    return Package(
        name=folder.name,
        title=str(settings.title or settings.name or folder.name),
        location=folder.location,
        folders=tuple(map(str, folder.roots)),
        statement=folder.text(statement) if statement else "",
        limits=replace(_limits(settings, notes), output=output_limit(tests)),
        rules=rules,
        checker=checker,
        tests=tests,
        scoring=scoring,
        solution=solution if unanswered else None,
        validators=validators,
        examples=() if rules.output_only else read_examples(solutions, programs, tests, scoring, notes),
        answers_are_outputs=source is None,
        notes=tuple(dict.fromkeys(notes)),
    )


def _test_count(folder: Folder, file: YamlFile, settings: Settings, plan: Plan | None) -> int:
    if plan and settings.n_input not in (None, len(plan.tests)) and not states_scoring(settings):
        file.fail(("n_input",), f"n_input is {settings.n_input}, but gen/ lists {len(plan.tests)} tests; correct one")
    if count := settings.n_input or (len(plan.tests) if plan else count_inputs(folder)):
        return count
    raise UsageError(f"{folder.location}: has no tests; add gen/GEN, or input/input0.txt and output/output0.txt")


def _usual_scoring(
    folder: Folder, settings: Settings, plan: Plan | None, count: int, is_original: bool, notes: list[str]
) -> Group:
    subtasks = plan.subtasks if plan else []
    if settings.score_type or settings.score_type_parameters is not None:
        if not is_original:
            notes.append("passed over score_type, as CMS does: it needs score_type_parameters and n_input too")
        elif settings.score_type not in ("min", "GroupMin"):
            raise UsageError(f"{folder.location}: score_type in task.yaml.orig is not supported, except for `min`")
    if not (plan and subtasks):
        return per_test(Fraction(str(settings.total_value)), count)
    if is_original and len(subtasks) == 1 and not settings.score_type:  # task-maker's own default
        return per_test(subtasks[0].points, count)
    return planned_scoring(plan, folder.location)


def _limits(settings: Settings, notes: list[str]) -> Limits:
    unstated = {f"{_UNSTATED_TIME_S:g} s": settings.time_limit, f"{_UNSTATED_MIB} MiB": settings.memory_limit}
    if not settings.output_only and (used := [value for value, stated in unstated.items() if not stated]):
        notes.append(f"task.yaml leaves out a limit; using {' and '.join(used)}")
    return Limits(
        time_s=float(settings.time_limit or _UNSTATED_TIME_S),
        memory=round((settings.memory_limit or _UNSTATED_MIB) * MIB),
    )


def _rules(folder: Folder, settings: Settings, programs: Programs) -> Rules:
    if unsupported := programs.find("check/controller", "cor/controller"):
        folder.fail(unsupported, "a task with a controller is not supported; one with a manager is")
    manager = None if settings.output_only else programs.find("check/manager", "cor/manager")
    drivers = programs.drivers("stub" if manager else "grader")
    name = str(settings.name or folder.name)
    rules = Rules(
        included=drivers or {},
        driver_names=DRIVERS if drivers else (),
        languages=tuple(drivers) if drivers and not settings.output_only else None,
        # A grader in Python imports the submission by the task's name.
        file_names=(name,) if "python" in (drivers or ()) and re.fullmatch(r"\w+", name) else (),
        output_only=settings.output_only,
        defines=DEFINES,
    )
    if not manager:
        return replace(rules, input_file=settings.infile or None, output_file=settings.outfile or None)
    fifos = settings.user_io == "fifo_io" if settings.user_io else bool(drivers)
    time_s = max(settings.num_processes * ((settings.time_limit or _UNSTATED_TIME_S) + 1), CHECK_TIME_S)
    options = {"processes": settings.num_processes, "fifos": fifos}
    limits = replace(TOOL_LIMITS, time_s=time_s)
    return replace(rules, interactor=Checker("cms", programs.required(manager), options, limits=limits))
