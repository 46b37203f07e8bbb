from argparse import Namespace
from datetime import UTC, datetime
from pathlib import Path

from judge.cli.outputs import write_file
from judge.cli.shared import print_json
from judge.commands.standings import standings
from judge.contest.api import scoreboard_object
from judge.contest.scoreboard import by_category, of_group
from judge.errors import UsageError, suggestion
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
    groups = {each.id: each for each in board.groups}
    if arguments.group is not None and arguments.group not in groups:
        hint = suggestion(arguments.group, groups) if groups else "this contest has no groups"
        raise UsageError(f"--group {arguments.group}: no team on the scoreboard is in this group; {hint}")
    group = groups.get(arguments.group)
    if page:
        from judge.reports.scoreboard import scoreboard_page

        write_file(page, [scoreboard_page(board, group)], "Name another place with --html")
        if board.phase.is_frozen and not board.frozen:
            warn(f"{page} shows the verdicts that the freeze still hides; for the public, add --frozen")
    if arguments.json:
        shown = of_group(board, group) if group else board
        if len(by_category(shown)) > 1:
            warn("the Contest API's scoreboard has only the main ranking; for another category, name it with --group")
        print_json(scoreboard_object(shown, board.phase.ended or now))
    else:
        from judge.reports.terminal.scoreboard import show_scoreboard
        from judge.reports.terminal.style import console

        show_scoreboard(console(), board, group)
    return 0
