"""A self-contained HTML report. The results are embedded as JSON, and the browser draws only the current view."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined

from judge.model.results import Report, Result
from judge.reports.page_data import detail, overview
from judge.reports.totals import ProblemTally, max_scores, problem_tallies, standings
from judge.reports.wording import date_and_time, one_line
from judge.text import first_few, natural_key

_SCRIPTS = ("elements.js", "data.js", "table.js", "detail.js", "views.js", "figures.js", "find.js", "main.js")


def html_page(report: Report, source_of: Callable[[Result], Sequence[tuple[str, bytes]]]) -> Iterator[str]:
    loader = PackageLoader("judge.reports", "assets")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    style = "".join(loader.get_source(templates, name)[0] for name in ("theme.css", "page.css"))
    script = "".join(loader.get_source(templates, name)[0] for name in _SCRIPTS)
    students = standings(report.results)
    tallies = {problem.name: problem for problem in problem_tallies(report.results)}
    problems = [tallies.get(name) or ProblemTally(name, most, ()) for name, most in max_scores(report).items()]
    problems.sort(key=lambda problem: natural_key(problem.name))
    return templates.get_template("page.html").generate(
        title=one_line(report.title or _default_title(report, problems)),
        due=report.due and date_and_time(report.due),
        today=date.today().isoformat(),
        style=style,
        style_hash=policy_hash(style),
        script=script,
        script_hash=policy_hash(script),
        overview=_script_json(overview(students, problems, report)),
        details=(_script_json(detail(result, source_of(result))) for student in students for result in student.results),
    )


def _default_title(report: Report, problems: Sequence[ProblemTally]) -> str:
    """As in `CS101: sum, sort`. A course site names a download after its class."""
    downloads = {each.submission.partition("/")[0] for each in report.results if "/" in each.submission}
    name = downloads.pop().removesuffix(".zip") if len(downloads) == 1 else "Results"
    return ": ".join(filter(None, [name, first_few([problem.name for problem in problems])]))


def policy_hash(text: str) -> str:
    """How a content security policy names an inline style or script."""
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _script_json(data: object) -> str:
    """JSON that is safe in a <script> element. Only `<` could end the element or change how it is parsed."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
