"""What needs no login: logging in, and the public scoreboard."""

import asyncio
import re

from msgspec.structs import replace
from starlette.responses import Response

from judge.reports.scoreboard import ScoreboardTable
from judge.server.documents import Document
from judge.server.guard import cookie_name
from judge.server.visit import Visit, redirect

_FOR_EVER = "max-age=31536000, immutable"  # a page names the version in the address
_COOKIE_SECONDS = 30 * 24 * 3600


async def style(visit: Visit) -> Response:
    return visit.document(visit.site.style, "text/css", _FOR_EVER)


async def script(visit: Visit) -> Response:
    return visit.document(visit.site.script, "text/javascript", _FOR_EVER)


async def home(visit: Visit) -> Response:
    if not visit.account.username:
        return redirect("/login")
    return redirect("/jury" if visit.account.is_jury else "/problems")


async def login_form(visit: Visit) -> Response:
    return visit.page("login.html", next=visit.query("next"), username="", failed=False)


async def log_in(visit: Visit) -> Response:
    username, wanted = visit.field("username").strip(), visit.field("next")
    account = await visit.site.throttle.check(visit.address, username, visit.field("password"))
    if not account:
        return visit.page("login.html", 403, next=wanted, username=username, failed=True)
    session = await asyncio.to_thread(visit.live.logins.start_session, account)
    is_own_path = re.fullmatch(r"(/[\w .-]+)+", wanted)
    response = redirect(wanted if is_own_path else "/")
    is_https = visit.request.scope["scheme"] == "https"
    response.set_cookie(cookie_name(visit.site), session, _COOKIE_SECONDS, secure=is_https, httponly=True)
    return response


async def log_out(visit: Visit) -> Response:
    await asyncio.to_thread(visit.live.logins.end_session, visit.session)
    response = redirect("/login")
    response.delete_cookie(cookie_name(visit.site))
    return response


async def scoreboard(visit: Visit, public: bool = True) -> Response:
    """The public one is frozen for the jury too, so that a projector is safe whoever is logged in."""
    table = None if visit.is_refresh else _table(visit, public)
    return visit.page("scoreboard.html", table=table, public=public)


async def scoreboard_table(visit: Visit, public: bool = True) -> Response:
    return visit.document(_table(visit, public), "text/html")


def _table(visit: Visit, public: bool) -> Document:
    """All who see the other teams share one. A private scoreboard has no public one, not even for the jury."""
    if not public:
        return visit.site.html_boards[True].get()
    viewer = replace(visit.account, type=None) if visit.account.is_jury else visit.account
    if (view := visit.live.view(viewer)).sees_other_teams():
        return visit.site.html_boards[False].get()
    return Document(ScoreboardTable(visit.site.templates).render(view.scoreboard(), shows_all=False).encode())
