"""A language's self-test: a program that adds two numbers. CE and RE are given only where it passes."""

from collections.abc import Callable

from judge.errors import JudgeError
from judge.languages.builder import Builder
from judge.languages.catalog import C_FAMILY, Language, extension
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.model.problem import HEADERS, Files, Limits, Source
from judge.sandbox import streams
from judge.sandbox.client import Sandbox
from judge.sandbox.command import Kind

_LIMITS = Limits(time_s=10)


def require_usable_flags(
    builder: Builder, language: Language, flags: tuple[str, ...], included: Files, sandbox: Callable[[Kind], Sandbox]
) -> None:
    """Raises JudgeError if a problem's `compile_flags` keep even the self-test from compiling."""
    headers = tuple(file for file in included if extension(file[0]) in HEADERS)  # which -include may name
    files = (("main" + language.extensions[0], (language.hello or "").encode()), *headers)
    quiet = ("-w",) if language.id in C_FAMILY else ()
    try:
        builder.build(Source("self-test", files, language.id, flags=flags + quiet), sandbox)
    except CompileError as error:
        raise JudgeError(f"nothing compiles with the problem's `compile_flags`; correct them:\n{error}") from None


def run_self_test(builder: Builder, language: Language, sandbox: Callable[[Kind], Sandbox], afresh: bool) -> None:
    """Raises JudgeError if it fails. `afresh` ignores a cached build."""
    broken = f"{language.name} does not work here: a program that adds two numbers"
    source = Source("self-test", (("main", (language.hello or "").encode()),), language.id)
    try:
        program = builder.build(source, sandbox, afresh)
    except CompileError as error:
        raise JudgeError(f"{broken} does not compile: {error}") from None
    with streams.file_with(b"20 22\n") as given:
        run, output = sandbox("single").capture(program.command(_LIMITS), given)
    if run.exceeded == "cancelled":
        raise JudgeError("cancelled")
    if failure := failure_of(run, _LIMITS):
        raise JudgeError(f"{broken} {failure.message}")
    if output.split() != [b"42"]:
        raise JudgeError(f"{broken} printed {output[:60]!r}")
