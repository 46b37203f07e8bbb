"""Gives a submission's files the names that its problem asks for, so that `Stack (1).py` can be imported as stack."""

import os
import re
from collections.abc import Sequence

from msgspec.structs import replace

from judge.languages.catalog import Language, extension
from judge.model.problem import Source

_TEST_FILE = r"test_.*|.*_test|conftest|.*Tests?"


def with_names(source: Source, language: Language, wanted: Sequence[str]) -> Source:
    """A name such as add.cpp serves every language: a Python file becomes add.py."""
    files, entry = dict(source.files), source.entry
    names = [
        name if extension(name) in language.extensions else os.path.splitext(name)[0] + language.extensions[0]
        for name in wanted
    ]
    for name in (name for name in names if name not in files):
        others = [each for each in files if each not in names]
        code = [each for each in others if extension(each) in language.extensions or len(files) == 1]
        found = [each for each in code if is_version_of(each, name)]
        if not found and len(names) == 1:
            found = [each for each in code if len(code) == 1 or not re.fullmatch(_TEST_FILE, _stem(each))]
        if len(found) == 1:
            moves = _with_neighbours(found[0], name, others, taken=[*files, name])
            files = {moves.get(each, each): content for each, content in files.items()}
            entry = entry and moves.get(entry, entry)
    return replace(source, files=tuple(sorted(files.items())), entry=entry, language=language.id) if names else source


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
