"""One problem or a contest's problems, as a page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from judge.model.package import Package, Sample
from judge.statements.fragment import asset, problem_html, render, stylesheet
from judge.statements.reading.files import StatementFiles, Warn, own_pdf
from judge.text import escape_controls


class PrintedProblem(NamedTuple):
    label: str
    title: str
    html: Markup
    pdf: bytes | None  # the package's own, if it has no other statement


class Booklet(NamedTuple):
    title: str
    problems: Sequence[PrintedProblem]

    @property
    def has_cover(self) -> bool:
        return any(problem.label for problem in self.problems)


def printed_problem(package: Package, samples: Sequence[Sample], label: str, warn: Warn) -> PrintedProblem:
    files = StatementFiles(package, lambda _: None)
    has_text = bool(files.latex or files.markdown)
    pdf = None if has_text else own_pdf(package)
    if not (has_text or pdf):
        warn(f"{package.name}: has no statement, so only its limits and samples are shown")
    return PrintedProblem(label, files.title, problem_html(package, samples, label, warn), pdf)


def booklet_page(booklet: Booklet) -> bytes:
    style = asset("booklet.css") + stylesheet()
    style_hash = _base64(hashlib.sha256(style.encode()).digest())
    page = render("booklet.html", booklet=booklet, style=style, style_hash=style_hash, base64=_base64)
    return escape_controls(page).encode()


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
