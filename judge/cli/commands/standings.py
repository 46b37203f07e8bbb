from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from judge.cli.outputs import write_file
from judge.cli.shared import print_json
from judge.commands.standings import standings
from judge.contest.api import scoreboard_object
from judge.errors import UsageError
from judge.model.events import Notice
from judge.reports.terminal.progress import ProgressDisplay


def main(arguments: Namespace) -> int:
    def warn(message: str) -> None:
        display(Notice(message))

    display, now = ProgressDisplay(), datetime.now(UTC)
    contest, db, page = (Path(name) if name else None for name in (arguments.contest, arguments.db, arguments.html))
    if page and page.is_file() and page.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html {page}: this would overwrite a file that is not a page; name another")
    board = standings(contest, db, arguments.frozen, now, warn)
    if page:
        from judge.reports.scoreboard import scoreboard_page

        write_file(page, [scoreboard_page(board)], "Name another place with --html")
        if board.phase.is_frozen and not board.frozen:
            warn(f"{page} shows the verdicts that the freeze still hides; for the public, add --frozen")
    if arguments.json:
        print_json(scoreboard_object(board, min(now, board.settings.end or now)))
    else:
        from judge.reports.terminal.scoreboard import show_scoreboard
        from judge.reports.terminal.style import console

        show_scoreboard(console(), board)
    return 0
