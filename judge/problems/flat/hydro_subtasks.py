"""A Hydro problem's tests and scoring."""

import os
import re
from collections.abc import Callable, Sequence
from fractions import Fraction

from msgspec.structs import replace

from judge.model.package import TestRecipe
from judge.model.problem import MIB, Files, Setup
from judge.model.scoring import Case, Group, combined, summed
from judge.problems.flat.hydro_config import CaseConfig, Config, SubtaskConfig
from judge.problems.flat.naming import classify_file, is_sample
from judge.problems.flat.pairs import read_pairs
from judge.problems.foreign.defaults import POINTS
from judge.problems.foreign.paths import Paths


def subtasks_of(paths: Paths, config: Config, notes: list[str]) -> list[SubtaskConfig]:
    """The subtasks in order of id. If the config lists no cases, they are found from the file names."""
    subtasks = [SubtaskConfig(type="sum", cases=config.cases)] if config.cases else list(config.subtasks)
    subtasks = [replace(each, id=number) if each.id is None else each for number, each in enumerate(subtasks, 1)]
    if not any(each.cases for each in subtasks):
        subtasks = _by_file_names(paths, config, subtasks, notes)
    return sorted(subtasks, key=lambda each: each.id or 0)


def _by_file_names(
    paths: Paths, config: Config, declared: list[SubtaskConfig], notes: list[str]
) -> list[SubtaskConfig]:
    """Assigns tests by name: a2-3.in goes to subtask 2 (`min`), and a3.in to subtask 1 (`sum`)."""
    subtasks = {each.id: each for each in declared}
    cases: dict[int | None, list[CaseConfig]] = {}
    for test in read_pairs(paths.folder, paths.top, notes, need_answers=config.type != "interactive"):
        named = re.search(r"(\d{1,9})[-_]\d+$", test.name)
        number = int(named[1]) if named else 1
        subtasks.setdefault(number, SubtaskConfig(id=number, type="min" if named else "sum"))
        given, answer = (path and os.path.relpath(path, paths.top) for path in (test.input, test.answer))
        cases.setdefault(number, []).append(CaseConfig(input=given, output=answer))
    return [replace(each, cases=tuple(cases.get(number, ()))) for number, each in subtasks.items()]


def tests_and_scoring(
    subtasks: Sequence[SubtaskConfig], config: Config, files: Files, locate: Callable[[str], str]
) -> tuple[list[TestRecipe], Group]:
    """A case that several subtasks list is one test, unless its limits differ."""
    tests: list[TestRecipe] = []
    indices: dict[object, int] = {}
    uses: dict[str, int] = {}

    def index_of(case: CaseConfig, subtask: SubtaskConfig) -> int:
        given, answer = (
            locate(str(name)) if name not in (None, "") else os.devnull for name in (case.input, case.output)
        )
        time_s, memory = case.time or subtask.time or config.time, case.memory or subtask.memory or config.memory
        if (key := (given, answer, time_s, memory)) not in indices:
            indices[key] = len(tests)
            found = classify_file(str(case.input or ""))
            name = (found and found.test) or str(case.input or len(tests) + 1)
            uses[name] = uses.get(name, 0) + 1
            name += f" ({uses[name]})" * (uses[name] > 1)
            setup = Setup(files=files, time_s=time_s and float(time_s), memory=round((memory or 0) * MIB) or None)
            tests.append(TestRecipe(name=name, input=given, answer=answer, sample=is_sample(name), setup=setup))
        return indices[key]

    groups = []
    for subtask, points in zip(subtasks, _split_points(POINTS, [each.score for each in subtasks]), strict=True):
        cases = subtask.cases or ()
        worth = [Fraction(str(case.score or 0)) or points for case in cases]
        if subtask.type == "sum":
            worth = _split_points(points, [case.score for case in cases])
        elif subtask.type == "min":
            worth = [min(each, points) for each in worth]
        groups.append(
            Group(
                name=str(subtask.id),
                rule=subtask.type,
                members=tuple(
                    Case(index_of(case, subtask), each, rounds_down=True)
                    for case, each in zip(cases, worth, strict=True)
                ),
                points=combined(subtask.type, worth),
                requires=tuple(map(str, subtask.requires or ())),
                any_passes=subtask.type == "max",
            )
        )
    return tests, summed(groups)


def _split_points(total: Fraction, scores: Sequence[float | None]) -> list[Fraction]:
    """Keeps the given scores, and splits the rest of `total` among the others: 100 among three is 33, 33, 34."""
    shares = [Fraction(str(score or 0)) for score in scores]
    unscored = [index for index, share in enumerate(shares) if not share]
    left = max(total - sum(shares), Fraction())
    for position, index in enumerate(unscored):
        sharing = len(unscored) - position
        shares[index] = Fraction(left // sharing) if sharing > 1 else left
        left -= shares[index]
    return shares
