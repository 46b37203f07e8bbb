"""Writes what a student may have of a problem, as a problem of its own: the statement, samples and provided files.

Its problem.yaml is written anew, since the original may name secret files.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from judge.authoring.attachments import attached
from judge.authoring.export.tree import Tree, as_yaml, require_empty_folder, under, write
from judge.errors import UsageError
from judge.formats.native.settings import FORMAT
from judge.formats.native.unit_tests import STORED_LIST
from judge.graders.unit.grader import file_of
from judge.graders.unit.java_sources import words_in
from judge.model.events import Listener
from judge.model.package import Package
from judge.model.problem import MIB, SCRIPTS, Checker, Limits, Test
from judge.model.unit_tests import TestFile, UnitTest
from judge.session.options import Options
from judge.session.prepare import with_tests
from judge.session.session import Session
from judge.session.unit_listing import StoredList
from judge.session.unit_pruning import code_of, without_secret_data
from judge.statements.reading.files import StatementFiles

_IMAGE = r"""(?i)(?:!\[[^\]]*\]\(<?|<img\b[^>]*\bsrc=["']?)([^)>"'\s:]+\.(?:png|jpe?g|gif|svg|webp))"""


def write_handout(
    packages: Sequence[Package], folder: Path, with_checker: bool, options: Options, listener: Listener
) -> list[str]:
    """The names of the files that it wrote. If one problem is refused, nothing is written."""
    require_empty_folder(folder)
    for package in packages:
        interactor = package.rules.interactor
        if package.rules.output_only or package.rules.defines:
            kind = "an output-only problem" if package.rules.output_only else "a CMS task"
            raise UsageError(f"{package.location}: {kind} cannot be handed out; share its inputs by hand")
        if (program := interactor.source if interactor else package.checker.source) and not with_checker:
            remedy = "pass --with-checker if students may read it"
            raise UsageError(f"{package.location}: {program.name} may give the answer away; {remedy}")
    tree: Tree = {}
    with Session(options, listener, packages) as session:
        for package in packages:
            files = _files(session, options.applied_to(package))
            tree |= under(package.name, files) if len(packages) > 1 else files
        write(tree, folder)
    return sorted(tree)


def _files(session: Session, package: Package) -> Tree:
    jars = dict(package.rules.unit_tests.libraries if package.rules.unit_tests else ())  # listing adds the system's
    plan, package = package.unlisted, with_tests(package, session)
    if not (recipes := tuple(test for test in package.tests if test.sample)):
        remedy = "list some in a group named `sample`" if plan else "add one, such as testdata/sample/1.in"
        raise UsageError(f"{package.location}: has no sample test to hand out; {remedy}")
    problem = session.prepare(package if package.timing or plan else replace(package, tests=recipes))
    samples = [test for test in problem.tests if test.sample]
    tree, test_files = _unit_tests(package, plan.files, problem.tests) if plan else (_test_data(samples), [])
    tree |= _statement(session, package)
    tree |= _program("checker", package.checker) | _program("interactor", package.rules.interactor)
    for language, files in package.rules.distinct_included.items():
        tree |= under(f"include/{language}", dict(files))
    tree |= jars | under("attachments", dict(attached(package)))
    tree["problem.yaml"] = as_yaml(_handout_settings(package, problem.limits, samples, test_files, list(jars)))
    _refuse_the_solver(package, tree)
    return tree


def _test_data(samples: Sequence[Test]) -> Tree:
    tree: Tree = {}
    for test in samples:
        stem = f"testdata/sample/{re.sub('(?i)^sample/', '', test.name)}"
        tree[f"{stem}.in"] = test.input
        if test.answer:
            tree[f"{stem}.ans"] = test.answer
        settings = {"args": list(test.setup.args) or None, "exit_status": test.setup.exit_status}
        if settings := {key: value for key, value in settings.items() if value is not None}:
            tree[f"{stem}.yaml"] = as_yaml(settings)
        if test.setup.stderr is not None:
            tree[f"{stem}.err"] = test.setup.stderr
        tree |= under(f"{stem}.files", dict(test.setup.files))
    return tree


def _unit_tests(package: Package, files: Sequence[TestFile], tests: Sequence[Test]) -> tuple[Tree, list[str]]:
    """The files of the sample tests with their list, and the names of the test files among them."""
    listed = []
    for each in tests:
        file = file_of(each)
        test = UnitTest(each.name, file.name, each.setup.unit_test, each.sample)
        listed.append(replace(test, isolation=file.isolation, why_in_process=file.why_in_process))
    samples = [test for test in listed if test.sample]
    shown = [file for file in files if any(test.file == file.name for test in samples)]
    tree: Tree = {name: body for file in shown for name, body in without_secret_data(file, code_of(files)).files}
    for test in listed:
        if not test.sample and test.file in tree:
            remedy = "move the samples to a file of their own, which uses no file of secret tests"
            raise UsageError(
                f"{package.location}: the samples need {test.file}, but {test.name} in it is secret; {remedy}"
            )
    assert package.rules.unit_tests
    classes = tuple(sorted(words_in(sum((file.files for file in shown), ())) & set(package.rules.unit_tests.classes)))
    tree[STORED_LIST] = msgspec.json.format(msgspec.json.encode(StoredList(samples, classes=classes))) + b"\n"
    return tree, [file.name for file in shown]


def _statement(session: Session, package: Package) -> Tree:
    files = StatementFiles(package, session.warn_once)
    if files.latex or not (package.statement or package.native):
        files.warn("only a statement in Markdown is handed out; print any other with `judge statement`")
        return {}
    tree: Tree = {"statement.md": package.statement.encode()} if package.statement else {}
    for name in re.findall(_IMAGE, package.statement):
        if ".." not in name and not name.startswith("/") and (path := files.find(name)):
            tree[name] = path.read_bytes()
    return tree


def _program(role: str, checker: Checker | None) -> Tree:
    if not (checker and (source := checker.source)):
        return {}
    if not source.entry or source.language == SCRIPTS:
        return under(role, dict(source.files))
    return {role + Path(name).suffix if name == source.entry else name: content for name, content in source.files}


def _refuse_the_solver(package: Package, tree: Tree) -> None:
    """A checker or a test may import it."""
    if solution := package.solution:
        secret = [content for name, content in solution.files if solution.entry in (None, name) and content.strip()]
        provided = [content for files in package.rules.included.values() for _, content in files]
        for name, content in tree.items():
            if content in secret and (solution.entry or content not in provided):
                remedy = "change the file that uses it"
                raise UsageError(f"{package.location}: the handout needs {name}, the reference solver; {remedy}")


def _handout_settings(
    package: Package, limits: Limits, samples: Sequence[Test], unit_tests: list[str], libraries: list[str]
) -> dict[str, object]:
    rules = package.rules
    sizes = {"memory": limits.memory, "output": limits.output, "scratch": limits.scratch}
    settings = {
        "format": FORMAT,
        "name": package.title,
        "limits": {
            "time_limit": limits.time_s,
            **{name: size / MIB if size % MIB else size // MIB for name, size in sizes.items()},
            **({"processes": limits.processes} if limits.processes else {}),
            **({"time_factors": limits.time_factors} if limits.time_factors else {}),
        },
        "languages": list(rules.languages or ()),
        "file_name": list(rules.file_names),
        "unit_tests": unit_tests,
        "libraries": libraries,
        "groups": [{"name": "sample", "points": 0, "tests": ["*"]}] if unit_tests else [],
        "compile_flags": {language: list(flags) for language, flags in rules.compile_flags.items()},
        "make": rules.make,
        "memory_errors": rules.checks_memory and "fail",
        "prompts": rules.ignore_prompts and "ignore",
        "checker": not unit_tests and _checker(package, samples),
        "interactor": rules.interactor and _program_settings(rules.interactor),
        "passes": rules.passes > 1 and rules.passes,
        "input_file": rules.input_file,
        "output_file": rules.output_file,
    }
    return {key: value for key, value in settings.items() if value}


def _checker(package: Package, samples: Sequence[Test]) -> dict[str, object]:
    """Refuses another judge's way of checking that this format would not follow exactly."""
    checker, interactor = package.checker, package.rules.interactor
    flags = {test.setup.checker_args for test in samples}
    settings = None
    if len(flags) == 1 and not (checker.then or checker.dialect or (interactor and interactor.dialect)):
        settings = _native_checker(checker, flags.pop())
    if not settings:
        remedy = "share its samples by hand"
        raise UsageError(f"{package.location}: a handout cannot check outputs as this package does; {remedy}")
    return settings


def _program_settings(program: Checker) -> dict[str, object]:
    options = {key: value for key, value in program.options.items() if key != "points"}
    scale = {"max_points": 100} if program.options.get("points") == "percent" else {}
    return {"protocol": program.name, **options, **scale}


def _native_checker(checker: Checker, flags: Sequence[str]) -> dict[str, object] | None:
    if checker.source:
        return None if flags or checker.options.get("points") == "absolute" else _program_settings(checker)
    if checker.name != "kattis":
        return {"name": checker.name, **checker.options}
    ignore_case = "case_sensitive" not in flags
    match [flag for flag in flags if flag != "case_sensitive"]:
        case []:
            return {"name": "tokens", "ignore_case": ignore_case}
        case ["float_tolerance", tolerance]:
            return {"name": "floats", "tolerance": float(tolerance), "ignore_case": ignore_case}
    return None
