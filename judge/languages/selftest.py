"""A language's self-test. A submission is charged with CE or RE only where the self-test passes."""

from judge.errors import JudgeError
from judge.graders.worker import Worker
from judge.languages.catalog import Language
from judge.languages.classify import failure_of
from judge.languages.compiler import CompileError
from judge.model.problem import Limits, Source
from judge.sandbox import streams

_LIMITS = Limits(time_s=10)


def require_working(worker: Worker, language: Language, afresh: bool = False) -> None:
    """A cached build says nothing of a compiler that has broken since, so one in doubt compiles afresh."""
    afresh = afresh or worker.builder.compiler_failed(language)
    if language.hello is None or (language.id in worker.healthy_languages and not afresh):
        return
    if defect := _defect(worker, Source("self-test", (("main", language.hello.encode()),), language.id), afresh):
        raise JudgeError(f"{language.name} does not work here: a program that adds two numbers {defect}")
    worker.healthy_languages.add(language.id)


def _defect(worker: Worker, source: Source, afresh: bool) -> str | None:
    try:
        program = worker.builder.build(source, lambda: worker.sandbox(forks=True), afresh)
    except CompileError as error:
        return f"does not compile: {error}"
    with streams.holding(b"20 22\n") as given:
        run, output = worker.capture(program.command(_LIMITS), [given.fileno()], forks=False)
    if run.exceeded == "cancelled":
        raise JudgeError("cancelled")
    if failure := failure_of(run, _LIMITS):
        return failure.message
    return None if output.split() == [b"42"] else f"printed {output[:60]!r}"
