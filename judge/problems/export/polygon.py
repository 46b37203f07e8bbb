"""What exporting a Polygon package needs, beyond what a native problem does."""

import math
import os
import re

from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages.testlib import TESTLIB
from judge.model.package import Package
from judge.model.problem import MIB
from judge.problems.export.data import is_scored
from judge.problems.polygon.package import gives_points


def is_polygon(package: Package) -> bool:
    return not package.native and "problem.xml" in map(str.lower, os.listdir(package.folders[0]))


def exportable(package: Package) -> Package:
    """Refuses what Kattis would judge differently. Polygon states no output limit, so ours is rounded up."""
    programs = [each for each in (package.checker, package.rules.interactor) if each and each.source]
    code = b"".join(body for each in programs if each.source for name, body in each.source.files if name != TESTLIB)
    absolute = any(gives_points(each) and each.options["points"] == "absolute" for each in programs)
    unsupported = {
        "a checker that gives absolute points; make them a percentage": absolute and is_scored(package),
        "a checker that asks for the test's group": re.search(rb"\bchecker\.(group|testset)\(", code),
    }
    if found := [feature for feature, present in unsupported.items() if present]:
        raise UsageError(f"{package.location}: cannot export {'; nor '.join(found)}")
    return replace(package, limits=replace(package.limits, output=math.ceil(package.limits.output / MIB) * MIB))
