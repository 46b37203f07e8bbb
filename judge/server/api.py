"""The HTTP side of the ICPC Contest API 2023-06. The objects themselves come from judge.contest."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.contest.api import INFORMATION
from judge.server.jury import move_start
from judge.server.streams import Stream, Subscriber
from judge.server.uploads import unzipped, uploaded
from judge.server.visit import Visit, as_number

FEED_TYPE = "application/x-ndjson"
_FILTERS = {"team_id", "problem_id", "language_id", "submission_id", "judgement_type_id", "organization_id"}
_FILTERS |= {"from_team_id", "to_team_id", "reply_to_id"}
_START_NOTICE = timedelta(seconds=30)
_Body = TypeVar("_Body")
_Time = Annotated[datetime, msgspec.Meta(tz=True)]


class _Zip(Struct):
    data: bytes
    mime: Literal["application/zip"] | None = None


class _NewSubmission(Struct):
    problem_id: str
    language_id: str
    files: tuple[_Zip]
    entry_point: str | None = None
    team_id: str | None = None
    id: None = None  # the server gives these three
    time: None = None
    contest_time: None = None


class _NewClarification(Struct, forbid_unknown_fields=True):
    """An unknown key may name who is to read it, so passing over one could send it to everyone."""

    text: str
    problem_id: str | None = None
    from_team_id: str | None = None
    to_team_id: str | None = None
    reply_to_id: str | None = None
    id: None = None
    time: str | None = None  # the specification has an admin send it; the server's own time is used
    contest_time: str | None = None


class _ContestChange(Struct):
    id: str
    start_time: _Time | None = None
    scoreboard_thaw_time: _Time | None = None


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def information(visit: Visit) -> Response:
    return reply(INFORMATION)


async def contests(visit: Visit) -> Response:
    return reply([visit.view.api("contest")])


async def contest(visit: Visit) -> Response:
    return reply(visit.view.api("contest"))


async def change_contest(visit: Visit) -> Response:
    body = await _decoded(visit, _ContestChange)
    if body.id != visit.site.id:
        raise HTTPException(409, "The id is not this contest's.")
    settings, now = visit.view.settings(), datetime.now(UTC)
    if body.scoreboard_thaw_time and not body.start_time:
        if body.scoreboard_thaw_time > now or not (visit.view.phase().is_frozen and visit.view.phase().ended):
            raise HTTPException(403, "A frozen scoreboard can be thawed only after the end, and only at once.")
        await asyncio.to_thread(visit.jury.thaw)
    elif body.start_time and not body.scoreboard_thaw_time:
        if min(body.start_time, settings.start or now) < now + _START_NOTICE:
            raise HTTPException(403, "The old start and the new one must both be at least 30 s away.")
        await move_start(visit, body.start_time, confirmed=True)
    else:
        raise HTTPException(400, "Give either a start_time or a scoreboard_thaw_time.")
    return await contest(visit)


async def scoreboard(visit: Visit) -> Response:
    if not visit.view.sees_other_teams():
        return reply(visit.view.api("scoreboard"))
    return visit.document(visit.site.json_boards[visit.account.is_jury].get(), "application/json")


async def collection(visit: Visit) -> Response:
    """A parameter such as ?team_id=3 keeps only the objects that have that id."""
    found = visit.view.api(visit.path("endpoint"))
    if isinstance(found, list):
        for name in _FILTERS.intersection(visit.request.query_params):
            wanted = visit.query(name) or None
            found = [each for each in found if each.get(name) == wanted]
    return reply(found)


async def element(visit: Visit) -> Response:
    return reply(visit.view.api_object(visit.path("endpoint"), visit.path("id")))


async def submit(visit: Visit) -> Response:
    if visit.request.headers.get("content-type", "").startswith("multipart/"):  # from DOMjudge's submit script
        files = await uploaded(visit.form, "code[]") or await uploaded(visit.form, "code")
        problem, language = visit.field("problem"), visit.field("language") or None
        entry_point = visit.field("entry_point") or None
    else:
        body = await _decoded(visit, _NewSubmission)
        if body.team_id not in (None, visit.account.team):
            raise HTTPException(403, "A team submits only for itself.")
        files = await asyncio.to_thread(unzipped, body.files[0].data)
        problem, language, entry_point = body.problem_id, body.language_id, body.entry_point
    sent = await asyncio.to_thread(visit.live.submit, visit.account, problem, files, language, entry_point)
    return _created(visit, "submissions", sent.id)


async def clarify(visit: Visit) -> Response:
    body = await _decoded(visit, _NewClarification)
    if body.from_team_id not in (None, visit.account.team):
        raise HTTPException(403, "A clarification cannot be sent in another team's name.")
    if visit.account.is_jury:
        reply_to = as_number(body.reply_to_id) if body.reply_to_id else None
        sent = await asyncio.to_thread(
            visit.jury.answer, body.text, reply_to, body.to_team_id, body.problem_id, to_all=body.to_team_id is None
        )
    elif body.to_team_id or body.time:
        raise HTTPException(400, "A team may not give to_team_id or time.")
    else:
        sent = await asyncio.to_thread(visit.live.ask, visit.account, body.text, body.problem_id)
    return _created(visit, "clarifications", sent.id)


async def _decoded(visit: Visit, kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(await visit.request.body(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"The JSON cannot be used: {error}") from None


def _created(visit: Visit, endpoint: str, number: int) -> Response:
    response = reply(visit.view.api_object(endpoint, str(number)), 201)
    response.headers["Location"] = f"{visit.request.url.replace(query='')}/{number}"
    return response


async def event_feed(visit: Visit) -> Response:
    """With ?stream=false, as in DOMjudge, it ends after the events so far."""
    first = visit.view.feed(
        visit.query("since_token") or None
    )  # so that a bad token is refused before the reply starts
    stays_open = visit.query("stream") != "false"

    async def lines() -> AsyncIterator[bytes]:
        page = first
        while subscriber.is_open:
            if page.events:
                yield msgspec.json.Encoder().encode_lines(page.events)
                await asyncio.sleep(0)  # a long replay must not hold up other requests
            elif page.ended or not stays_open:
                return
            elif not await subscriber.wait():
                yield b"\n"
            page = visit.view.feed(page.token)

    subscriber = Subscriber(visit.account, visit.address)
    subscriber.woken.set()  # for what happens before the stream is admitted
    return Stream(visit.site.streams, subscriber, lines(), FEED_TYPE)
