"""One problem as HTML: its title, limits, statement, subtasks and samples."""

from collections.abc import Sequence
from importlib.resources import files as resources
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from judge.model.package import Package
from judge.problems.statement.files import StatementFiles, Warn
from judge.problems.statement.pictures import embed_pictures
from judge.problems.statement.read import read_statement
from judge.reports.statement.facts import limits, subtasks
from judge.reports.wording import escape_controls
from judge.workflows.samples import Sample


def problem_html(package: Package, samples: Sequence[Sample], label: str = "", warn: Warn = lambda _: None) -> Markup:
    """An <article> without script, style or id, whose pictures are data: addresses. `label` precedes the title.

    `warn` is told what could not be shown. Raises UsageError if the statement is past a limit.
    """
    files = StatementFiles(package, warn)
    tree = read_statement(package, files)
    embed_pictures(tree, files)
    html = render(
        "problem.html",
        label=label,
        title=package.title,
        limits=limits(package),
        statement=Markup(tostring(tree, encoding="unicode", method="html")),
        subtasks=subtasks(package),
        samples=samples,
    )
    return Markup(escape_controls(html))


def stylesheet() -> str:
    """Every rule is for an element in a problem's <article>. Colours are mixed from the page's text colour."""
    return resources("judge.reports.statement").joinpath("assets/statement.css").read_text(encoding="utf-8")


def render(template: str, **values: object) -> str:
    loader = PackageLoader("judge.reports.statement", "assets")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return templates.get_template(template).render(values)
