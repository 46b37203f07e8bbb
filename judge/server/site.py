"""What all requests share: the contest, the templates, and HTML that is worth keeping."""

import asyncio
import zlib
from collections.abc import Callable
from datetime import datetime

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup
from msgspec.structs import replace

from judge import text
from judge.errors import UsageError
from judge.live.problems import ServedProblem
from judge.live.service import LiveContest
from judge.model.contest import JURY, PUBLIC, Account
from judge.problems.statement.files import own_pdf
from judge.reports import scoreboard, wording
from judge.reports.statement import fragment
from judge.reports.terminal.style import mebibytes, seconds
from judge.server.documents import Document, ScoreboardDocument
from judge.server.logins import LoginThrottle
from judge.server.streams import Streams

_STYLES = (*scoreboard.STYLES, "site.css", "pages.css")
_SCRIPTS = ("live.js", "header.js", "forms.js", "editor.js", "board.js")


class Statement:
    def __init__(self, served: ServedProblem, warn: Callable[[str], None]) -> None:
        self.served = served
        package = replace(served.package, limits=served.problem.limits, timing=None)
        self.html: Markup = fragment.problem_html(package, served.samples, served.listed.label, warn)
        self.pdf = own_pdf(package)
        self.version = zlib.crc32(self.html.encode() + (self.pdf or b""))


class Site:
    def __init__(self, live: LiveContest, warn: Callable[[str], None]) -> None:
        self.live, self.warn = live, warn
        self.throttle = LoginThrottle(live.logins.check)
        self.streams = Streams()
        jury = live.view(JURY)
        self.id = jury.settings().id
        self._statements = {each.id: Statement(jury.problem(each.id), warn) for each in jury.problems()}
        self._reading = {problem: asyncio.Lock() for problem in self._statements}

        self.templates = _templates()
        self.style = Document((self._joined(_STYLES) + fragment.stylesheet()).encode())
        self.script = Document(self._joined(_SCRIPTS).encode())
        # By whether it is the jury's.
        self.html_boards = {False: self._html_board(PUBLIC), True: self._html_board(JURY)}
        self.json_boards = {False: self._json_board(PUBLIC), True: self._json_board(JURY)}

    async def statement(self, served: ServedProblem) -> Statement:
        """It is read again when the jury has mended the problem."""
        problem = served.listed.id
        async with self._reading[problem]:
            if self._statements[problem].served is not served:
                try:
                    self._statements[problem] = await asyncio.to_thread(Statement, served, self.warn)
                except UsageError as error:
                    self.warn(f"{error}; the earlier statement stays")
                    self._statements[problem].served = served
        return self._statements[problem]

    def _joined(self, names: tuple[str, ...]) -> str:
        files = ChoiceLoader([PackageLoader("judge.server", "static"), scoreboard.ASSETS])
        return "\n".join(files.get_source(self.templates, name)[0] for name in names)

    def _html_board(self, viewer: Account) -> ScoreboardDocument:
        table = scoreboard.ScoreboardTable(self.templates)
        return ScoreboardDocument(self.live.view(viewer).scoreboard, lambda board: table.render(board).encode())

    def _json_board(self, viewer: Account) -> ScoreboardDocument:
        view = self.live.view(viewer)
        return ScoreboardDocument(view.scoreboard, lambda _: msgspec.json.encode(view.api("scoreboard")))


def _templates() -> Environment:
    templates = scoreboard.board_environment(ChoiceLoader([PackageLoader("judge.server"), scoreboard.ASSETS]))
    templates.globals["meanings"] = wording.MEANINGS
    templates.filters |= {
        "text": wording.escape_controls,
        "excerpts": wording.excerpts,
        "late_remark": wording.late_remark,
        "seconds": seconds,
        "mebibytes": mebibytes,
        "size": text.size,
        "counted": text.count,
        "local": _local,
    }
    return templates


def _local(moment: datetime, pattern: str = "%a %d %b, %H:%M %Z") -> str:
    return moment.astimezone().strftime(pattern)
