"""Reads a problem in the judge's own format."""

import os
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError, suggestion
from judge.formats.folder import Folder
from judge.formats.native.examples import with_examples
from judge.formats.native.exercise import with_exercise, with_setups
from judge.formats.native.groups import read_scoring, read_subtask
from judge.formats.native.settings import FORMAT, CheckerSettings, InteractorSettings, LimitSettings, Settings, as_list
from judge.formats.native.testdata import PlanReader, misread_options, protocol_of, read_tests
from judge.formats.output_only import with_output_names
from judge.languages.catalog import Catalog, extension
from judge.languages.sources import is_inside
from judge.model.package import Generator, Package, Timing, Validator
from judge.model.problem import MIB, Checker, Limits, Rules, Source, header_extensions
from judge.yamlfile import YamlFile

_AUTO_TIMING = Timing(factor=3, resolution=0.5, runs=(), least=1)
NEVER_IMPORTED = ("testdata", "submissions", "problem.yaml", "statement.md")


def read(folder: Folder, file: YamlFile, catalog: Catalog) -> Package:
    if isinstance(file.data, dict) and str(file.data.get("format", FORMAT)) != str(FORMAT):
        file.fail(("format",), f"this judge reads format {FORMAT}, not {file.data['format']}; upgrade it")
    written = file.convert(Settings, file.data)
    settings = replace(written, groups=()) if written.unit_tests else written  # they apply once the tests are listed
    source = _find_program(folder, "generator")
    generator = Generator(source, protocol_of(source, "generate", may_be_script=False)) if source else None
    solution = _find_program(folder, "solution", header_extensions(as_list(settings.file_name)))
    validator = _find_program(folder, "validator")
    checker = _checker(folder, file, settings)
    testdata = _testdata_folder(folder, file, settings)
    plan = PlanReader(folder, file, generator).read(settings.generate)
    tests = () if settings.unit_tests else with_setups(folder, testdata, read_tests(folder, testdata, plan))
    rules = _rules(folder, file, settings, checker)
    if rules.output_only:
        tests = with_output_names(tests)
    for test in tests:
        if test.setup.checks_ending and (rules.interactor or rules.output_only):
            reason = "an interactive or output-only problem cannot expect an exit status or stderr"
            raise UsageError(f"{folder.location}: test {test.name}: {reason}; remove its `exit_status` or .err file")
        if checker.name == "regex" and not test.answer:
            raise UsageError(f"{folder.location}: test {test.name} has no pattern; write it in {test.name}.ans")
        if not (test.answer or solution or checker.source or rules.interactor):
            raise UsageError(f"{folder.location}: test {test.name} has no answer; add {test.name}.ans, or solution.py")
    statement = folder.find("statement.md")
    limits = settings.limits or LimitSettings()
    package = Package(
        name=folder.name,
        title=str(settings.name or folder.name),
        native=True,
        location=folder.location,
        folders=tuple(map(str, folder.roots)),
        statement=folder.text(statement) if statement else "",
        limits=_limits(file, limits, catalog),
        timing=None if limits.time_limit or rules.output_only else _AUTO_TIMING,
        checker=checker,
        tests=tests,
        rules=rules,
        scoring=read_scoring(file, settings, tests),
        solution=solution,
        generator=generator,
        validators=(Validator(validator, protocol_of(validator, "validate")),) if validator else (),
        subtasks=tuple(read_subtask(file, each, position, tests) for position, each in enumerate(settings.groups)),
        notes=tuple(dict.fromkeys(misread_options(plan))),
        waivers=settings.waive,
        testdata=None if folder.archive else str(testdata),
    )
    return with_exercise(with_examples(package, folder, catalog), folder, file, written, catalog)


def _limits(file: YamlFile, settings: LimitSettings, catalog: Catalog) -> Limits:
    for language in settings.time_factors.keys() - catalog.languages.keys():
        hint = suggestion(language, catalog.languages)
        file.fail(("limits", "time_factors", language), f"unknown language '{language}'; {hint}")
    return Limits(
        time_s=float(settings.time_limit) or Limits().time_s,
        memory=round(settings.memory * MIB),
        output=max(round(settings.output * MIB), 1),
        scratch=round(settings.scratch * MIB),
        processes=settings.processes if settings.processes > 1 else None,
        time_factors=settings.time_factors,
    )


def _find_program(folder: Folder, role: str, extensions: Collection[str] = ()) -> Source | None:
    def is_program(path: Path) -> bool:
        return folder.is_code(path) or path.is_dir() or extension(path.name) in extensions

    found = [path for path in folder.entries() if path.stem.lower() == role and is_program(path)]
    if len(found) > 1:
        names = " and ".join(path.name for path in found)
        raise UsageError(f"{folder.location}: has both {names}; keep one as the {role}")
    if not found:
        folder.refuse_misnamed_program(role)
    return folder.tool(found[0], NEVER_IMPORTED) if found else None


def _checker(folder: Folder, file: YamlFile, settings: Settings) -> Checker:
    chosen = CheckerSettings(settings.checker) if isinstance(settings.checker, str) else settings.checker
    chosen = chosen or CheckerSettings()
    if chosen.tolerance is not None and chosen.name not in ("floats", "numbers"):
        file.fail(("checker", "tolerance"), f"'{chosen.name or 'checker'}' takes no tolerance; use `name: floats`")
    if chosen.ignore_case and chosen.name in (None, "numbers"):
        file.fail(("checker", "ignore_case"), "name a comparison of words, as in {name: tokens, ignore_case: true}")
    if chosen.name:
        for key in ("protocol", "max_points"):
            if getattr(chosen, key):
                file.fail(("checker", key), f"a standard checker has no {key}; give `name` or `{key}`")
        options = {} if chosen.tolerance is None else {"tolerance": chosen.tolerance}
        return Checker(chosen.name, options=options | ({"ignore_case": True} if chosen.ignore_case else {}))
    source = _find_program(folder, "checker")
    if not source and (chosen.protocol or chosen.max_points):
        file.fail(("checker",), "there is no checker file; add one, such as checker.cpp")
    if not source:
        return Checker("tokens")
    return _with_scale(custom_checker(source, chosen.protocol), chosen.max_points, file, "checker")


def _with_scale(program: Checker, max_points: float | None, file: YamlFile, key: str) -> Checker:
    if max_points and program.name != "testlib":
        file.fail((key, "max_points"), f"max_points is for the protocol testlib, not {program.name}; remove it")
    return replace(program, options={"max_points": max_points}) if max_points else program


def custom_checker(source: Source, protocol: str | None) -> Checker:
    in_python = extension(source.entry or "") == ".py"
    if protocol == "python" and not in_python:
        raise UsageError(f"{source.path}: only a .py file can have the protocol `python`")
    return Checker(protocol or ("python" if in_python else "testlib"), source)


def _rules(folder: Folder, file: YamlFile, settings: Settings, checker: Checker) -> Rules:
    source, interactor = _find_program(folder, "interactor"), None
    if settings.interactor and not source:
        file.fail(("interactor",), "there is no interactor file; add one, such as interactor.cpp")
    if source:
        chosen = settings.interactor or InteractorSettings()
        interactor = _with_scale(Checker(chosen.protocol, source), chosen.max_points, file, "interactor")
        if chosen.protocol == "cms":
            interactor = replace(interactor, options={"processes": chosen.processes, "fifos": chosen.fifos})
            if settings.passes > 1:
                file.fail(("passes",), "a cms interactor has no passes; give it `processes` instead")
            if settings.memory_errors == "fail":
                file.fail(
                    ("memory_errors",), "memory errors are not looked for with a cms interactor; remove this line"
                )
        elif chosen.processes > 1 or chosen.fifos:
            file.fail(("interactor",), "`processes` and `fifos` need `protocol: cms`")
        if settings.input_file or settings.output_file:
            file.fail(("input_file",), "an interactive problem talks on the standard streams, not through files")
        if interactor.name != "testlib" and checker.source:
            reason = f"a {interactor.name} interactor gives the verdict itself"
            file.fail(("interactor",), f"{reason}; remove {checker.source.name}")
    if settings.passes > 1 and not (interactor or checker.name == "kattis"):
        file.fail(("passes",), "several passes need an interactor, or a checker with the kattis protocol")
    for_programs = {
        "an interactor": interactor,
        "passes": settings.passes > 1,
        "unit_tests": settings.unit_tests,
        "languages": settings.languages,
        "file_name": settings.file_name,
        "make": settings.make,
        "memory_errors": settings.memory_errors == "fail",
    }
    if settings.output_only and (clash := next((name for name, given in for_programs.items() if given), None)):
        file.fail(("output_only",), f"an output-only problem runs no submission, so it cannot have {clash}; remove one")
    return Rules(
        input_file=settings.input_file,
        output_file=settings.output_file,
        interactor=interactor,
        passes=settings.passes,
        output_only=settings.output_only,
    )


def _testdata_folder(folder: Folder, file: YamlFile, settings: Settings) -> Path:
    named = settings.testdata.replace("\\", "/").replace("\0", "")
    path = Path(os.path.realpath(folder.find(named.lower()) or folder.path / named))
    if is_inside(path, folder.path):
        return path
    shared = folder.path.parent.with_name("testdata") if folder.path.parent.name == "problems" else None
    if not shared or not is_inside(path, shared) or (folder.archive and not is_inside(path, folder.archive)):
        remedy = "keep the tests in its folder, or for ROOT/problems/NAME, under ROOT/testdata"
        file.fail(("testdata",), f"testdata lies outside the problem; {remedy}")
    folder.roots.append(shared)
    return path
