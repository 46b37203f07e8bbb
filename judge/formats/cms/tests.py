"""A task's tests: the files in input/ and output/, and for those that are missing, how the plan makes them."""

import re

from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.cms.plan import VALIDATED_FILE, Call, Plan, PlannedTest
from judge.formats.cms.programs import Programs
from judge.formats.cms.scoring import codename
from judge.formats.folder import Folder
from judge.formats.foreign import Paths
from judge.model.package import Generation, Generator, TestRecipe, Validator
from judge.model.problem import Setup

_PUBLIC = r"(\./)?(testo|statement|att)/.*"  # an input that is copied from there is one that contestants see
_USUAL_VALIDATION = Call(None, (VALIDATED_FILE, "1"))


def count_inputs(folder: Folder) -> int:
    """How many of input0.txt, input1.txt and so on there are, before the first that is missing."""
    names = {path.name for path in folder.entries(folder.path / "input")}
    return next(index for index in range(len(names) + 1) if f"input{index}.txt" not in names)


def read_tests(
    folder: Folder, programs: Programs, plan: Plan | None, count: int, output_only: bool
) -> list[TestRecipe]:
    paths, tests = Paths(folder, folder.path), []
    for index in range(count):
        planned = plan.tests[index] if plan and index < len(plan.tests) else PlannedTest(folder.location)
        given, answer = paths.find(f"input/input{index}.txt"), paths.find(f"output/output{index}.txt")
        if not given and planned.copy is not None:
            given = programs.named(planned.copy, planned.place)
        tests.append(
            TestRecipe(
                name=codename(index),
                input=str(given) if given else None,
                answer=str(answer) if answer else None,
                sample=not output_only and re.fullmatch(_PUBLIC, planned.copy or "") is not None,
                generation=None if given else _generation(programs, planned, index),
                setup=Setup(output_names=(f"output_{codename(index)}.txt",) if output_only else ()),
            )
        )
    for index in range(count, count_inputs(folder)):
        folder.pass_over(folder.path / f"input/input{index}.txt", f"the task has only {count} tests")
    return tests


def _generation(programs: Programs, planned: PlannedTest, index: int) -> Generation:
    path = None
    if call := planned.call:
        usual = ("gen/generator", "gen/generatore")
        path = programs.named(call.program, planned.place) if call.program else programs.find(*usual)
    if not (call and path):
        raise UsageError(f"{planned.place}: input/input{index}.txt is missing, and no generator makes it; add either")
    return Generation(Generator(programs.required(path), "program"), 0, 0, argv=call.args)


def with_validators(
    tests: list[TestRecipe], programs: Programs, plan: Plan | None, notes: list[str]
) -> tuple[tuple[TestRecipe, ...], tuple[Validator, ...]]:
    """Each test is validated for the subtask that lists it, as task-maker calls the validator."""
    subtasks = plan.subtasks if plan else []
    calls = [(each.validator, each.name, each.tests) for each in subtasks]
    validators, validated = {}, list(tests)
    for number, (call, name, indexes) in enumerate(calls or [(_USUAL_VALIDATION, "", list(range(len(tests))))]):
        if not (call and (validator := _validator(programs, call, notes))):
            continue
        validators[validator.source.name] = validator
        for index in (index for index in indexes if index < len(tests)):
            env = {"TM_SUBTASK": str(number), "TM_SUBTASK_NAME": name, "TM_TESTCASE": str(index)}
            args = {validator.source.name: call.args}
            validated[index] = replace(tests[index], validator_args=args, validator_env=env)
    return tuple(validated), tuple(validators.values())


def _validator(programs: Programs, call: Call, notes: list[str]) -> Validator | None:
    """The task can be judged without it, so one that cannot be read is only skipped."""
    try:
        usual = ("gen/validator", "gen/valida")
        path = programs.named(call.program, "gen/cases.gen") if call.program else programs.find(*usual)
        source = programs.required(path) if path else None
    except UsageError as error:
        notes.append(f"skipped a validator: {error}")
        return None
    return Validator(source, "program", (0,), input_file=VALIDATED_FILE, only_where_named=True) if source else None
