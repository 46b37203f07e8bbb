"""Exports problem.yaml and the statement."""

import re
import uuid
from collections.abc import Callable

from judge.authoring.export.data import is_scored
from judge.authoring.export.latex import to_latex
from judge.authoring.export.tree import Tree, as_yaml, legal_name
from judge.errors import UsageError
from judge.formats.foreign import POINTS
from judge.model.package import Package
from judge.model.problem import MIB
from judge.statements.reading.files import StatementFiles
from judge.statements.reading.pictures import picture_file
from judge.statements.reading.read import read_statement

_LATEX_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")
_NAMESPACE = uuid.UUID("6b0f5a52-3c1e-4d87-9a64-0e2f7c91d3b8")  # changing it changes every exported uuid


def require_exportable(package: Package) -> None:
    rules, limits = package.rules, package.limits
    by_testlib = rules.interactor and rules.interactor.name == "testlib"
    unsupported = {
        "input_file: Kattis gives the input on standard input": rules.input_file,
        "output_file: Kattis takes the output from standard output": rules.output_file,
        "a testlib interactor with several passes": by_testlib and rules.passes > 1,
        "a cms interactor": rules.interactor and rules.interactor.name == "cms",
        "provided files, `languages` or `file_name`": rules.included or rules.languages or rules.file_names,
        "a test's arguments or files": any(test.setup.args or test.setup.files for test in package.tests),
        "a test's exit status or stderr": any(test.setup.checks_ending for test in package.tests),
        "`limits.processes`": limits.processes,
        "`compile_flags`, `make` or `memory_errors`": rules.compile_flags or rules.make or rules.checks_memory,
        "prompts: Kattis counts them as output": rules.ignore_prompts,
        "time_factors: Kattis has one time limit for every language": set(limits.time_factors.values()) - {1},
        "the memory limit: Kattis takes a whole number of MiB": limits.memory % MIB,
        "the output limit: Kattis takes a whole number of MiB": limits.output % MIB,
    }
    if found := [feature for feature, present in unsupported.items() if present]:
        raise UsageError(f"{package.location}: cannot export {'; nor '.join(found)}")


def problem_yaml(package: Package, warn: Callable[[str], None]) -> bytes:
    rules, seconds = package.rules, package.limits.time_s
    kinds = ["scoring" if is_scored(package) else "pass-fail"]
    kinds += (["interactive"] if rules.interactor else []) + (["multi-pass"] if rules.passes > 1 else [])
    if is_scored(package):
        warn("it is a scoring problem, which BAPCtools does not read")
    elif package.scoring.points != POINTS:
        warn(f"its {float(package.scoring.points):g} points are left out: a pass-fail problem has none")
    limits = {
        "time_limit": seconds,
        **({"time_resolution": seconds} if seconds % 1 else {}),  # the limit must be a multiple of it
        "time_multipliers": {"ac_to_time_limit": 1.0, "time_limit_to_tle": 1.0},  # judge requires no margins
        "memory": package.limits.memory // MIB,
        "output": package.limits.output // MIB,
        **({"validation_passes": rules.passes} if rules.passes > 1 else {}),
    }
    settings = {
        "problem_format_version": "2025-09",
        "type": kinds if len(kinds) > 1 else kinds[0],
        "name": package.title,
        "uuid": str(uuid.uuid5(_NAMESPACE, ascii((package.name, package.title)))),
        "limits": limits,
        "allow_file_writing": True,
    }
    return as_yaml(settings)


def statement(package: Package, warn: Callable[[str], None]) -> Tree:
    files = StatementFiles(package, warn, names_problem=False)
    tree = read_statement(package, files)
    if not (len(tree) or (tree.text or "").strip()):
        warn("Kattis wants a statement, so it gets a placeholder; add statement.md")
        tree.text = "This problem has no statement yet."
    pictures = {element: picture_file(element, files) for element in tree.iter("img")}
    paths = [path for path in pictures.values() if path]
    if files.latex is None and any(path.suffix.lower() not in _LATEX_PICTURES for path in paths):
        warn("a picture is not PNG, JPEG or PDF, so the statement stays Markdown, which BAPCtools does not read")
        body = re.sub(r"\A\s*# .*", "", files.markdown).strip("\n")  # the judge adds the title
        copies: Tree = {path.relative_to(files.folder.path).as_posix(): path.read_bytes() for path in paths}
        return copies | {"problem.en.md": f"{body}\n".encode()}
    exported: Tree = {}
    for element, path in pictures.items():
        if path:
            element.set("src", name := legal_name(path.name, exported))
            exported[name] = path.read_bytes()
        else:
            element.tag = "span"
    return exported | {"problem.en.tex": to_latex(tree).encode()}
