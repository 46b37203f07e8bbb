"""A self-contained HTML report. The results are embedded as JSON, and the browser draws only the current view."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.contest.standings import problem_tallies, standings
from judge.model.results import Report, Result
from judge.reports.page_data import detail, overview
from judge.text import natural_key

_SCRIPTS = ("elements.js", "data.js", "table.js", "detail.js", "views.js", "main.js")


def html_page(report: Report, source_of: Callable[[Result], Sequence[tuple[str, bytes]]]) -> Iterator[str]:
    loader = PackageLoader("judge.reports", "assets")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    style = "".join(loader.get_source(templates, name)[0] for name in ("theme.css", "page.css"))
    script = "".join(loader.get_source(templates, name)[0] for name in _SCRIPTS)
    students = standings(report.results)
    problems = sorted(problem_tallies(report.results), key=lambda problem: natural_key(problem.name))
    return templates.get_template("page.html").generate(
        style=style,
        style_hash=policy_hash(style),
        script=script,
        script_hash=policy_hash(script),
        overview=_script_json(overview(students, problems)),
        details=(_script_json(detail(result, source_of(result))) for student in students for result in student.results),
    )


def policy_hash(text: str) -> str:
    """How a content security policy names an inline style or script."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _script_json(data: object) -> str:
    """JSON that is safe in a <script> element. Only `<` could end the element or change how it is parsed."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
