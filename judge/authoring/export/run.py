"""Exports a problem as a Kattis package."""

import math
import os
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.authoring.export import data, description
from judge.authoring.export.data import is_scored
from judge.authoring.export.programs import Programs
from judge.authoring.export.submissions import submission_files
from judge.authoring.export.tree import Tree, require_empty_folder, under, write
from judge.errors import UsageError
from judge.formats.polygon.package import gives_points
from judge.languages.testlib import own_code, read_testlib
from judge.model.events import Listener, Notice
from judge.model.package import Package
from judge.model.problem import MIB
from judge.model.scoring import all_or_nothing
from judge.session.options import Options, require_plain_answers
from judge.session.prepare import with_programs_for_tests
from judge.session.session import Session

_ACCEPTS_ANYTHING = b"raise SystemExit(42)\n"


def export_kattis(package: Package, folder: Path, scores: bool, options: Options, listener: Listener) -> list[str]:
    """The names of the files that it wrote. Every refusal comes before any of the problem's code runs."""

    def warn(message: str) -> None:
        listener(Notice(f"{package.name}: {message}"))

    require_plain_answers(package, "export")
    if not (package.native or _is_polygon(package)):
        raise UsageError(f"{package.location}: only a problem in the judge's own format or Polygon's can be exported")
    if data.is_scored(package) and not scores and not any(group.name for group in package.scoring.groups()):
        warn("it is exported as pass-fail, which every Kattis tool reads; --scores keeps the points of each test")
        package = replace(package, scoring=all_or_nothing(len(package.tests), package.scoring.points))
    package = options.applied_to(package if package.native else exportable(package))
    require_empty_folder(folder)
    description.require_exportable(package)
    test_folders = data.plan_folders(package)
    catalog = options.catalog()
    programs = Programs(catalog, read_testlib(options.testlib))
    with Session(options, listener, [package]) as session:
        package = with_programs_for_tests(package, session.builder)
        tree = under("output_validator", programs.output_validator(package.checker, package.rules.interactor))
        tree |= under("input_validators", _input_validators(package, programs, warn))
        tree |= submission_files(package, test_folders, catalog, warn)
        tree |= under("statement", description.statement(package, warn))
        problem = session.prepare(package)
        tree["problem.yaml"] = description.problem_yaml(replace(package, limits=problem.limits), warn)
        tests = problem.tests
        if not package.rules.interactor and (unanswered := sum(not test.answer for test in tests)):
            warn(f"the answer is left empty for {text.count(unanswered, 'test')}; add solution.py")
        tree |= data.data_files(package, test_folders, tests) | data.example_files(package, tests, warn)
        write(tree, folder)
    if not re.fullmatch(r"[a-z0-9]+", os.path.basename(os.path.abspath(folder))):
        warn(f"Kattis wants only a-z and 0-9 in the name of a package's folder; rename {folder}")
    return sorted(tree)


def _input_validators(package: Package, programs: Programs, warn: Callable[[str], None]) -> Tree:
    tree: Tree = {}
    for number, validator in enumerate(package.validators, 1):
        if unsupported_reason := programs.unsupported_reason(validator.source):
            warn(f"{validator.source.name} is left out: {unsupported_reason}")
        else:
            tree |= under(f"validator{number}" if tree else "validator", programs.input_validator(validator))
    if not tree:
        warn("Kattis wants an input validator, so it gets one that accepts anything; add a validator")
    return tree or {"accepts_anything.py": _ACCEPTS_ANYTHING}


def _is_polygon(package: Package) -> bool:
    return not package.native and "problem.xml" in map(str.lower, os.listdir(package.folders[0]))


def exportable(package: Package) -> Package:
    """Refuses what Kattis would judge differently. Polygon states no output limit, so ours is rounded up."""
    programs = [each for each in (package.checker, package.rules.interactor) if each and each.source]
    code = b"\n".join(own_code(each.source) for each in programs)
    absolute = any(gives_points(each) and each.options["points"] == "absolute" for each in programs)
    unsupported = {
        "a checker that gives absolute points; make them a percentage": absolute and is_scored(package),
        "a checker that asks for the test's group": re.search(rb"\bchecker\.(group|testset)\(", code),
    }
    if found := [feature for feature, present in unsupported.items() if present]:
        raise UsageError(f"{package.location}: cannot export {'; nor '.join(found)}")
    return replace(package, limits=replace(package.limits, output=math.ceil(package.limits.output / MIB) * MIB))
