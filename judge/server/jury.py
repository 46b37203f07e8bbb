"""The jury's pages and actions."""

import asyncio
import re
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from judge.model.contest import Login
from judge.model.results import Verdict
from judge.record.backup import snapshot
from judge.server import public
from judge.server.guard import refuse_other_keys
from judge.server.visit import Visit, as_number

_GROUP = "group:"


async def overview(visit: Visit) -> Response:
    return visit.page(
        "overview.html", queue=visit.jury.queue(), log=visit.jury.log(), submissions=visit.view.submissions()
    )


async def scoreboard(visit: Visit) -> Response:
    return await public.scoreboard(visit, public=False)


async def scoreboard_table(visit: Visit) -> Response:
    return await public.scoreboard_table(visit, public=False)


async def answer(visit: Visit) -> Response:
    refuse_other_keys(visit.form, ("csrf", "text", "reply_to", "team", "problem", "audience"), "field")
    reader = visit.field("team")  # a team's id, or a group's with a prefix that no id can have
    is_group = reader.startswith(_GROUP)
    await asyncio.to_thread(
        visit.jury.answer,
        visit.field("text"),
        reply_to=as_number(visit.field("reply_to")) if visit.field("reply_to") else None,
        to_teams=[reader] if reader and not is_group else [],
        to_groups=[reader.removeprefix(_GROUP)] if is_group else [],
        problem=visit.field("problem") or None,
        to_all=visit.field("audience") in ("all", "all, quoted"),
        with_question=visit.field("audience") == "all, quoted",
    )
    return visit.redirect("/questions")


async def reschedule(visit: Visit) -> Response:
    settings = visit.view.settings()
    start, end = _moment(visit, "start", settings.start), _moment(visit, "end", settings.end)
    if start is None:
        raise HTTPException(400, "Give the start.")
    await asyncio.to_thread(visit.jury.reschedule, start, end, visit.is_confirmed)
    return visit.redirect("/jury")


def _moment(visit: Visit, field: str, current: datetime | None) -> datetime | None:
    """A field that was left alone keeps the current time, which is more exact, or which another juror has set since."""
    written, shown = visit.field(field), visit.field(f"shown_{field}")
    try:
        typed, zone = datetime.fromisoformat(written) if written else None, visit.site.zone
        if f"shown_{field}" in visit.form and typed == (datetime.fromisoformat(shown) if shown else None):
            return current
        if not typed:
            return None
        if current and typed == visit.site.local(current).replace(microsecond=0, tzinfo=None):
            return current
        return datetime.fromisoformat(
            (typed.replace(tzinfo=typed.tzinfo or zone) if zone else typed.astimezone()).isoformat()
        )
    except (ValueError, OverflowError):
        raise HTTPException(400, f"The {field} is not a time, such as 2027-01-15 18:00.") from None


async def start(visit: Visit) -> Response:
    if visit.view.phase().started:
        raise HTTPException(409, "The contest has already started.")
    await move_start(visit, datetime.now(UTC).replace(microsecond=0), visit.is_confirmed)
    return visit.redirect("/jury")


async def move_start(visit: Visit, moment: datetime, confirmed: bool) -> None:
    """The contest keeps its length."""
    duration = visit.view.settings().duration
    try:
        end = None if duration is None else moment + duration
    except OverflowError:
        raise HTTPException(400, "That start is too far away.") from None
    await asyncio.to_thread(visit.jury.reschedule, moment, end, confirmed)


async def thaw(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.thaw)
    return visit.redirect("/jury")


async def finalize(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.finalize, visit.is_confirmed)
    return visit.redirect("/jury")


async def retry(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.retry)
    return visit.redirect("/jury")


async def backup(visit: Visit) -> Response:
    """The copy is removed once it is open, so none is left behind, however the download ends."""
    if not visit.is_jury_of_all:
        raise HTTPException(
            403, "A backup holds every contest here, so log in as the jury of each, or run `judge backup`."
        )

    def opened() -> BinaryIO:
        with snapshot(visit.live.db, Path(tempfile.gettempdir())) as copy:
            return copy.open("rb")

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(1 << 20), b"")

    file = await asyncio.to_thread(opened)
    headers = {"Content-Disposition": f'attachment; filename="{visit.site.id}-{datetime.now():%Y-%m-%d-%H%M}.db"'}
    return StreamingResponse(chunks(), headers=headers, media_type="application/vnd.sqlite3")


async def teams(visit: Visit, login: Login | None = None) -> Response:
    return visit.page("teams.html", accounts=visit.jury.accounts(), login=login)


async def add_team(visit: Visit) -> Response:
    fields = visit.field("name"), visit.field("username"), visit.field("group") or None
    return await teams(visit, await asyncio.to_thread(visit.jury.add_team, *fields))


async def set_extra_time(visit: Visit) -> Response:
    if not re.fullmatch("[0-9]{1,6}", minutes := visit.field("minutes").strip()):
        raise HTTPException(400, "Give the extra time in whole minutes, such as 30.")
    extra = timedelta(minutes=int(minutes))
    await asyncio.to_thread(visit.jury.set_extra_time, visit.field("team"), extra, visit.is_confirmed)
    return visit.redirect("/jury/teams")


async def reset_password(visit: Visit) -> Response:
    login = await asyncio.to_thread(visit.jury.reset_password, visit.field("username"), visit.field("password") or None)
    if login.account.username == visit.account.username:
        await asyncio.to_thread(visit.live.logins.start_session, login.account, visit.session)
    visit.host.streams.close(login.account.username)
    return await teams(visit, login)


async def slips(visit: Visit) -> Response:
    logins = [login for login in visit.live.logins.made() if not login.account.is_jury]
    return visit.page("slips.html", logins=logins, address=visit.query("address") or visit.request.base_url)


async def ignore(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.ignore, visit.number, visit.field("reason"))
    return visit.redirect(f"/submissions/{visit.number}")


async def restore(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.restore, visit.number, visit.field("reason"))
    return visit.redirect(f"/submissions/{visit.number}")


def chosen_verdict(visit: Visit, field: str) -> Verdict:
    if visit.field(field) not in Verdict.__members__:
        raise HTTPException(400, "Choose a verdict.")
    return Verdict(visit.field(field))


async def set_verdict(visit: Visit) -> Response:
    verdict, written = chosen_verdict(visit, "verdict"), visit.field("score").strip()
    if written and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", written):
        raise HTTPException(400, "The points must be a number, such as 12.5.")
    score = Fraction(written) if written else None
    await asyncio.to_thread(visit.jury.set_verdict, visit.number, verdict, visit.field("reason"), score)
    return visit.redirect(f"/submissions/{visit.number}")


async def solutions(visit: Visit) -> Response:
    return visit.page(
        "solutions.html",
        solutions=await asyncio.to_thread(visit.jury.solutions),
        limits=visit.view.limits(),
        left_out=visit.jury.solutions_left_out(),
    )


async def judge_solutions(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.judge_solutions, visit.field("problem") or None)
    return visit.redirect("/jury/solutions")


async def rejudges(visit: Visit) -> Response:
    folders = {each.listed.id: each.package.path for each in visit.view.served()}
    return visit.page("rejudge.html", rejudges=visit.jury.rejudges(), folders=folders)


async def rejudge(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.rejudge, visit.field("problem"))
    return visit.redirect("/jury/rejudge")


async def rejudge_submission(visit: Visit) -> Response:
    number = visit.view.submission(visit.number).problem
    problem = next((each.id for each in visit.view.problems() if each.number == number), "")
    await asyncio.to_thread(visit.jury.rejudge, problem, visit.number)
    return visit.redirect("/jury/rejudge")


async def apply(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.apply, visit.number)
    return visit.redirect("/jury/rejudge")


async def discard(visit: Visit) -> Response:
    await asyncio.to_thread(visit.jury.discard, visit.number)
    return visit.redirect("/jury/rejudge")
