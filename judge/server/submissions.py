"""The list of submissions, and one submission: a team's own, or any for the jury."""

import asyncio
import contextlib

from starlette.responses import RedirectResponse, Response

from judge import text
from judge.errors import Refused
from judge.model.record import Submission
from judge.server.documents import zipped
from judge.server.visit import Visit, as_number

_PAGE = 100


async def listing(visit: Visit) -> Response:
    submissions = visit.view.submissions(team=visit.query("team") or None, problem=visit.query("problem") or None)
    if wanted := visit.query("verdict"):
        submissions = [submission for submission in submissions if _status(submission) == wanted]
    total = len(submissions)
    if visit.query("before"):
        before = as_number(visit.query("before"))
        submissions = [submission for submission in submissions if submission.id < before]
    older = None
    if len(submissions) > _PAGE:
        older = "?" + visit.request.url.include_query_params(before=submissions[_PAGE - 1].id).query
    return visit.page("submissions.html", submissions=submissions[:_PAGE], total=total, older=older)


def _status(submission: Submission) -> str:
    if submission.ignored:
        return "ignored"
    return submission.judging.verdict if submission.judging else "pending"


async def detail(visit: Visit) -> Response:
    submission = visit.view.submission(visit.number)
    result = await asyncio.to_thread(visit.view.result, submission.id)
    sources = [] if visit.is_refresh else await asyncio.to_thread(_sources, visit, submission.id)
    problem = next((each for each in visit.view.problems() if each.number == submission.problem), None)
    mark = visit.view.mark(problem.id) if problem and not visit.account.is_jury else None
    return visit.page("submission.html", submission=submission, result=result, sources=sources, mark=mark)


def _sources(visit: Visit, number: int) -> list[tuple[str, str]]:
    return [(name, text.decode(content).removesuffix("\n")) for name, content in visit.view.source(number)]


async def files(visit: Visit) -> Response:
    archive = await asyncio.to_thread(lambda: zipped(visit.view.source(visit.number)))
    headers = {"Content-Disposition": f'attachment; filename="submission-{visit.number}.zip"'}
    return Response(archive, headers=headers, media_type="application/zip")


async def domjudge_link(visit: Visit) -> Response:
    """DOMjudge's submit script prints this address, which does not say which contest the submission is in."""
    path = f"/submissions/{visit.number}"
    for site in visit.host.sites.values():
        with contextlib.suppress(Refused):
            site.live.view(visit.account_in(site)).submission(visit.number)
            return RedirectResponse(site.root + path, 303)
    return visit.redirect(path)
