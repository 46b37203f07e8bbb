"""One request, with who sent it, and the ways to answer it."""

import hashlib
import re
import time
from enum import Flag, auto

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from judge.contest.words import distinct_names, is_assignment, words_for
from judge.live.jury import Jury
from judge.model.contest import Account, TeamGroup
from judge.model.record import Clarification
from judge.server.documents import Document
from judge.server.host import Host, logged_in
from judge.server.site import Site


class Role(Flag):
    VISITOR = auto()  # not logged in
    RUNNER = auto()  # hands out balloons
    OBSERVER = auto()  # logged in, but neither a team nor the jury
    TEAM = auto()
    JURY = auto()


class Visit:
    def __init__(self, request: Request, host: Host, site: Site, account: Account, session: str = "") -> None:
        self.request, self.host, self.site, self.account, self.session = request, host, site, account, session
        self.accounts = {site: account}  # in each contest that the request is for
        self.live = site.live
        self.view = site.live.view(account)
        self.form = FormData()

    @property
    def role(self) -> Role:
        if self.account.is_jury:
            return Role.JURY
        if self.account.team:
            return Role.TEAM
        if self.account.type == "balloon":
            return Role.RUNNER
        return Role.OBSERVER if self.account.username else Role.VISITOR

    @property
    def jury(self) -> Jury:
        return self.live.jury(self.account)

    @property
    def is_jury_of_all(self) -> bool:
        """Of every contest that is served here."""
        return all(self.account_in(site).is_jury for site in self.host.sites.values())

    @property
    def address(self) -> str:
        return client_address(self.request)

    @property
    def csrf_token(self) -> str:
        return hashlib.sha256(f"csrf {self.session}".encode()).hexdigest()

    @property
    def is_refresh(self) -> bool:
        """Whether the page's script is asking, which needs only the parts that change."""
        return "x-refresh" in self.request.headers

    @property
    def is_confirmed(self) -> bool:
        """Whether the form is being sent again, after a yes to the question that it was refused with."""
        return bool(self.field("confirmed"))

    @property
    def number(self) -> int:
        """The id in the path."""
        return as_number(self.path("id"))

    def account_in(self, site: Site) -> Account:
        """As whom the browser is logged in to any contest here."""
        return logged_in(site, self.request.cookies)[0]

    def path(self, name: str) -> str:
        return str(self.request.path_params[name])

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def field(self, name: str) -> str:
        """A browser sends each line break as CRLF, whatever was typed."""
        value = self.form.get(name)
        return value.replace("\r\n", "\n") if isinstance(value, str) else ""

    def group(self, parameter: str = "group") -> TeamGroup | None:
        """The one that the query names."""
        return self.view.group(self.query(parameter)) if self.query(parameter) else None

    def redirect(self, path: str) -> Response:
        """To a page of this contest."""
        return RedirectResponse(self.site.root + path, 303)

    def page(self, template: str, status: int = 200, **values: object) -> Response:
        view = self.view
        clarifications = view.clarifications() if self.role not in (Role.VISITOR, Role.RUNNER) else []
        settings, teams = view.settings(), view.teams() if self.account.is_jury else {}
        shared = {
            "visit": self,
            "host": self.host,
            "site": self.site,
            "root": self.site.root,
            "account": self.account,
            "settings": settings,
            "times": view.times(),
            "stage": view.stage(),
            "words": words_for(settings),
            "is_assignment": is_assignment(settings),
            "phase": view.phase(),
            "now": time.time(),
            "refreshes": self.request.method == "GET" and status == 200,
            "problems": {problem.number: problem for problem in view.problems()},
            "languages": {language.id: language for language in view.languages()},
            "teams": teams,
            "team_names": distinct_names(teams.values()),
            "own": view.submissions() if self.account.team and not self.account.is_jury else [],
            "clarifications": clarifications,
            "unanswered": _unanswered(clarifications),
            "alerts": self.jury.alerts() if self.account.is_jury else [],
        }
        return HTMLResponse(self.site.templates.get_template(template).render(shared | values), status)

    def document(self, document: Document, media_type: str, cache: str = "no-store") -> Response:
        headers = {"ETag": f'"{document.version}"', "Cache-Control": cache, "Vary": "Accept-Encoding"}
        if document.version in self.request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if "gzip" in self.request.headers.get("accept-encoding", ""):
            return Response(document.compressed, headers=headers | {"Content-Encoding": "gzip"}, media_type=media_type)
        return Response(document.data, headers=headers, media_type=media_type)


def as_number(written: str) -> int:
    if not re.fullmatch("[0-9]{1,15}", written):
        raise HTTPException(404, "There is nothing with that number.")
    return int(written)


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""


def _unanswered(clarifications: list[Clarification]) -> list[Clarification]:
    answered = {each.reply_to for each in clarifications if not each.from_person}
    return [each for each in clarifications if each.from_person and each.id not in answered]
