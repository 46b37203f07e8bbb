from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from judge.cli.shared import options_from, print_json
from judge.contest.files.contest_file import read_contest_file
from judge.contest.files.values import find_file
from judge.errors import UsageError
from judge.formats import locate
from judge.model.package import Package
from judge.record.listed_problems import contest_problems, labels
from judge.reports.terminal.progress import ProgressDisplay, warn
from judge.reports.terminal.style import console, plain
from judge.session.options import Options, load_problem
from judge.session.showing import samples, with_derived_limit, with_unit_tests_listed
from judge.statements.booklet import Booklet, booklet_page, printed_problem
from judge.statements.pdf import booklet_pdf, require_pdf_tools
from judge.statements.reading.files import StatementFiles
from judge.text import count


def main(arguments: Namespace) -> int:
    options, path = options_from(arguments), Path(arguments.output)
    is_pdf = path.suffix.lower() == ".pdf"
    if is_pdf:
        require_pdf_tools()
    elif path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"-o {path}: the name must end in .html or .pdf")
    title, packages = _booklet(arguments.problems, options)
    problems = []
    with ProgressDisplay() as progress:
        for label, package in packages.items():
            package = with_unit_tests_listed(options.applied_to(package), options, progress)
            package = with_derived_limit(package, options, progress)
            problems.append(printed_problem(package, samples(package, options, progress), label, warn))
    booklet = Booklet(title, problems)
    content = booklet_pdf(booklet, warn) if is_pdf else booklet_page(booklet)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"-o {path}: {error.strerror}; name another place") from None
    if arguments.json:
        pairs = zip(packages.values(), problems, strict=True)
        listed = [{"name": package.name, "label": each.label or None, "title": each.title} for package, each in pairs]
        print_json({"path": str(path), "problems": listed})
    else:
        console().print(plain(f"wrote {count(len(problems), 'problem')} to {path}"), soft_wrap=True)
    return 0


def _booklet(names: list[str], options: Options) -> tuple[str, dict[str, Package]]:
    """The title, and the problems by label. Those of several arguments are labelled anew, in that order."""
    if len(names) == 1:
        return _problems(names[0], options)
    packages = [package for name in names for package in _problems(name, options)[1].values()]
    return "Problems", dict(zip(labels(), packages, strict=False))


def _problems(name: str, options: Options) -> tuple[str, dict[str, Package]]:
    """The booklet's title, and its problems by label. A problem by itself has the empty label."""
    path = Path(name)
    is_contest = path.suffix.lower() in (".yaml", ".yml", ".json") or find_file(path, "contest", "problems")
    if not is_contest and locate.members(name) == [name]:
        package = load_problem(name, options)
        return StatementFiles(package, lambda _: None).title, {"": package}
    file = read_contest_file(path, warn)
    problems = contest_problems(file, lambda place: load_problem(place, options))
    return file.settings.name, {listed.label: replace(package, title=listed.name) for listed, package in problems}
