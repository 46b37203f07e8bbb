"""Finds the attempts at a problem that is built with make. The Makefile knows which files belong, so all are kept."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from judge.downloads.code import Code
from judge.downloads.names import common_prefix, without_version
from judge.downloads.programs import MAX_DATA_BYTES, Program, attempt_folder
from judge.downloads.tree import SubmittedFile
from judge.languages.sources import MAKEFILE
from judge.model.problem import C_EXTENSIONS, HEADERS


def is_c_source(file: SubmittedFile) -> bool:
    return file.node.suffix in C_EXTENSIONS and file.node.suffix not in HEADERS


def find_projects(own: Sequence[SubmittedFile], others: Sequence[SubmittedFile], target: str) -> Iterator[Program]:
    """An attempt is a zip, an attempt's folder, a folder with a Makefile, or one version of a lone file.

    `others` match no problem, such as a Makefile or code that several problems share.
    """
    if any(map(_is_makefile, own)):
        others = [file for file in others if not _is_makefile(file)]
    attempts: dict[tuple[str, ...], list[SubmittedFile]] = defaultdict(list)
    for file in (*own, *others):
        attempts[attempt_folder(file)].append(file)
    for files in attempts.values():
        folders = {file.folders for file in files if _is_makefile(file)}
        tops = sorted(each for each in folders if not any(each[:end] in folders for end in range(len(each))))
        sources = list(filter(is_c_source, files))
        naming = {
            file.folders for file in files if _is_makefile(file) and Code(file).mentions(os.path.basename(target))
        }
        wanted = [top for top in tops if top in naming] or tops  # another may be for the student's own tests
        if not tops and len({without_version(Code(file).stem) for file in sources}) == 1:
            projects = [[each for each in files if each is file or not is_c_source(each)] for file in sources]
        else:
            projects = [[each for each in files if _top_of(each, tops) in (top, None)] for top in wanted] or [files]
        mine = set(map(id, own))
        yield from (
            _project(each, mine) for each in projects if any(id(file) in mine and is_c_source(file) for file in each)
        )


def _top_of(file: SubmittedFile, tops: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    return next((top for top in tops if file.folders[: len(top)] == top), None)


def _is_makefile(file: SubmittedFile) -> bool:
    return MAKEFILE.fullmatch(Code(file).stem + file.node.suffix) is not None


def _project(files: list[SubmittedFile], own: set[int]) -> Program:
    needed = [file for file in files if _is_makefile(file) or file.node.suffix in (*C_EXTENSIONS, ".mk")]
    top, codes = common_prefix([file.folders for file in needed]), list(map(Code, needed))
    kept, bytes_left = list(needed), MAX_DATA_BYTES
    for file in sorted((each for each in files if each not in needed), key=_size):
        if file.folders[: len(top)] == top and (bytes_left := bytes_left - _size(file)) >= 0:
            kept.append(file)
    kept.sort(key=lambda file: (file.site.number, len(file.name), file.name))  # so that the latest copy stays
    named = {"/".join((*file.folders[len(top) :], _name(file, codes))): file for file in kept}
    sources = [code for code in codes if id(code.file) in own and is_c_source(code.file)]
    return Program(max(sources, key=lambda code: (code.defines_main, -len(code.file.name))).file, needed, named)


def _size(file: SubmittedFile) -> int:
    return os.path.getsize(file.node.path)


def _name(file: SubmittedFile, codes: list[Code]) -> str:
    """Canvas calls a file that was handed in again shell-1.c, and the Makefile still asks for shell.c."""
    if file.folders or not file.site.number:  # the student chose this name
        return file.name
    code, others = Code(file), [each for each in codes if each.file is not file]
    if _is_makefile(file):
        return "Makefile"
    has_twin = any((each.stem, each.suffix) == (code.stem, code.suffix) for each in others)
    is_copy = any(each.mentions(f"{code.stem}.") for each in others) or not has_twin
    return (
        code.stem + code.suffix
        if is_copy and not any(each.mentions(code.submitted_stem) for each in others)
        else file.name
    )
