"""Reads the files that `unit_tests` and `libraries` name, and applies `groups` to the listed tests."""

import glob
import os
import re
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from judge import text
from judge.errors import UsageError, suggestion
from judge.formats.folder import Folder
from judge.formats.native.c_tests import read_c_tests
from judge.formats.native.groups import read_scoring
from judge.formats.native.settings import Settings, as_list
from judge.formats.native.weights import weight_of, weighted, written_weights
from judge.languages import jvm
from judge.languages.c_test_files import is_code
from judge.languages.catalog import C_FAMILY, Catalog, extension
from judge.languages.comments import blanked, without_comments, without_comments_and_literals
from judge.languages.layout import included_for, lay_out
from judge.languages.sources import read_files
from judge.model.package import Package, TestRecipe
from judge.model.problem import C_EXTENSIONS, HEADERS, MIB, Files, Source
from judge.model.scoring import Group, all_or_nothing
from judge.model.unit_tests import TestFile, UnitTest, UnitTestPlan, UnitTests
from judge.yamlfile import YamlFile

_SAMPLE = "sample"
STORED_LIST = "unit_tests.json"
_LANGUAGES = {".py": "python", ".java": "java", **dict.fromkeys(C_EXTENSIONS, "cpp")}
_NOT_FOR_TESTS = ("testdata", "submissions", "include", "problem.yaml", "statement.md", "solution", STORED_LIST)
_UNUSED_KEYS = (
    "checker",
    "interactor",
    "passes",
    "input_file",
    "output_file",
    "generate",
    "prompts",
    "testdata",
    "make",
)
_MAX_LIBRARY_BYTES = 64 * MIB
_JUNIT_5 = rb"\borg\.junit\.jupiter\b"
_JUNIT_4 = rb"\borg\.junit\.(?!jupiter\b|platform\b)|\bjunit\.framework\b"
_DISABLED = rb"@(?:org\.junit\.(?:jupiter\.api\.)?)?(?:Disabled|Ignore)\b(?:\s*\([^()]*\))?"


def with_unit_tests(package: Package, folder: Folder, file: YamlFile, settings: Settings, catalog: Catalog) -> Package:
    paths = [_named_file(folder, file, "unit_tests", name) for name in as_list(settings.unit_tests)]
    language = _language(file, paths, package, catalog)
    _refuse_other_tests(package, folder, file)
    if (key := "disabled_tests" if language == "python" else "in_process") in file.data:
        file.fail((key,), f"`{key}` does not apply to tests in {catalog.named(language).name}; remove this line")
    solution, stored = package.solution, folder.find(STORED_LIST)
    if not (solution or stored):
        remedy = f"add solution{extension(paths[0].name)}, or a folder solution/"
        file.fail(("unit_tests",), f"the tests are listed by running them on a reference solver; {remedy}")
    if solution:
        _check_solution(solution, language, paths, catalog)
        if solution.entry:  # a submission would not have the data files that lie beside it
            solution = replace(solution, files=tuple(file for file in solution.files if file[0] == solution.entry))
    names = package.rules.file_names or (_file_names(solution) if solution else ())
    if solution and language in C_FAMILY and not solution.entry:  # the tests may include any header that it has
        names = tuple(dict.fromkeys([*names, *(name for name, _ in solution.files if extension(name) in HEADERS)]))
    # A file that the student has to write must not come with the tests, even if one lies beside them.
    theirs = [*names, *(name for name, _ in solution.files if extension(name) in _LANGUAGES)] if solution else names
    excluded = {*_NOT_FOR_TESTS, *(name.partition("/")[0].lower() for name in theirs)}
    if language in C_FAMILY:
        given = [name for name, _ in included_for(catalog.named(language), package.rules.included)]
        submitted = [*(name for name in given if is_code(name)), *names]
        files = tuple(
            read_c_tests(folder, path, excluded, submitted, settings.disabled_tests == "run") for path in paths
        )
    else:
        files = tuple(_test_file(folder, path, excluded, catalog, settings) for path in paths)
    points = _total_points(file, settings, files)
    plan = UnitTestPlan(
        files=files,
        stored=folder.text(stored) if stored and not solution else "",
        settings=repr([settings.scoring, file.data.get("groups"), *as_list(settings.in_process)]),
        arrange=partial(arrange, file, settings, points),
    )
    unit_tests = UnitTests(_libraries(folder, file, settings))
    rules = replace(package.rules, unit_tests=unit_tests, languages=(language,), file_names=names)
    scoring = all_or_nothing(0, points)
    if rules.checks_memory and language not in C_FAMILY:
        file.fail(("memory_errors",), "`memory_errors` is for C and C++; remove this line")
    return replace(package, solution=solution, rules=rules, unlisted=plan, scoring=scoring)


def _named_file(folder: Folder, file: YamlFile, key: str, name: str) -> Path:
    path = folder.path / name.replace("\\", "/").replace("\0", "")
    if not os.path.isfile(path):
        file.fail((key,), f"there is no file {name}; give its path from the problem's folder")
    return folder.checked(path)


def _language(file: YamlFile, paths: list[Path], package: Package, catalog: Catalog) -> str:
    """That of the submissions. Tests in C++ may be for code in C."""
    allowed = package.rules.languages
    languages = {_LANGUAGES.get(extension(path.name)) for path in paths}
    if len(languages) > 1 or not (language := languages.pop()):
        file.fail(("unit_tests",), "name either .py files (pytest or unittest), .java files (JUnit) or C and C++ files")
    if len({path.stem for path in paths}) < len(paths):
        file.fail(("unit_tests",), "two of these files have the same name; rename one")
    if language == "cpp" and (catalog.of(package.solution).id == "c" if package.solution else allowed == ("c",)):
        language = "c"
    if allowed and list(allowed) != [language]:
        file.fail(("languages",), f"these unit tests can only test {language}; remove this line")
    return language


def _refuse_other_tests(package: Package, folder: Folder, file: YamlFile) -> None:
    remedy = "make a separate problem for tests of input and output"
    for key in (key for key in _UNUSED_KEYS if key in file.data):
        file.fail((key,), f"`{key}` does not apply to unit tests; remove it, or {remedy}")
    for program in (package.checker, package.rules.interactor):
        if program and program.source:
            raise UsageError(f"{program.source.path}: would not be run, since the problem has unit tests; {remedy}")
    testdata = folder.find("testdata")
    for name, entry in folder.walk(testdata) if testdata else ():
        if extension(name) == ".in":
            folder.fail(entry.path, f"would not be run, since the problem has unit tests; {remedy}")


def _check_solution(solution: Source, language: str, tests: list[Path], catalog: Catalog) -> None:
    if catalog.of(solution).id != language:
        raise UsageError(f"{solution.path}: the reference solver must be in the unit tests' language, {language}")
    for name, _ in solution.files if solution.entry else ():
        if name != solution.entry and extension(name) in _LANGUAGES:  # submissions would fail for want of it
            remedy = f"move it to include/{language}/ if students are given it, or to solution/ if they write it"
            remedy = "do not name it there" if name in (path.name for path in tests) else remedy
            raise UsageError(f"{solution.path}: uses {name}, which a submission would not have; {remedy}")


def _file_names(solution: Source) -> tuple[str, ...]:
    """Without `file_name`, a submission's files must be named as the reference solver's are."""
    names = []
    for name, content in solution.files:
        if extension(name) == ".java" and (public := jvm.public_type(content)):
            names.append(os.path.join(os.path.dirname(name), f"{public}.java"))
        elif extension(name) in _LANGUAGES:
            names.append(name)
    return tuple(names)


def _test_file(folder: Folder, path: Path, excluded: Collection[str], catalog: Catalog, settings: Settings) -> TestFile:
    source = folder.program_with_imports(path, excluded)
    if extension(path.name) == ".java":
        files = {name: text.normalize(body) if extension(name) == ".java" else body for name, body in source.files}
        if settings.disabled_tests == "run":
            files = {name: _enabled(body) if extension(name) == ".java" else body for name, body in files.items()}
        code = b"\n".join(without_comments(body) for name, body in files.items() if extension(name) == ".java")
        if not re.search(_JUNIT_5, code):
            return TestFile(path.name, "junit4", tuple(files.items()))
        return TestFile(path.name, "junit4+junit5" if re.search(_JUNIT_4, code) else "junit5", tuple(files.items()))
    files = dict(source.files)
    if conftest := folder.find("conftest.py", within=path.parent) or folder.find("conftest.py"):
        files |= folder.program_with_imports(conftest, excluded).files
    recoded = lay_out(Source(source.name, tuple(files.items()), is_library=True), catalog.named("python"))
    return TestFile(f"{path.stem}.py", "pytest", recoded.files)


def _enabled(code: bytes) -> bytes:
    """Without @Disabled and @Ignore. Lines keep their numbers."""
    return blanked(code, re.finditer(_DISABLED, without_comments_and_literals(code)))


def _libraries(folder: Folder, file: YamlFile, settings: Settings) -> Files:
    paths = [_named_file(folder, file, "libraries", name) for name in as_list(settings.libraries)]
    for path in paths:
        if extension(path.name) != ".jar":
            file.fail(("libraries",), f"{path.name} is not a jar; for Python's packages, use --python")
    named = {f"{path.stem}.jar": path for path in paths}
    return read_files(f"{folder.location}: libraries", named, _MAX_LIBRARY_BYTES) if paths else ()


def _total_points(file: YamlFile, settings: Settings, files: Sequence[TestFile]) -> Fraction:
    if _has_scored_groups(settings):
        return sum((Fraction(str(group.points)) for group in settings.groups), Fraction())
    samples = [str(pattern) for group in settings.groups for pattern in group.tests or [group.name]]
    written = [test for each in files for test in written_weights(each)]
    weights = [weight_of(test) for test in written if not any(_is_chosen(test, pattern) for pattern in samples)]
    return sum(weights, Fraction()) if any(weights) and "points" not in file.data else Fraction(str(settings.points))


def arrange(
    file: YamlFile, settings: Settings, points: Fraction, tests: Sequence[UnitTest]
) -> tuple[list[UnitTest], Group]:
    """The tests with the samples marked and first, and their scoring."""
    in_process = _chosen(file, ("in_process",), as_list(settings.in_process), tests)
    reason = "it is listed under `in_process`"
    tests = [replace(test, why_in_process=reason) if test.name in in_process else test for test in tests]
    chosen = [
        _chosen(file, ("groups", position, "tests"), group.tests or [group.name], tests)
        for position, group in enumerate(settings.groups)
    ]
    samples = {
        name for group, names in zip(settings.groups, chosen, strict=True) if group.name == _SAMPLE for name in names
    }
    ordered = sorted((replace(test, sample=test.name in samples) for test in tests), key=lambda test: not test.sample)
    shown = {(test.file, test.function) for test in ordered if test.sample}
    for test in ordered:
        if not test.sample and (test.file, test.function) in shown:
            remedy = "write the samples as a function of their own"
            file.fail(("groups",), f"{test.name} is secret, but shares its function with a sample; {remedy}")
    groups = tuple(
        replace(group, tests=tuple(map(glob.escape, names)))
        for group, names in zip(settings.groups, chosen, strict=True)
        if _has_scored_groups(settings)
    )
    recipes = [TestRecipe(name=test.name, input=None, answer=None, sample=test.sample) for test in ordered]
    weights = list(map(weight_of, ordered))
    scoring = "per-test" if any(weights) and "scoring" not in file.data else settings.scoring
    unweighted = read_scoring(file, replace(settings, groups=groups, scoring=scoring), recipes)
    if not groups and "points" not in file.data and (total := sum(weights, Fraction())) not in (0, points):
        reason = f"the weights of the tests that run add up to {float(total):g}, which their files do not plainly show"
        file.fail(("unit_tests",), f"{reason}; add the line `points: {float(total):g}`")
    return ordered, weighted(replace(unweighted, points=points), weights)


def _has_scored_groups(settings: Settings) -> bool:
    """If the only group is the samples', `scoring` and `points` apply to the other tests."""
    return any(group.name != _SAMPLE or group.points for group in settings.groups)


def _chosen(
    file: YamlFile, key: tuple[str | int, ...], patterns: Sequence[str | int], tests: Sequence[UnitTest]
) -> list[str]:
    names = []
    for pattern in map(str, patterns):
        matched = [test.name for test in tests if _is_chosen(test, pattern)]
        if not matched:
            hint = suggestion(pattern, {test.function for test in tests})
            file.fail(key, f"no unit test matches '{pattern}'; {hint}")
        names += matched
    return names


def _is_chosen(test: UnitTest, pattern: str) -> bool:
    pattern = pattern.replace("[", "[[]")  # brackets hold a test's parameters
    return any(fnmatchcase(alias, pattern) for alias in _aliases(test))


def _aliases(test: UnitTest) -> list[str]:
    """Its file, its classes, its function, and any run of those, such as TestPush::test_one."""
    parts = [test.file, *test.function.split("::")]
    runs = ["::".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end)]
    parameters = "".join(test.name.partition("[")[1:])
    return [*runs, *(run + parameters for run in runs[-len(parts) :]), test.name]
