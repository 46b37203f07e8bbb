"""Reads a file of GoogleTest, Catch2, doctest or Unity tests, with the problem's own copy of the framework."""

import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from judge import text
from judge.formats.folder import Folder
from judge.languages.c_frameworks import FRAMEWORKS, Framework, frameworks_in, own_entry
from judge.languages.c_test_files import is_code
from judge.languages.comments import blanked, without_comments, without_comments_and_literals
from judge.model.unit_tests import TestFile

_NO_FRAMEWORK_IN = ("testdata/", "submissions/", "solution/")
_MAIN = rb"\bmain\s*\("
_UNITY_TEST = rb"\bvoid\s+((?:test|spec|should)\w*)\s*\(\s*(?:void)?\s*\)\s*[{]"


def read_c_tests(
    folder: Folder, path: Path, excluded: Collection[str], submitted: Collection[str], runs_disabled: bool
) -> TestFile:
    """`submitted` are the names of a submission's files. The tests get no other file of such a name, in any folder."""
    name = os.path.relpath(path, folder.path)
    source = folder.program_with_imports(path, excluded)
    files = {os.path.join(os.path.dirname(name), each): content for each, content in source.files}
    theirs = {os.path.basename(each): each for each in submitted}
    files = {each: content for each, content in files.items() if each == name or os.path.basename(each) not in theirs}
    ours = {each for each in files if any(re.fullmatch(known.own_files, each) for known in FRAMEWORKS.values())}
    found = frameworks_in(content for each, content in files.items() if is_code(each) and each not in ours)
    if not found:
        folder.fail(path, "includes none of gtest/gtest.h, catch.hpp, catch2/, doctest.h and unity.h; use one of them")
    copies = {key: _own_copy(folder, FRAMEWORKS[key]) for key in found}
    key = max(found, key=lambda each: bool(copies[each]))  # a file may choose between two with #if
    framework = FRAMEWORKS[key]
    tests = {each: content for each, content in files.items() if not re.fullmatch(framework.own_files, each)}
    for each in filter(is_code, tests):
        tests[each] = _as_tests(_including(text.normalize(tests[each]), theirs), framework, runs_disabled)
    if key == "unity":
        tests[name] = _with_unity_main(tests[name])
    kept = {each: content for each, content in tests.items() if each == name or not _only_includes(each, content)}
    return TestFile(name, key, tuple(sorted((kept | copies[key]).items())))


def _own_copy(folder: Folder, framework: Framework) -> dict[str, bytes]:
    paths = {
        name: Path(folder.file_path(entry))
        for name, entry in folder.walk(folder.path)
        if re.fullmatch(framework.own_files, name) and not name.lower().startswith(_NO_FRAMEWORK_IN)
    }
    if not own_entry(framework, paths):
        for name in paths:
            folder.fail(folder.path / name, f"{framework.name} is not whole here; {framework.install}")
    return {name: folder.read_program(path).files[0][1] for name, path in paths.items()}


def _including(code: bytes, theirs: Mapping[str, str]) -> bytes:
    """With `#include "../src/list.h"` made to name the submission's list.h."""

    def path_of(found: re.Match[bytes]) -> bytes:
        return os.fsencode(theirs.get(os.path.basename(os.fsdecode(found[2])), found[2]))

    return re.sub(rb'(#[ \t]*include[ \t]*")([^"\n]+)', lambda found: found[1] + path_of(found), code)


def _as_tests(code: bytes, framework: Framework, runs_disabled: bool) -> bytes:
    """The framework is compiled apart, and only once."""
    for pattern in filter(None, [framework.implementation, framework.disabled if runs_disabled else b""]):
        code = blanked(code, re.finditer(pattern, without_comments(code)))
    return code


def _only_includes(name: str, code: bytes) -> bool:
    """Whether it is a source that was only there to compile the framework."""
    return name.endswith((".cpp", ".cc")) and not re.sub(rb"#\s*include.*", b"", without_comments(code)).strip()


def _with_unity_main(code: bytes) -> bytes:
    """A file without one is meant for Unity's script that writes it, which takes the functions of these names."""
    bare = without_comments_and_literals(code)
    if re.search(_MAIN, bare):
        return code
    calls = b" ".join(b"RUN_TEST(%b);" % name for name in re.findall(_UNITY_TEST, bare))
    return b"%b\nint main(void) { UNITY_BEGIN(); %b return UNITY_END(); }\n" % (code, calls)
