"""What all requests share: the contest, the templates, and HTML that is worth keeping."""

import asyncio
import shlex
import zlib
from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import partial

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import Markup
from msgspec.structs import replace

from judge import text
from judge.contest.api import scoreboard_object
from judge.contest.words import shown_zone
from judge.errors import UsageError
from judge.live.problems import ServedProblem
from judge.live.service import LiveContest
from judge.live.trials import shown_start
from judge.model.contest import JURY
from judge.model.problem import Setup
from judge.model.record import now
from judge.reports import scoreboard, wording
from judge.reports.terminal.style import mebibytes, seconds
from judge.server.documents import Document, ScoreboardDocument
from judge.server.logins import LoginThrottle
from judge.server.streams import Streams
from judge.statements import fragment
from judge.statements.reading.files import own_pdf
from judge.text import escape_controls

_STYLES = (*scoreboard.STYLES, "site.css", "pages.css")
_SCRIPTS = ("live.js", "header.js", "forms.js", "drafts.js", "editor.js", "search.js", "board.js")


class Statement:
    def __init__(self, served: ServedProblem, warn: Callable[[str], None]) -> None:
        self.served = served
        package = replace(served.package, limits=served.problem.limits, timing=None)
        self.html: Markup = fragment.problem_html(package, served.samples, served.listed.label, warn)
        self.setups = {test.name: given for test in served.on_samples.tests if (given := _given(test.setup))}
        self.pdf = own_pdf(package)
        self.version = zlib.crc32(f"{self.html}{self.setups}".encode() + (self.pdf or b""))


def _given(setup: Setup) -> dict[str, str]:
    """What a sample's run gets besides its input, and how it must end, by label."""
    given = {"arguments": shlex.join(setup.args)} if setup.args else {}
    for name, data in setup.files:
        shown = f"({text.size(len(data))}, not text)" if b"\0" in data else shown_start(data)
        given[f"the file {text.one_line(name)}"] = shown or "(empty)"
    if setup.exit_status is not None:
        given["the expected exit status"] = str(setup.exit_status)
    if setup.stderr is not None:
        given["the expected stderr"] = shown_start(setup.stderr) or "(empty)"
    return given


class Site:
    def __init__(self, live: LiveContest, warn: Callable[[str], None]) -> None:
        self.live, self.warn = live, warn
        self.throttle = LoginThrottle(live.logins.check)
        self.streams = Streams()
        jury = live.view(JURY)
        self.id = jury.settings().id
        self._statements = {each.id: Statement(jury.problem(each.id), warn) for each in jury.problems()}
        self._reading = {problem: asyncio.Lock() for problem in self._statements}

        self.templates = _templates(self.local)
        self.style = Document((self._joined(_STYLES) + fragment.stylesheet()).encode())
        self.script = Document(self._joined(_SCRIPTS).encode())
        # Every team's rows, by whether it is the jury's. A handler first asks whether its viewer may see those.
        self.html_boards = {is_jury: self._html_board(is_jury) for is_jury in (False, True)}
        self.json_boards = {is_jury: self._json_board(is_jury) for is_jury in (False, True)}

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

    @property
    def zone(self) -> tzinfo | None:
        return shown_zone(self.live.view(JURY).settings())

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def _html_board(self, is_jury: bool) -> ScoreboardDocument:
        table = scoreboard.ScoreboardTable(self.templates)
        return ScoreboardDocument(
            partial(self.live.scoreboard, not is_jury), lambda board: table.render(board).encode()
        )

    def _json_board(self, is_jury: bool) -> ScoreboardDocument:
        current = partial(self.live.scoreboard, not is_jury)
        return ScoreboardDocument(current, lambda board: msgspec.json.encode(scoreboard_object(board, now())))


def _templates(local: Callable[[datetime], datetime]) -> Environment:
    templates = scoreboard.board_environment(ChoiceLoader([PackageLoader("judge.server"), scoreboard.ASSETS]))
    templates.globals["meanings"] = wording.MEANINGS
    templates.filters |= {
        "text": escape_controls,
        "excerpts": wording.excerpts,
        "late_remark": wording.late_remark,
        "seconds": seconds,
        "mebibytes": mebibytes,
        "size": text.size,
        "counted": text.count,
        "local": lambda moment, pattern="%a %d %b, %H:%M %Z": local(moment).strftime(pattern),
    }
    return templates
