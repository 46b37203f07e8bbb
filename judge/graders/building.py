"""Builds a submission, and decides whose fault it is if that fails."""

import contextlib

from msgspec.structs import replace

from judge.errors import JudgeError
from judge.graders.worker import Worker
from judge.languages import make
from judge.languages.catalog import C_FAMILY, Language, extension
from judge.languages.compiler import CompileError
from judge.languages.layout import included_for
from judge.languages.program import Program
from judge.languages.selftest import require_usable_flags
from judge.model.problem import Rules, Source


def build_submission(worker: Worker, source: Source, language: Language, rules: Rules) -> Program:
    """Raises CompileError, or JudgeError if the machine or the problem is to blame."""
    provided = included_for(language, rules.included)
    try:
        return worker.build(source)
    except CompileError as error:
        worker.require_working(language)
        if source.flags and language.hello:
            require_usable_flags(worker.builder, language, source.flags, provided, worker.sandbox)
        if source.make and make.blames_makefile(error) and any(make.is_makefile(name) for name, _ in provided):
            raise JudgeError(f"the problem's Makefile does not work here:\n{error}") from None
        if rules.unit_tests and language.id in C_FAMILY:  # an old copy or a demo may lie beside what is tested
            wanted = {*rules.file_names, *dict(provided)}
            files = tuple(
                each for each in source.files if each[0] in wanted or extension(each[0]) not in language.extensions
            )
            if files != source.files and not wanted.isdisjoint(dict(files).keys() - dict(provided).keys()):
                with contextlib.suppress(CompileError):
                    return worker.build(replace(source, files=files))
        raise
