"""What happens to every request before its handler runs: who sent it, whether they may, and how large it is."""

import base64
import hmac
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from judge.errors import suggestion
from judge.model.contest import PUBLIC
from judge.server import limits
from judge.server.host import Host, logged_in
from judge.server.visit import Role, Visit, client_address

_ASK_FOR_LOGIN = {"WWW-Authenticate": 'Basic realm="judge", charset="UTF-8"'}


class Route(NamedTuple):
    method: str
    path: str
    roles: Role
    handler: Callable[[Visit], Awaitable[Response]]
    max_bytes: int = limits.FORM_BYTES
    parameters: tuple[str, ...] = ()  # of the query. The API refuses any other


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].split("/")[1:2] == ["api"])


def page_visit(host: Host, request: Request) -> Visit:
    """A page that is no one contest's is visited as in the first contest that the browser is logged in to."""
    named = host.sites.get(request.path_params.get("contest", ""))
    sites = [named] if named else list(host.sites.values())
    for site in sites:
        account, session = logged_in(site, request.cookies)
        if session:
            return Visit(request, host, site, account, session)
    return Visit(request, host, sites[0], PUBLIC)


async def handle(host: Host, route: Route, request: Request) -> Response:
    """Pages know their user by a cookie, and the API by HTTP Basic. Neither accepts the other's."""
    if route.method != "GET":
        _refuse_other_sites(request)
    if (named := request.path_params.get("contest")) and named not in host.sites:
        raise HTTPException(404, f"No such contest; {suggestion(named, host.sites)}.")
    visit = await _api_visit(host, route, request) if is_api(request) else page_visit(host, request)
    if visit.role not in route.roles:
        if visit.role is not Role.VISITOR:
            raise HTTPException(403, "Your account may not do that.")
        if is_api(request):
            raise HTTPException(401, "This needs a login.", _ASK_FOR_LOGIN)
        if route.method == "GET":
            return RedirectResponse(
                f"{visit.site.root if named else ''}/login?next={quote(request.scope['path'])}", 303
            )
        raise HTTPException(403, "You are no longer logged in. Log in again in another tab, then reload this page.")
    if route.method == "GET":
        return await route.handler(visit)
    visit.request = await limits.with_body(request, route.max_bytes)
    async with visit.request.form(
        max_files=limits.FORM_PARTS, max_fields=limits.FORM_PARTS, max_part_size=route.max_bytes
    ) as visit.form:
        needs_token = not is_api(request) and Role.VISITOR not in route.roles
        if needs_token and not hmac.compare_digest(visit.field("csrf").encode(), visit.csrf_token.encode()):
            raise HTTPException(403, "This form is from an earlier login. Reload the page, and send it again.")
        return await route.handler(visit)


def _refuse_other_sites(request: Request) -> None:
    """Covers the two cases without a CSRF token: logging in, and an API password that a browser remembers."""
    headers = request.headers
    if "sec-fetch-site" in headers:  # browsers send it only over HTTPS or to localhost
        is_own = headers["sec-fetch-site"] in ("same-origin", "none")
    else:
        is_own = "origin" not in headers or headers["origin"].partition("://")[2] == headers.get("host")
    if not is_own:
        raise HTTPException(403, "This request came from another site. A reverse proxy must pass on the Host header.")


async def _api_visit(host: Host, route: Route, request: Request) -> Visit:
    named = request.path_params.get("contest")
    sites = [host.sites[named]] if named else list(host.sites.values())
    accounts = dict.fromkeys(sites, PUBLIC)
    if header := request.headers.get("authorization"):
        login = _basic_login(header)
        accounts = await host.check(sites, client_address(request), *login) if login else {}
    if not accounts:
        raise HTTPException(401, "Wrong username or password.", _ASK_FOR_LOGIN)
    refuse_other_keys(request.query_params, route.parameters, "parameter")
    visit = Visit(request, host, *next(iter(accounts.items())))
    visit.accounts = accounts
    return visit


def refuse_other_keys(keys: Iterable[str], known: Sequence[str], what: str) -> None:
    """Whoever sent one would think that it was honoured."""
    for key in keys:
        if key not in known:
            raise HTTPException(
                400, f"The {what} '{key[:60]}' is not known here; this takes {', '.join(known) or 'none'}."
            )


def _basic_login(header: str) -> tuple[str, str] | None:
    scheme, _, encoded = header.partition(" ")
    try:
        data = base64.b64decode(encoded)
    except ValueError:
        return None
    try:
        decoded = data.decode()
    except UnicodeDecodeError:
        decoded = data.decode("latin-1")  # as Python's requests sends it, and so DOMjudge's submit
    username, _, password = decoded.partition(":")
    return (username, password) if scheme.lower() == "basic" else None
