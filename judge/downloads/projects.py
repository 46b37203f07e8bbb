"""Finds the attempts at a problem that is built with make. The Makefile knows which files belong, so all are kept."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from judge.downloads.code import Code
from judge.downloads.names import common_prefix, without_version
from judge.downloads.programs import MAX_DATA_BYTES, Program, attempt_folder
from judge.downloads.tree import SubmittedFile
from judge.languages.sources import MAKEFILE
from judge.model.problem import HEADERS


def is_makefile(file: SubmittedFile) -> bool:
    return MAKEFILE.fullmatch(Code(file).stem + file.node.suffix) is not None


def find_projects(files: Sequence[SubmittedFile], extensions: Collection[str]) -> Iterator[Program]:
    """An attempt is a zip, an attempt's folder, a folder with a Makefile, or one version of a lone file."""
    tops = [file.folders for file in files if is_makefile(file)]
    attempts: dict[tuple[str, ...], list[SubmittedFile]] = defaultdict(list)
    for file in files:
        least = attempt_folder(file)
        above = [top for top in tops if len(top) >= len(least) and file.folders[: len(top)] == top]
        attempts[min(above, key=len, default=least)].append(file)
    for top, own in attempts.items():
        sources = [file for file in own if file.node.suffix in extensions]
        if top not in tops and any(other[: len(top)] == top for other in tops):
            continue  # these lie outside every Makefile's folder
        if top not in tops and len({without_version(Code(file).stem) for file in sources}) == 1:
            yield from (_project([file], [each for each in own if each not in sources]) for file in sources)
        elif sources:
            yield _project(sources, [file for file in own if file not in sources])


def _project(sources: list[SubmittedFile], others: list[SubmittedFile]) -> Program:
    needed = sources + [file for file in others if is_makefile(file) or file.node.suffix in HEADERS]
    top, codes = common_prefix([file.folders for file in needed]), list(map(Code, needed))
    kept, bytes_left = list(needed), MAX_DATA_BYTES
    for file in sorted(
        (each for each in others if each not in needed), key=lambda each: os.path.getsize(each.node.path)
    ):
        if file.folders[: len(top)] == top and (bytes_left := bytes_left - os.path.getsize(file.node.path)) >= 0:
            kept.append(file)
    kept.sort(key=lambda file: (file.site.number, len(file.name), file.name))  # so that the latest copy stays
    named = {"/".join((*file.folders[len(top) :], _name(file, codes))): file for file in kept}
    return Program(next((code.file for code in codes if code.defines_main), sources[0]), needed, named)


def _name(file: SubmittedFile, codes: list[Code]) -> str:
    """A course site calls a file that was handed in again shell-1.c, and the Makefile still asks for shell.c."""
    code = Code(file)
    if is_makefile(file):
        return "Makefile"
    is_asked_for = any(each.mentions(code.submitted_stem) for each in codes if each.file is not file)
    return file.name if is_asked_for else code.stem + code.suffix
