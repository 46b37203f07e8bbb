"""What all requests share: the contest, the templates, and HTML that is worth keeping."""

import asyncio
import gzip
import hashlib
import zlib
from collections.abc import Callable
from datetime import datetime
from functools import cached_property

from jinja2 import ChoiceLoader, PackageLoader
from markupsafe import Markup
from msgspec.structs import replace

from judge import text
from judge.live.problems import ServedProblem
from judge.live.service import LiveContest
from judge.model.contest import JURY
from judge.model.live import Scoreboard
from judge.problems.statement.files import own_pdf
from judge.reports import scoreboard, wording
from judge.reports.statement import fragment
from judge.reports.terminal.style import mebibytes, seconds
from judge.server.logins import LoginThrottle
from judge.server.streams import Streams

_STYLES = (*scoreboard.STYLES, "site.css", "pages.css")
_SCRIPTS = ("live.js", "header.js", "forms.js", "editor.js", "board.js")


class Document:
    """Text that many clients fetch, so it is compressed only once."""

    def __init__(self, content: str) -> None:
        self.text = content
        self.data = content.encode()
        self.version = hashlib.sha256(self.data).hexdigest()[:16]

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.data, compresslevel=4)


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
        self._rendering = asyncio.Lock()

        loader = ChoiceLoader([PackageLoader("judge.server", "templates"), scoreboard.ASSETS])
        self.templates = scoreboard.board_environment(loader)
        files = ChoiceLoader([PackageLoader("judge.server", "static"), scoreboard.ASSETS])
        style, script = (
            "\n".join(files.get_source(self.templates, name)[0] for name in names) for names in (_STYLES, _SCRIPTS)
        )
        self.style, self.script = Document(style + fragment.stylesheet()), Document(script)
        self.templates.globals |= {"site": self, "meanings": wording.MEANINGS}
        self.templates.filters |= {
            "text": wording.escape_controls,
            "excerpts": wording.excerpts,
            "seconds": seconds,
            "mebibytes": mebibytes,
            "size": text.size,
            "counted": text.count,
            "local": _local,
        }
        self._tables = {public: scoreboard.ScoreboardTable(self.templates) for public in (True, False)}
        self._boards: dict[bool, tuple[Scoreboard, Document]] = {}

    def board(self, board: Scoreboard, public: bool) -> Document:
        if public not in self._boards or self._boards[public][0] is not board:
            self._boards[public] = board, Document(self._tables[public].render(board))
        return self._boards[public][1]

    async def statement(self, served: ServedProblem) -> Statement:
        """It is read again when the jury has mended the problem."""
        problem = served.listed.id
        if self._statements[problem].served is not served:
            async with self._rendering:
                if self._statements[problem].served is not served:
                    self._statements[problem] = await asyncio.to_thread(Statement, served, self.warn)
        return self._statements[problem]


def _local(moment: datetime, pattern: str = "%a %d %b, %H:%M %Z") -> str:
    return moment.astimezone().strftime(pattern)
