"""A booklet as a PDF. pandoc turns each problem's safe HTML into Typst, which is typeset in a folder of its own."""

import base64
import importlib.util
import json
import os
import subprocess
import tempfile
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from judge.errors import JudgeError, UsageError
from judge.limited import run_module
from judge.model.problem import MIB
from judge.statements.booklet import Booklet
from judge.statements.fragment import asset
from judge.statements.reading.files import Warn
from judge.statements.reading.safe_html import parse_html, plain_text
from judge.statements.typst_math import typst_formula, typst_string
from judge.text import one_line

_SECONDS, _MAX_MIB = 300, 4096
_TOO_LARGE = f"the PDF took more than {_SECONDS} s or {_MAX_MIB} MiB, the limit; try one problem at a time"
_AS_DIV = {"figure": "figure", "figcaption": "caption", "center": "center"}
_BESIDE_ILLUSTRATION = 500  # characters of text, since Typst cannot flow text around a picture


def require_pdf_tools() -> None:
    if not all(map(importlib.util.find_spec, ("pypandoc", "typst"))):
        raise UsageError(
            "a PDF needs the extra `pdf`: in a clone of judge, run pip install '.[pdf]'. Or write FILE.html"
        )


def booklet_pdf(booklet: Booklet, warn: Warn) -> bytes:
    import pypandoc  # type: ignore[import-untyped]

    # The one in the wheel, since pypandoc would prefer any later version on the PATH.
    pandoc = [os.path.join(os.path.dirname(pypandoc.__file__), "files", "pandoc"), "--sandbox", "--preserve-tabs"]
    pandoc += ["--from=html-auto_identifiers", "--to=typst-smart", "--wrap=none", "--lua-filter=filter.lua"]
    with tempfile.TemporaryDirectory(prefix="judge-") as temporary:
        folder = Path(temporary)
        for name in ("booklet.typ", "parts.typ", "filter.lua"):
            (folder / name).write_text(asset(name), encoding="utf-8")
        for number, problem in enumerate(booklet.problems):
            if problem.pdf:
                (folder / f"{number}.pdf").write_bytes(problem.pdf)
            else:
                typst = _run(pandoc, folder, _for_pandoc(problem.html, folder, number))
                (folder / f"{number}.typ").write_text(f'#import "parts.typ": *\n{typst}', encoding="utf-8")
        problems = [{"label": one_line(each.label), "title": one_line(each.title)} for each in booklet.problems]
        contents = {"title": one_line(booklet.title), "cover": booklet.has_cover, "problems": problems}
        given = json.dumps(contents).encode()
        done = run_module(f"{__package__}.typeset", given, cpu_s=_SECONDS, memory=_MAX_MIB * MIB, folder=folder)
        if done.exceeded:
            raise UsageError(_TOO_LARGE)
        if done.error:
            raise JudgeError(f"cannot make the PDF: {done.error}")
        for message in done.output.decode().splitlines():
            warn(message)
        return (folder / "booklet.pdf").read_bytes()


def _run(command: list[str], folder: Path, given: str) -> str:
    try:
        done = subprocess.run(command, cwd=folder, input=given, capture_output=True, encoding="utf-8", timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise UsageError(_TOO_LARGE) from None
    if done.returncode:
        raise JudgeError(f"cannot make the PDF: {done.stderr.strip()[-500:]}")
    return done.stdout


def _for_pandoc(html: str, folder: Path, number: int) -> str:
    """Formulas and pictures become <span class="typst">, which filter.lua passes on as it is."""
    (article,) = parse_html(html)
    _pair_illustrations(article)
    for notes in article.findall("ol[@class='footnotes']"):
        article.remove(notes)
        SubElement(article, "div", {"class": "footnotes"}).append(notes)
    for index, element in enumerate(article.iter()):
        if element.tag in _AS_DIV:
            element.tag, element.attrib = "div", {"class": element.get("class") or _AS_DIV[element.tag]}
        elif element.tag in ("math", "img"):
            is_formula = element.tag == "math"
            element.text = typst_formula(element) if is_formula else _picture(element, folder / f"{number}-{index}")
            element.tag, element.attrib = "span", {"class": "typst"}
            del element[:]
    return tostring(article, encoding="unicode", method="html")


def _picture(element: Element, stem: Path) -> str:
    header, _, data = element.attrib["src"].partition(",")
    path = stem.with_suffix("." + header.removeprefix("data:image/").removesuffix(";base64").removesuffix("+xml"))
    path.write_bytes(base64.b64decode(data))
    width = element.get("width", "auto")
    return f"#picture({typst_string(path.name)},{width}{'*0.75pt' if width.isdigit() else ''});"


def _pair_illustrations(article: Element) -> None:
    for figure in article.findall("figure[@class='illustration']"):
        index, beside = list(article).index(figure), Element("div")
        article[index] = row = Element("div", {"class": "illustrated"})
        row.extend([beside, figure])
        for following in article[index + 1 :]:
            if following.tag not in ("p", "ul", "ol") or len(plain_text(beside)) > _BESIDE_ILLUSTRATION:
                break
            article.remove(following)
            beside.append(following)
