"""Calls a problem's generator, validators and reference solver."""

from collections.abc import Sequence

from msgspec.structs import replace

from judge import text
from judge.errors import JudgeError
from judge.grading.classify import failure_of
from judge.grading.hosting import with_host
from judge.grading.program import TOOL_LIMITS
from judge.grading.worker import Worker
from judge.model.package import Generation, Generator, Validator
from judge.model.problem import Blob, Limits, Source
from judge.sandbox import streams

_SOLVER_SLACK = 5  # times the time limit; whether the solver keeps the limit itself is for `verify` to say


def program_of(tool: Generator | Validator) -> Source:
    return with_host(tool.source) if tool.protocol == "python" else tool.source


def generate(worker: Worker, call: Generation) -> bytes:
    source = call.generator.source
    if call.generator.protocol == "python":
        with streams.blank() as made:
            request = {"seed": call.seed, "size": call.size, "args": call.args}
            worker.host(source, "generate").call(object(), request, [made.fileno()])
            return streams.contents(made, TOOL_LIMITS.output)
    args = [str(call.seed), str(call.size), *(f"{name}={value}" for name, value in call.args.items())]
    with streams.holding(b"") as nothing:
        run, output = worker.capture(worker.tool(source).command(TOOL_LIMITS, *args), [nothing.fileno()], forks=True)
    if failure := failure_of(run, TOOL_LIMITS):
        raise JudgeError(f"{source.name} {failure.message}")
    return output


def trace(worker: Worker, call: Generation, replay: Sequence[int] | None) -> tuple[bytes, tuple[int, ...]] | None:
    """An input and the choices that made it, which follow `replay`, or else the seed. A program shows no choices.

    None if the generator wanted far more choices than `replay` holds. Calls share one copy of the generator,
    since shrinking makes thousands.
    """
    if call.generator.protocol != "python":
        return generate(worker, call), ()
    choices = None if replay is None else [f"{choice:x}" for choice in replay]
    request = {"seed": call.seed, "size": call.size, "args": call.args, "replay": choices}
    with streams.blank() as made:
        reply = worker.host(call.generator.source, "generate").call(trace, request, [made.fileno()])
        if reply.choices is None:
            return None
        return streams.contents(made, TOOL_LIMITS.output), tuple(int(choice, 16) for choice in reply.choices)


def objection(worker: Worker, validator: Validator, given: Blob) -> str | None:
    """Why the input is not legal, if it is not."""
    with streams.copy_of(given.path) as file:
        if validator.protocol == "python":
            return worker.host(validator.source, "validate").call(object(), {}, [file.fileno()]).message
        run, output = worker.capture(worker.tool(validator.source).command(TOOL_LIMITS), [file.fileno()], forks=True)
    if run.exceeded and (failure := failure_of(run, TOOL_LIMITS)):
        raise JudgeError(f"{validator.source.name} {failure.message}")
    if not run.signal and run.exit_code in validator.valid_exits:
        return None
    said = text.tail(run.stderr or output).rpartition("\n")[2]
    return said or f"{validator.source.name} rejected it"


def solve(worker: Worker, solution: Source, limits: Limits, given: Blob) -> bytes:
    time_s = max(limits.time_s * _SOLVER_SLACK, TOOL_LIMITS.time_s)
    generous = replace(TOOL_LIMITS, time_s=time_s, memory=max(limits.memory, TOOL_LIMITS.memory))
    with streams.copy_of(given.path) as file:
        run, output = worker.capture(worker.tool(solution).command(generous), [file.fileno()], forks=False)
    if failure := failure_of(run, generous):
        raise JudgeError(f"{solution.name} {failure.message}")
    return output
