"""What `judge serve` prints once it is ready."""

from collections.abc import Sequence

from rich.console import Console

from judge.contest.words import shown_time, words_for
from judge.model.contest import Login
from judge.model.live import Scoreboard
from judge.reports.terminal.style import plain, table
from judge.text import count

_MOST_LOGINS = 12


def show_site(out: Console, board: Scoreboard, url: str, logins: Sequence[Login]) -> None:
    """`logins` are those whose passwords the judge has made."""
    settings, words = board.settings, words_for(board.settings)
    out.print(
        plain(f"{settings.name}: {count(len(board.problems), 'problem')}, {count(len(board.rows), words.team)}", "bold")
    )
    for label, moment in (
        ("Start", settings.start if settings.end or not board.phase.started else None),
        ("End", settings.end),
        ("Due", settings.due),
    ):
        if moment:
            out.print(f"{label:<12}{shown_time(settings, moment)}")
    out.print(plain(f"Site        {url}"), soft_wrap=True)
    out.print(plain(f"Scoreboard  {url}scoreboard"), soft_wrap=True)
    if any(not login.account.is_jury for login in logins):
        out.print(plain(f"Slips       {url}jury/slips"), soft_wrap=True)
    out.print()


def show_logins(
    out: Console, logins: Sequence[Login], new: Sequence[Login], entrance: str | None, is_local: bool
) -> None:
    """A team's password is shown only when it is `new`. `entrance` is the address that lists several contests."""
    if entrance:
        out.print(plain(f"All of them {entrance}\n"), soft_wrap=True)
    shown = [login for login in logins if login.account.is_jury or (len(new) <= _MOST_LOGINS and login in new)]
    if shown:
        rows = table("Username", "Password", "Name")
        for account, password in shown:
            rows.add_row(plain(account.username), plain(password), plain(account.name))
        out.print(rows)
        out.print()
    if is_local:
        out.print("Only this machine can connect; --host 0.0.0.0 lets others in.")
    out.print("Ctrl-C stops the server.")
