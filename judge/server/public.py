"""What needs no login: logging in, the list of contests, and the public scoreboard."""

import asyncio
import re

from msgspec.structs import replace
from starlette.responses import RedirectResponse, Response

from judge.live.view import View
from judge.reports.scoreboard import ScoreboardTable
from judge.server.documents import Document
from judge.server.host import cookie_name, session_tokens
from judge.server.visit import Role, Visit

_FOR_EVER = "max-age=31536000, immutable"  # a page names the version in the address
_COOKIE_SECONDS = 30 * 24 * 3600


async def style(visit: Visit) -> Response:
    return visit.document(visit.host.style, "text/css", _FOR_EVER)


async def script(visit: Visit) -> Response:
    return visit.document(visit.host.script, "text/javascript", _FOR_EVER)


async def ceremony_script(visit: Visit) -> Response:
    return visit.document(visit.host.ceremony_script, "text/javascript", _FOR_EVER)


async def home(visit: Visit) -> Response:
    return visit.redirect(
        {Role.VISITOR: "/login", Role.JURY: "/jury", Role.RUNNER: "/balloons"}.get(visit.role, "/problems")
    )


async def contests(visit: Visit, status: int = 200, username: str = "") -> Response:
    """Where several are served. One who is logged in sees only those that they have an account in."""
    accounts = {site: visit.account_in(site) for site in visit.host.sites.values()}
    own = {site: account for site, account in accounts.items() if account.username} or accounts
    views = {site: site.live.view(account) for site, account in own.items()}
    return visit.page(
        "contests.html", status, views=views, next=visit.query("next"), username=username, failed=status != 200
    )


async def login_form(visit: Visit) -> Response:
    return visit.page("login.html", next=visit.query("next"), username="", failed=False)


async def log_in(visit: Visit) -> Response:
    """To every contest that has this login."""
    username, wanted, host = visit.field("username").strip(), visit.field("next"), visit.host
    accounts = await host.check(list(host.sites.values()), visit.address, username, visit.field("password"))
    is_for_any = bool(visit.site.root) and "contest" not in visit.request.path_params
    if is_for_any and not accounts:
        return await contests(visit, 403, username)
    if not is_for_any and visit.site not in accounts:
        return visit.page("login.html", 403, next=wanted, username=username, failed=True)
    is_own_path = re.fullmatch(r"(/[\w .-]+)+", wanted)
    response = RedirectResponse(wanted if is_own_path else "/" if is_for_any else f"{visit.site.root}/", 303)
    is_https, tokens = visit.request.scope["scheme"] == "https", list[str]()
    for site, account in accounts.items():
        token = next((each for each in tokens if site.live.logins.session(each) == account), None)
        tokens.append(token or await asyncio.to_thread(site.live.logins.start_session, account))
        response.set_cookie(cookie_name(site), tokens[-1], _COOKIE_SECONDS, secure=is_https, httponly=True)
    return response


async def log_out(visit: Visit) -> Response:
    """Of every contest here."""
    for token in session_tokens(visit.request.cookies):
        await asyncio.to_thread(visit.live.logins.end_session, token)
    response = RedirectResponse("/login", 303)
    for site in visit.host.sites.values():
        response.delete_cookie(cookie_name(site))
    return response


async def scoreboard(visit: Visit, public: bool = True) -> Response:
    """The public one is frozen for the jury too, so that a projector is safe whoever is logged in."""
    table = None if visit.is_refresh else _table(visit, public)
    groups = visit.live.scoreboard(public).groups if table and _shows_all(visit, public) else ()
    return visit.page("scoreboard.html", table=table, public=public, groups=groups, shows_all=_shows_all(visit, public))


async def scoreboard_table(visit: Visit, public: bool = True) -> Response:
    return visit.document(_table(visit, public), "text/html")


def _shows_all(visit: Visit, public: bool) -> bool:
    """A private scoreboard has no public one, not even for the jury."""
    return _view(visit, public).sees_other_teams()


def _view(visit: Visit, public: bool) -> View:
    return visit.live.view(replace(visit.account, type=None)) if public and visit.account.is_jury else visit.view


def _table(visit: Visit, public: bool) -> Document:
    """All who see the other teams share one."""
    if _shows_all(visit, public):
        return visit.site.board(public, visit.group())
    own = _view(visit, public).scoreboard()
    return Document(ScoreboardTable(visit.site.templates).render(own, shows_all=False).encode())
