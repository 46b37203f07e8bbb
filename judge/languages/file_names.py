"""Gives a submission's files the names that its problem asks for, so that `Stack (1).py` can be imported as stack."""

import os
import re
from collections.abc import Sequence

from msgspec.structs import replace

from judge.languages.catalog import C_FAMILY, Language, extension
from judge.model.problem import HEADERS, Source

_TEST_FILE = r"test_.*|.*_test|conftest|.*Tests?"


def with_names(source: Source, language: Language, wanted: Sequence[str]) -> Source:
    """A name such as add.cpp serves every language: a Python file becomes add.py."""
    files, entry = dict(source.files), source.entry
    headers = [name for name in wanted if extension(name) in HEADERS] if language.id in C_FAMILY else []
    code = [
        name if extension(name) in language.extensions else os.path.splitext(name)[0] + language.extensions[0]
        for name in wanted
        if extension(name) not in HEADERS
    ]
    for name in (name for name in code + headers if name not in files):
        others = [each for each in files if each not in code + headers]
        if name in headers:
            found = _headers_for(name, others, is_only_file=len(files) == 1 and len(wanted) == 1)
        else:
            found = _code_for(name, others, language, is_only_file=len(files) == 1, is_only_name=len(code) == 1)
        if len(found) == 1:
            moves = _with_neighbours(found[0], name, others, taken=[*files, name])
            files = {moves.get(each, each): content for each, content in files.items()}
            entry = entry and moves.get(entry, entry)
    return replace(source, files=tuple(sorted(files.items())), entry=entry, language=language.id) if wanted else source


def _headers_for(name: str, others: list[str], is_only_file: bool) -> list[str]:
    return [each for each in others if is_only_file or (extension(each) in HEADERS and is_version_of(each, name))]


def _code_for(name: str, others: list[str], language: Language, is_only_file: bool, is_only_name: bool) -> list[str]:
    code = [
        each
        for each in others
        if extension(each) in language.extensions or (is_only_file and extension(each) not in HEADERS)
    ]
    found = [each for each in code if is_version_of(each, name)]
    if found or not is_only_name:
        return found
    return [each for each in code if len(code) == 1 or not re.fullmatch(_TEST_FILE, _stem(each))]


def is_version_of(name: str, wanted: str) -> bool:
    """Whether `name` is `wanted` apart from its folder, its case, or a copy's number, as in Stack (1).py."""
    return re.fullmatch(rf"(?i){re.escape(_stem(wanted))}( ?\(\d+\)|-\d+| - copy)*", _stem(name)) is not None


def _with_neighbours(old: str, new: str, names: Sequence[str], taken: Sequence[str]) -> dict[str, str]:
    """New names by old ones. When src/stack.py becomes stack.py, src/node.py must become node.py to be imported."""
    folder = os.path.dirname(old) + "/"
    inside = [name for name in names if name.startswith(folder)]
    moves = {name: os.path.join(os.path.dirname(new), name.removeprefix(folder)) for name in inside}
    return {name: moved for name, moved in moves.items() if moved not in taken} | {old: new}


def _stem(name: str) -> str:
    return os.path.splitext(os.path.basename(name))[0]
