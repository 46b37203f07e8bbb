"""What all the contests at one address share: the logins, the open streams, the styles and the scripts."""

from collections.abc import Callable, Mapping, Sequence
from urllib.parse import quote

from jinja2 import ChoiceLoader, Environment, PackageLoader

from judge.live.service import LiveContest
from judge.model.contest import PUBLIC, Account
from judge.reports import scoreboard
from judge.server.documents import Document
from judge.server.logins import LoginThrottle
from judge.server.site import Site
from judge.server.streams import Streams
from judge.statements import fragment

_STYLES = (*scoreboard.STYLES, "site.css", "pages.css", "ceremony.css")
_SCRIPTS = ("live.js", "header.js", "forms.js", "drafts.js", "editor.js", "search.js", "board.js")
_COOKIE = "judge-"


class Host:
    def __init__(self, contests: Sequence[LiveContest], warn: Callable[[str], None]) -> None:
        sites = [Site(each, len(contests) == 1, warn) for each in contests]
        self.sites, self.warn = {site.id: site for site in sites}, warn
        self.throttle, self.streams = LoginThrottle(), Streams()
        self.style = Document((_joined(*_STYLES) + fragment.stylesheet()).encode())
        self.script = Document(_joined(*_SCRIPTS).encode())
        self.ceremony_script = Document(_joined("ceremony.js").encode())

    async def check(self, sites: Sequence[Site], address: str, username: str, password: str) -> dict[Site, Account]:
        """Those of the `sites` in which this login is right."""

        def accounts() -> dict[Site, Account]:
            return {site: account for site in sites if (account := site.live.logins.check(username, password))}

        return await self.throttle.check(address, username, accounts)


def cookie_name(site: Site) -> str:
    """A browser shares cookies between ports, so each contest has its own."""
    return _COOKIE + quote(site.id, safe="")


def session_tokens(cookies: Mapping[str, str]) -> list[str]:
    return [token for name, token in cookies.items() if name.startswith(_COOKIE)]


def logged_in(site: Site, cookies: Mapping[str, str]) -> tuple[Account, str]:
    """The account and its session. One from another contest will do, as for a contest that was added since."""
    for token in filter(None, (cookies.get(cookie_name(site)), *session_tokens(cookies))):
        if account := site.live.logins.session(token):
            return account, token
    return PUBLIC, ""


def _joined(*names: str) -> str:
    files = ChoiceLoader([PackageLoader("judge.server", "static"), scoreboard.ASSETS])
    return "\n".join(files.get_source(Environment(), name)[0] for name in names)
