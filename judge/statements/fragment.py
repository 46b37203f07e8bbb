"""One problem as HTML: its title, limits, statement, subtasks and samples."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files as resources
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from judge.model.package import Package, Sample
from judge.statements.facts import limits, lists_subtasks, subtasks
from judge.statements.reading.files import StatementFiles, Warn
from judge.statements.reading.pictures import embed_pictures
from judge.statements.reading.read import read_statement
from judge.statements.reading.safe_html import NEXT_SAMPLE, REMAINING_SAMPLES, plain_text
from judge.statements.reading.samples import ShownSample, shown_samples
from judge.text import escape_controls

# With the punctuation beside it, from which a browser would otherwise part it at the end of a line.
_FORMULA = re.compile(r'[(“]?<math display="inline".*?</math>[)”.,;:]*', re.DOTALL)
_AFTER_SAMPLES = re.compile(r"(?i)(notes?|hints?|source|((sample|example) )?explanations?)( of .*| \d+)?")


def problem_html(package: Package, samples: Sequence[Sample], label: str = "", warn: Warn = lambda _: None) -> Markup:
    """An <article> without script, style or id, whose pictures are data: addresses. `label` precedes the title.

    `warn` is told what could not be shown. Raises UsageError if the statement is past a limit.
    """
    files = StatementFiles(package, warn)
    tree = read_statement(package, files)
    embed_pictures(tree, files)
    if package.rules.interactor:
        samples = []  # their files are the interactor's, and not what a program reads or writes
    html = render(
        "problem.html",
        title=f"{label}. {files.title}" if label else files.title,
        limits=limits(package),
        subtasks=[] if lists_subtasks(tree, package) else subtasks(package),
        parts=_parts(tree, shown_samples(files, samples)),
    )
    return Markup(escape_controls(html))


def stylesheet() -> str:
    """Every rule is for an element in a problem's <article>. Colours are mixed from the page's text colour."""
    return asset("statement.css")


def asset(name: str) -> str:
    return resources("judge.statements").joinpath("assets", name).read_text(encoding="utf-8")


def render(template: str, **values: object) -> str:
    loader = PackageLoader("judge.statements", "assets")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return templates.get_template(template).render(values)


def _parts(tree: Element, samples: list[ShownSample]) -> Iterator[tuple[Markup, list[tuple[int, ShownSample]]]]:
    """The statement's HTML, cut where samples go. Each piece comes with the numbered samples that follow it."""
    for index, child in enumerate(tree):
        if child.tag == "h2" and _AFTER_SAMPLES.fullmatch(plain_text(child).strip()):
            if not any(later.get("class") in ("next-sample", "remaining-samples") for later in tree[index:]):
                tree.insert(index, Element("div", {"class": "remaining-samples"}))
            break
    html = tostring(tree, encoding="unicode", method="html").removeprefix("<div>").removesuffix("</div>")
    html = _FORMULA.sub(r'<span class="formula">\g<0></span>', html)
    pieces = re.split(f"({NEXT_SAMPLE}|{REMAINING_SAMPLES})", html)
    waiting = list(enumerate(samples, 1))
    for piece, mark in zip(pieces[::2], [*pieces[1::2], REMAINING_SAMPLES], strict=True):
        count = 1 if mark == NEXT_SAMPLE else len(waiting)
        yield Markup(piece), waiting[:count]
        del waiting[:count]
