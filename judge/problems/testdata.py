"""Reads a native problem's tests: the .in and .ans files, and the tests listed under `generate`."""

import os
import re
from pathlib import Path

from judge import text
from judge.errors import UsageError
from judge.model.package import Generation, TestRecipe
from judge.problems.flat.naming import classify_file
from judge.problems.folder import Folder, intended_name

SUMS = "SHA256SUMS"
_SUFFIXES = (".in", ".ans", ".out")


def read_tests(folder: Folder, top: Path, plan: dict[str, Generation]) -> tuple[TestRecipe, ...]:
    files: dict[str, dict[str, str]] = {name: {} for name in plan} | _test_files(folder, top)
    sums = _read_sums(folder, top / SUMS)
    tests = []
    for name, found in files.items():
        answer = found.get(".ans") or found.get(".out")
        if answer and ".in" not in found and name not in plan:
            folder.fail(answer, f"an answer without an input; add {name}.in, or remove it")
        tests.append(
            TestRecipe(
                name=name,
                input=found.get(".in"),
                answer=answer,
                sample=name.lower().startswith("sample/"),
                generation=plan.get(name),
                sha256=sums.get(f"{name}.in"),
            )
        )
    if not tests:
        folder.fail(top, "holds no test; add one, such as 1.in with 1.ans")
    return in_test_order(tests)


def _test_files(folder: Folder, top: Path) -> dict[str, dict[str, str]]:
    """Each test's files, by their suffix."""
    files: dict[str, dict[str, str]] = {}
    entries = {name: entry for name, entry in folder.walk(top) if ".files/" not in name} if top.exists() else {}
    for relative in sorted(entries, key=len):  # so that 2.in comes before 2.in.txt
        entry, meant = entries[relative], intended_name(relative) if relative.lower().endswith(".txt") else relative
        name, suffix = os.path.splitext(meant)
        if (role := suffix.lower()) not in _SUFFIXES:
            if _looks_like_test(relative):
                folder.pass_over(entry.path, "a test's files are named as in 1.in and 1.ans")
        elif role not in files.setdefault(name, {}):
            files[name][role] = folder.file_path(entry)
        elif meant != relative:
            folder.pass_over(entry.path, "its test has the same file without .txt")
        else:
            folder.fail(entry.path, f"test {name} has two {role} files; keep one")
    return files


def _looks_like_test(relative: str) -> bool:
    found = classify_file(relative)
    return bool(found and found.role != "unmarked") or bool(re.search(r"(?i)\.(in|ans|out)\b[^/]*$", relative))


def in_test_order(tests: list[TestRecipe]) -> tuple[TestRecipe, ...]:
    """Samples first, then in natural order: 2 before 10."""
    return tuple(sorted(tests, key=lambda test: (not test.sample, text.natural_key(test.name))))


def _read_sums(folder: Folder, path: Path) -> dict[str, str]:
    sums = {}
    for number, line in enumerate(folder.text(path).splitlines() if path.exists() else (), 1):
        if match := re.fullmatch(r"([0-9a-fA-F]{64}) [ *](?:\./)?(.+)", line.strip()):
            sums[match[2]] = match[1].lower()
        elif line.strip():
            raise UsageError(
                f"{folder.display_path(path)}, line {number}: expected a SHA-256 sum, two spaces and a file"
            )
    return sums
