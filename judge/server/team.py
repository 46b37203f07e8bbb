"""A contestant's pages. The jury sees the same problems and questions."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from functools import partial
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.model.problem import Files
from judge.server.documents import zipped
from judge.server.jury import chosen_verdict
from judge.server.statements import Statements
from judge.server.streams import Stream, Subscriber
from judge.server.uploads import require_source, unpacked, uploaded
from judge.server.visit import Visit

_LANGUAGE_COOKIE = "statement-language"
_JURY_REFRESH_S = 1  # the jury is told of everything, which in a large contest is many times a second


async def events(visit: Visit) -> Response:
    """Tells a page when to fetch itself again. It carries no data, so it cannot leak any."""
    account = visit.account

    async def messages() -> AsyncIterator[bytes]:
        changed = True  # something may have, since the page was made
        while subscriber.is_open:
            if changed:
                await visit.host.streams.wait_for_turn()
            yield b"data: changed\n\n" if changed else b":\n\n"
            await asyncio.sleep(_JURY_REFRESH_S if account.is_jury else 0)
            changed = await subscriber.wait()

    # The scoreboard's page asks at its own pace.
    subscriber = Subscriber(visit.site.id, account, visit.address, ignored="scoreboard")
    return Stream(visit.host.streams, subscriber, messages(), "text/event-stream")


async def problems(visit: Visit) -> Response:
    view = visit.view
    is_weighted = view.settings().rule == "icpc" and any(each.weight != 1 for each in view.problems())
    return visit.page("problems.html", row=view.own_row(), limits=view.limits(), is_weighted=is_weighted)


async def start(visit: Visit) -> Response:
    await asyncio.to_thread(visit.live.start_window, visit.account)
    return visit.redirect("/problems")


async def problem(visit: Visit) -> Response:
    view = visit.view
    served = view.problem(visit.path("problem"))
    attempts = view.submissions(problem=served.listed.id) if visit.account.team else []
    trial, statements = view.trial(), await visit.site.statements(served)
    response = visit.page(
        "problem.html",
        served=served,
        statements=statements,
        statement_language=_statement_language(visit, statements),
        allowance=view.allowance(served.listed.id) if visit.account.team else None,
        allowed=view.languages_of(served.listed.id),
        row=view.own_row(),
        mark=view.mark(served.listed.id),
        attempts=attempts,
        result=await asyncio.to_thread(view.result, attempts[0].id) if attempts else None,
        trial=trial if trial and trial.problem == served.listed.number else None,
    )
    if visit.query("language") in statements.by_language and not visit.is_refresh:
        response.set_cookie(_LANGUAGE_COOKIE, visit.query("language"), httponly=True)
    return response


def _statement_language(visit: Visit, statements: Statements) -> str:
    """The one that is asked for, or else that was last chosen, where this problem has it."""
    wanted = visit.query("language"), visit.request.cookies.get(_LANGUAGE_COOKIE, "")
    return next((code for code in wanted if code in statements.by_language), statements.usual)


async def pdf(visit: Visit) -> Response:
    statements = await visit.site.statements(visit.view.problem(visit.path("problem")))
    statement = statements.by_language[_statement_language(visit, statements)]
    if statement.pdf is None:
        raise HTTPException(404, "This problem has no PDF.")
    return Response(statement.pdf, media_type="application/pdf")


async def inputs(visit: Visit) -> Response:
    served = visit.view.problem(visit.path("problem"))
    if not served.problem.rules.output_only:
        raise HTTPException(404, "Only an output-only problem gives out its inputs.")
    return Response(await asyncio.to_thread(zipped, served.inputs()), media_type="application/zip")


async def attachment(visit: Visit) -> Response:
    """Always as a download, so that an attached page or script cannot act as one of the site's."""
    name = visit.path("name")
    if (content := dict(visit.view.problem(visit.path("problem")).attachments).get(name)) is None:
        raise HTTPException(404, "This problem has no such attachment.")
    return _download(content, name.rpartition("/")[2])


async def attachments(visit: Visit) -> Response:
    if not (served := visit.view.problem(visit.path("problem"))).attachments:
        raise HTTPException(404, "This problem has no attachments.")
    statements = await visit.site.statements(served)
    return _download(await asyncio.to_thread(lambda: statements.attachments_zip), f"{served.listed.id}.zip")


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


async def submit(visit: Visit) -> Response:
    files, language = await _source(visit)
    send = partial(visit.live.submit, visit.account, visit.path("problem"), files, language)
    if visit.account.is_jury:
        await asyncio.to_thread(send, expected=chosen_verdict(visit, "expected"))
        return visit.redirect("/jury/solutions")
    await asyncio.to_thread(send, may_repeat=visit.is_confirmed)
    return visit.redirect(f"/problems/{quote(visit.path('problem'))}")


async def try_out(visit: Visit) -> Response:
    files, language = await _source(visit)
    given = None
    if visit.query("on") == "input":
        typed = visit.field("input")
        given = (typed if typed.endswith("\n") or not typed else typed + "\n").encode()
    await asyncio.to_thread(visit.live.try_out, visit.account, visit.path("problem"), files, language, given)
    return visit.redirect(f"/problems/{quote(visit.path('problem'))}")


async def _source(visit: Visit) -> tuple[Files, str | None]:
    """The chosen files, or else the typed text, and the language."""
    language = visit.field("language") or None
    if files := await uploaded(visit.form, "files"):
        files = await asyncio.to_thread(unpacked, files)
        require_source(files, visit.view.languages_of(visit.path("problem")), language)
        return files, language
    if not visit.field("source").strip():
        raise HTTPException(400, "Type or paste a source, or choose a file.")
    extensions = next((each.extensions for each in visit.view.languages() if each.id == language), None)
    if not extensions:
        raise HTTPException(400, "Choose the language of your source.")
    return ((f"main{extensions[0]}", visit.field("source").encode()),), language


async def questions(visit: Visit) -> Response:
    """A team may see an answer to everyone without the question, so that answer starts a thread of its own."""
    clarifications = visit.view.clarifications()
    asked = {each.id for each in clarifications if each.from_person}
    threads, answers = [], defaultdict(list)
    for each in clarifications:
        if each.reply_to in asked:
            answers[each.reply_to].append(each)
        else:
            threads.append(each)
    threads.sort(key=lambda first: answers.get(first.id, [first])[-1].id, reverse=True)
    return visit.page("questions.html", threads=threads, answers=answers)


async def ask(visit: Visit) -> Response:
    await asyncio.to_thread(visit.live.ask, visit.account, visit.field("text"), visit.field("problem") or None)
    return visit.redirect("/questions")
