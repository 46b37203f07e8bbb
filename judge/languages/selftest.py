"""A language's self-test: a program that adds two numbers. CE and RE are given only where it passes."""

from collections.abc import Callable

from judge.errors import JudgeError
from judge.languages.builder import Builder
from judge.languages.catalog import Language
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.model.problem import Limits, Source
from judge.sandbox import streams
from judge.sandbox.client import Sandbox

_LIMITS = Limits(time_s=10)


def run_self_test(builder: Builder, language: Language, sandbox: Callable[[bool], Sandbox], afresh: bool) -> None:
    """Raises JudgeError if it fails. `sandbox(forks)` gives a sandbox, and `afresh` ignores a cached build."""
    broken = f"{language.name} does not work here: a program that adds two numbers"
    source = Source("self-test", (("main", (language.hello or "").encode()),), language.id)
    try:
        program = builder.build(source, sandbox, afresh)
    except CompileError as error:
        raise JudgeError(f"{broken} does not compile: {error}") from None
    with streams.file_with(b"20 22\n") as given:
        run, output = sandbox(False).capture(program.command(_LIMITS), given)
    if run.exceeded == "cancelled":
        raise JudgeError("cancelled")
    if failure := failure_of(run, _LIMITS):
        raise JudgeError(f"{broken} {failure.message}")
    if output.split() != [b"42"]:
        raise JudgeError(f"{broken} printed {output[:60]!r}")
