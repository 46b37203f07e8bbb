"""Calls a problem's generator, validators and reference solver."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.cache import blobs
from judge.errors import JudgeError
from judge.formats.generator_commands import arguments_of, largest_number
from judge.graders.base import Pass
from judge.graders.external import read_output_file
from judge.graders.hosting import with_host
from judge.graders.kinds import new_grader
from judge.graders.sources import for_rules, for_tests, working_files
from judge.graders.worker import Worker
from judge.languages.classify import failure_of
from judge.model.package import Generation, Generator, Package, Validator
from judge.model.problem import TOOL_LIMITS, Problem, Source, Test
from judge.sandbox import streams

_LOWERED_LIMITS = replace(TOOL_LIMITS, time_s=1)
_SOLVER_SLACK = 5  # times the time limit; whether the solver keeps the limit itself is for `verify` to say


def program_of(tool: Generator | Validator) -> Source:
    return with_host(tool.source) if tool.protocol == "python" else tool.source


def generate(worker: Worker, call: Generation) -> bytes:
    source = call.generator.source
    if call.generator.protocol == "python":
        with streams.empty_file() as file:
            request = {"seed": call.seed, "size": call.size, "args": call.args}
            worker.host(source, "generate").call(object(), request, [file.fileno()])
            return streams.contents(file, TOOL_LIMITS.output)
    # With lowered numbers it may never end, as when it looks for ten edges between two vertices.
    limits = _LOWERED_LIMITS if call.lowered and call.size < largest_number(call) else TOOL_LIMITS
    program = worker.tool(source)
    command = program.command(limits, *arguments_of(call))
    with streams.file_with(b"") as nothing:
        run, output = worker.sandbox("tools").capture(replace(command, files=program.working_files()), nothing)
    if failure := failure_of(run, limits):
        raise JudgeError(f"{source.name} {failure.message}")
    if not call.produces:
        return output
    made = read_output_file(f"{worker.sandbox('tools').scratch}/{call.produces}", TOOL_LIMITS.output)
    if made is None:
        raise JudgeError(f"{source.name} did not write the file {call.produces}")
    return made


def generate_with_choices(
    worker: Worker, call: Generation, replay: Sequence[int] | None
) -> tuple[bytes, tuple[int, ...]] | None:
    """An input and the random choices that made it: those of `replay`, or else of the seed. A program gives none.

    None if the generator wanted far more choices than `replay` holds. Calls share one copy of the generator,
    since shrinking makes thousands.
    """
    if call.generator.protocol != "python":
        return generate(worker, call), ()
    choices = None if replay is None else [f"{choice:x}" for choice in replay]
    request = {"seed": call.seed, "size": call.size, "args": call.args, "replay": choices}
    with streams.empty_file() as made:
        reply = worker.host(call.generator.source, "generate").call(generate_with_choices, request, [made.fileno()])
        if reply.choices is None:
            return None
        return streams.contents(made, TOOL_LIMITS.output), tuple(int(choice, 16) for choice in reply.choices)


def validation_error(
    worker: Worker,
    validator: Validator,
    test: Test,
    args: Sequence[str],
    keywords: Mapping[str, object],
    env: Mapping[str, str],
) -> str | None:
    """Why the input is not legal, if it is not. A program gets `args` and `env`, and a Python function `keywords`."""
    with streams.copy_of(test.input.path) as file:
        if validator.protocol == "python":
            return worker.host(validator.source, "validate").call(object(), {"args": keywords}, [file.fileno()]).message
        program = worker.tool(for_tests(validator.source, lambda: test.blobs, worker.builder))
        limits = validator.limits or TOOL_LIMITS
        command, files = program.command(limits, *args), program.working_files() + test.setup.files
        if validator.input_file:
            files += ((validator.input_file, Path(test.input.path).read_bytes()),)
        command = replace(command, files=files, env={**command.env, **env})
        run, output = worker.sandbox("tools").capture(command, file)
    if run.exceeded and (failure := failure_of(run, limits)):
        raise JudgeError(f"{validator.source.name} {failure.message}")
    if not run.signal and run.exit_code in validator.valid_exits:
        return None
    last_line = text.tail(run.stderr or output).rpartition("\n")[2]
    return last_line or f"{validator.source.name} rejected it"


def solve(worker: Worker, solution: Source, problem: Problem | Package, test: Test) -> bytes:
    """What the solver prints or writes, or for an interactive problem, what the interactor writes."""
    limits, rules = problem.limits, replace(problem.rules, output_only=False)  # there too, a program makes answers
    time_s = max(limits.time_s * _SOLVER_SLACK, TOOL_LIMITS.time_s)
    generous = replace(TOOL_LIMITS, time_s=time_s, memory=max(limits.memory, TOOL_LIMITS.memory))
    generous = replace(generous, processes=limits.processes)
    language = worker.builder.catalog.of(solution)
    whole = for_rules(solution, language, rules)
    command = worker.tool(whole).command(generous)
    command = replace(command, files=command.files or working_files(whole, language, rules))
    done = new_grader(rules, problem.checker).execute(worker, Pass(command, test))
    if (result := done.interactor_result) and not result.share and (done.rejected_first or done.run.succeeded):
        raise JudgeError(f"the interactor rejects {solution.name}: {result.message}")
    if failure := failure_of(done.run, generous):
        raise JudgeError(f"{solution.name} {failure.message}")
    if done.output is None:
        raise JudgeError(f"{solution.name} did not write {rules.output_file}")
    if rules.passes > 1 and rules.interactor and rules.interactor.name == "testlib":
        rest = replace(problem, rules=replace(rules, passes=rules.passes - 1))
        return solve(worker, solution, rest, replace(test, input=blobs.store(worker.builder.cache, done.output)))
    return done.output
