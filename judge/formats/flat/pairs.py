"""Pairs the inputs in a folder with their answers."""

import os
import re
from pathlib import Path

from judge.errors import UsageError
from judge.formats.flat.naming import classify_file, is_sample
from judge.formats.folder import Folder
from judge.formats.native.testdata import in_test_order
from judge.formats.unsupported import UNSUPPORTED_MARKERS, refuse_unsupported
from judge.model.package import TestRecipe

Entry = os.DirEntry[str]


def read_pairs(folder: Folder, top: Path, notes: list[str], need_answers: bool) -> tuple[TestRecipe, ...]:
    refuse_unsupported(folder, top)
    inputs, answers = _inputs_and_answers(folder, top)
    for key, entry in answers.items():
        if key not in inputs and re.search(r"\d", key):
            folder.fail(entry.path, "an answer without an input; add the input, or remove it")
        if key not in inputs and entry.name != "a.out":
            notes.append(f"passed over {entry.name}, which has no input")
    tests = []
    for key, (name, entry) in inputs.items():
        if key not in answers and need_answers:
            folder.fail(entry.path, "an input without an answer; add the answer, or remove it")
        answer = folder.file_path(answers[key]) if key in answers else None
        tests.append(TestRecipe(name=name, input=folder.file_path(entry), answer=answer, sample=is_sample(name)))
    if not tests:
        raise UsageError(f"{folder.location}: holds no problem and no test; add a pair, such as 1.in with 1.out")
    return in_test_order(tests)


def _inputs_and_answers(folder: Folder, top: Path) -> tuple[dict[str, tuple[str, Entry]], dict[str, Entry]]:
    """The inputs and the answers, each keyed by the test's name in lower case."""
    parts = []
    for relative, entry in sorted(folder.walk(top), key=lambda found: found[0]):
        _refuse_nested_problem(folder, relative, entry)
        if part := classify_file(relative):
            parts.append((part.test.lower(), part, entry))
    by_rank = sorted(parts, key=lambda each: -each[1].rank)
    answers = {key: entry for key, part, entry in by_rank if part.role == "answer"}
    marked = {key for key, part, _ in parts if part.role == "input"}
    # A name such as 01 or 1.txt is an input if a name that differs at most in its numbers has an answer.
    unmarked = {key for key, part, _ in parts if part.role == "unmarked"} - marked
    patterns = {_name_pattern(key) for key in unmarked if key in answers}
    inputs: dict[str, tuple[str, Entry]] = {}
    for key, part, entry in parts:
        if part.role == "input" or (part.role == "unmarked" and key not in marked and _name_pattern(key) in patterns):
            if key in inputs:
                other = folder.display_path(inputs[key][1].path)
                folder.fail(entry.path, f"is the input of the same test as {other}; rename one")
            inputs[key] = part.test or Path(entry.name).stem, entry
    return inputs, answers


def _name_pattern(key: str) -> str:
    return re.sub(r"\d+", "0", key)


def _refuse_nested_problem(folder: Folder, relative: str, entry: Entry) -> None:
    """Judging only the pairs would ignore its settings."""
    if entry.name.lower() in UNSUPPORTED_MARKERS:
        refuse_unsupported(folder, Path(entry).parent)
    if "/" in relative and entry.name.lower() in ("problem.xml", "problem.yaml", "config.yaml", "config.yml"):
        raise UsageError(
            f"{folder.location}: holds a problem further down; name {folder.display_path(Path(entry).parent)}"
        )
