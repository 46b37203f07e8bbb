"""Chooses which C and C++ files go into each of the builds that make a test program. Pure."""

import os
import re
from collections.abc import Collection

from judge.languages.c_frameworks import FRAMEWORKS, frameworks_in, includes_in
from judge.languages.catalog import extension
from judge.model.problem import C_EXTENSIONS, Files


def is_code(name: str) -> bool:
    return extension(name) in C_EXTENSIONS


def without_tests(files: Files, wanted: Collection[str]) -> Files:
    """Students often hand in the tests and the framework too. Neither is needed, and they might not compile."""

    def is_test(name: str, content: bytes) -> bool:
        return any(re.fullmatch(each.own_files, name) for each in FRAMEWORKS.values()) or bool(frameworks_in([content]))

    return tuple(file for file in files if file[0] in wanted or not is_test(*file)) or files


def included_by(tests: Files, submitted: Files, expected: Collection[str]) -> Files:
    """The submitted files that the tests include, directly or not.

    A test reaches only an `expected` name, so that a file called vector or stdio.h takes no header's place.
    """
    taken = dict(tests)
    left = {name: content for name, content in submitted if name not in taken}
    found: dict[str, bytes] = {}
    unread = [(content, False) for _, content in tests]
    while unread:
        content, is_submitted = unread.pop()
        wanted = set(map(os.path.basename, includes_in(content)))
        for name in [name for name in left if os.path.basename(name) in wanted and (is_submitted or name in expected)]:
            found[name] = left.pop(name)
            unread.append((found[name], True))
    return tuple(sorted(found.items()))


def include_flags(names: Collection[str]) -> tuple[str, ...]:
    """So that each of these files is found by its bare name, and by its folder's name with it."""
    folders = {os.path.dirname(name) for name in names}
    return tuple(f"-I{folder}" for folder in sorted(folders | set(map(os.path.dirname, folders))) if folder)
