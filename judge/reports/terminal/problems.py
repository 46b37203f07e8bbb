"""The views of `judge list` and `judge show`."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from judge.model.package import Package, Sample
from judge.reports.provided import provided_lines
from judge.reports.terminal.style import plain, points, table
from judge.statements.facts import lists_subtasks
from judge.text import count, size


def time_limit(package: Package) -> str:
    return "auto" if package.timing else f"{package.limits.time_s:g} s"


def show_list(out: Console, packages: Sequence[Package]) -> None:
    rows = table("Name", "Title", ">Tests", ">Time", ">Memory")
    for package in packages:
        limits = time_limit(package), size(package.limits.memory)
        tests = "unit" if package.unlisted else str(len(package.tests))
        rows.add_row(plain(package.name), plain(package.title), tests, *limits)
    out.print(rows)


def show_problem(out: Console, package: Package, samples: Sequence[Sample]) -> None:
    from judge.reports.terminal.statement import show_statement, show_subtasks

    statement = show_statement(out, package)
    limits = package.limits
    factors = "".join(f" (x{factor:g} for {language})" for language, factor in limits.time_factors.items())
    sizes = f"{size(limits.memory)} of memory, {size(limits.output)} of output"
    sizes += f", {limits.processes} processes" if limits.processes else ""
    out.print()
    if not package.rules.output_only:
        out.print(Text.assemble(("Limits  ", "bold"), plain(f"{time_limit(package)} CPU time{factors}, {sizes}")))
    worth = f"{points(package.scoring.points)} points, {count(len(package.tests), 'test')}"
    out.print(Text.assemble(("Score   ", "bold"), worth, ", all or nothing" if package.scoring.rule == "all" else ""))
    for label, line in provided_lines(package):
        out.print(Text.assemble((f"{label:8}", "bold"), plain(line)))
    if not lists_subtasks(statement, package):
        show_subtasks(out, package)
    for sample in samples:
        for label, body in (("input", sample.input), ("output", sample.answer)):
            if body is not None:
                out.print(plain(f"\n{sample.name} {label}", "bold"))
                out.print(plain(body.rstrip("\n")), soft_wrap=True)
