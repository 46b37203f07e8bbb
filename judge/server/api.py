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
from judge.errors import Refused
from judge.server.guard import refuse_other_keys
from judge.server.jury import move_start
from judge.server.streams import Stream, Subscriber
from judge.server.uploads import unzipped, uploaded
from judge.server.visit import Visit, as_number

FEED_TYPE = "application/x-ndjson"
FILTERS: tuple[str, ...] = ("team_id", "problem_id", "language_id", "submission_id", "judgement_type_id")
FILTERS += ("organization_id", "from_team_id", "to_team_id", "reply_to_id")
_FORM_FIELDS = ("problem", "language", "entry_point", "code[]", "code")
_CLOCK_SLACK = timedelta(minutes=1)
_START_NOTICE = timedelta(seconds=30)
_Body = TypeVar("_Body")
_Time = Annotated[datetime, msgspec.Meta(tz=True)]


class _Request(Struct, forbid_unknown_fields=True):
    """Whoever sent an unknown key would think that it was honoured, and it may name who is to read a message."""


class _Zip(_Request):
    data: bytes
    mime: Literal["application/zip"] | None = None
    filename: str | None = None  # of the zip itself


class _NewSubmission(_Request):
    problem_id: str
    language_id: str
    files: tuple[_Zip]
    entry_point: str | None = None
    team_id: str | None = None
    id: None = None  # the server gives these three
    time: None = None
    contest_time: None = None


class _NewClarification(_Request):
    text: str
    problem_id: str | None = None
    from_team_id: str | None = None
    to_team_id: str | None = None
    to_team_ids: list[str] | None = None
    to_group_ids: list[str] | None = None
    reply_to_id: str | None = None
    id: None = None
    time: _Time | None = None  # the specification has an admin send it
    contest_time: None = None


class _ContestChange(_Request):
    id: str
    start_time: _Time | None = None
    scoreboard_thaw_time: _Time | None = None
    countdown_pause_time: None = None


def reply(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


async def information(visit: Visit) -> Response:
    return reply(INFORMATION)


async def contests(visit: Visit) -> Response:
    """With a login, those that have it."""
    return reply([site.live.view(account).api("contest") for site, account in visit.accounts.items()])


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
    group = visit.group("group_id")
    if not visit.view.sees_other_teams():
        return reply(visit.view.api("scoreboard"))
    return visit.document(visit.site.board(not visit.account.is_jury, group, as_json=True), "application/json")


async def collection(visit: Visit) -> Response:
    """A parameter such as ?team_id=3 keeps only the objects that have that id."""
    found = visit.view.api(visit.path("endpoint"))
    if not isinstance(found, list):
        refuse_other_keys(visit.request.query_params, (), "parameter")
        return reply(found)
    for name, wanted in visit.request.query_params.multi_items():
        found = [each for each in found if each.get(name) == (wanted or None)]
    return reply(found)


async def element(visit: Visit) -> Response:
    return reply(visit.view.api_object(visit.path("endpoint"), visit.path("id")))


async def submit(visit: Visit) -> Response:
    if visit.request.headers.get("content-type", "").startswith("multipart/"):  # from DOMjudge's submit script
        refuse_other_keys(visit.form, _FORM_FIELDS, "field")
        files = await uploaded(visit.form, "code[]") or await uploaded(visit.form, "code")
        problem, language = visit.field("problem"), visit.field("language") or None
        entry_point = visit.field("entry_point") or None
    else:
        body = await _decoded(visit, _NewSubmission)
        if body.team_id not in (None, visit.account.team):
            raise HTTPException(403, "Nobody can submit in another team's name.")
        files = await asyncio.to_thread(unzipped, body.files[0].data)
        problem, language, entry_point = body.problem_id, body.language_id, body.entry_point
    sent = await asyncio.to_thread(visit.live.submit, visit.account, problem, files, language, entry_point)
    return _created(visit, "submissions", sent.id)


async def clarify(visit: Visit) -> Response:
    body = await _decoded(visit, _NewClarification)
    if body.from_team_id not in (None, visit.account.team):
        raise HTTPException(403, "A clarification cannot be sent in another team's name.")
    teams, groups = [*filter(None, [body.to_team_id]), *(body.to_team_ids or ())], body.to_group_ids or []
    is_for_everyone = (body.to_team_id, body.to_team_ids, body.to_group_ids) == (None, None, None)
    if visit.account.is_jury:
        if not (teams or groups or is_for_everyone):
            raise HTTPException(400, "The list of readers is empty. To write to everyone, leave it out.")
        if body.time and abs(body.time - datetime.now(UTC)) > _CLOCK_SLACK:
            raise HTTPException(400, "A clarification is sent at once. Leave its time out, or give the present.")
        reply_to = as_number(body.reply_to_id) if body.reply_to_id else None
        sent = await asyncio.to_thread(
            visit.jury.answer, body.text, reply_to, teams, groups, body.problem_id, to_all=is_for_everyone
        )
    elif teams or groups or body.time or body.reply_to_id:
        raise HTTPException(400, "A team's question goes to the jury. It may give only its text and problem_id.")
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
            try:
                page = visit.view.feed(page.token)
            except Refused:  # a window has begun or ended, so there is more to read from the start
                return

    subscriber = Subscriber(visit.site.id, visit.account, visit.address)
    subscriber.woken.set()  # for what happens before the stream is admitted
    return Stream(visit.host.streams, subscriber, lines(), FEED_TYPE)
