"""What the requests to one contest share: its templates, and the HTML that is worth keeping."""

import asyncio
from collections.abc import Callable
from datetime import datetime, tzinfo
from functools import lru_cache, partial

import msgspec
from jinja2 import ChoiceLoader, Environment, PackageLoader

from judge import text
from judge.contest.api import scoreboard_object
from judge.contest.scoreboard import of_group
from judge.contest.words import shown_zone
from judge.errors import UsageError
from judge.live.problems import ServedProblem
from judge.live.service import LiveContest
from judge.model.contest import JURY, TeamGroup
from judge.model.live import Scoreboard
from judge.model.record import now
from judge.reports import scoreboard, wording
from judge.reports.terminal.style import mebibytes, seconds
from judge.server.documents import Document, ScoreboardDocument
from judge.server.statements import Statements
from judge.text import escape_controls

PREFIX = "/contests/{contest}"  # of each contest's pages, where several are served
_KEPT_PARTS = 20_000


class Site:
    def __init__(self, live: LiveContest, is_alone: bool, warn: Callable[[str], None]) -> None:
        self.live, self._warn, self._jury = live, warn, live.view(JURY)
        self.id = self._jury.settings().id
        self.root = "" if is_alone else PREFIX.format(contest=self.id)
        self.templates = _templates(self.local)
        self._statements = {each.listed.id: Statements(each, warn) for each in self._jury.served()}
        self._reading = {problem: asyncio.Lock() for problem in self._statements}
        self._boards: dict[tuple[bool, bool, TeamGroup | None], ScoreboardDocument] = {}

    async def statements(self, served: ServedProblem) -> Statements:
        """They are read again when the jury has mended the problem."""
        problem = served.listed.id
        async with self._reading[problem]:
            if self._statements[problem].served is not served:
                try:
                    self._statements[problem] = await asyncio.to_thread(Statements, served, self._warn)
                except UsageError as error:
                    self._warn(f"{error}; the earlier statement stays")
                    self._statements[problem].served = served
        return self._statements[problem]

    @property
    def zone(self) -> tzinfo | None:
        return shown_zone(self._jury.settings())

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone)

    def board(self, public: bool, group: TeamGroup | None, as_json: bool = False) -> Document:
        """With every team's row. A handler first asks whether its viewer may see those."""
        if (key := (public, as_json, group)) not in self._boards:
            render = partial(
                _as_json if as_json else partial(_as_html, scoreboard.ScoreboardTable(self.templates)), group
            )
            self._boards[key] = ScoreboardDocument(partial(self.live.scoreboard, public), render)
        return self._boards[key].get()


def _as_json(group: TeamGroup | None, board: Scoreboard) -> bytes:
    return msgspec.json.encode(scoreboard_object(of_group(board, group) if group else board, now()))


def _as_html(table: scoreboard.ScoreboardTable, group: TeamGroup | None, board: Scoreboard) -> bytes:
    return table.render(board, group).encode()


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
        "first_few": text.first_few,
        "local": lambda moment, pattern="%a %d %b, %H:%M %Z": local(moment).strftime(pattern),
    }
    macros = templates.get_template("kept.html").module
    templates.globals["kept"] = lru_cache(_KEPT_PARTS)(lambda name, *values: getattr(macros, name)(*values))
    return templates
