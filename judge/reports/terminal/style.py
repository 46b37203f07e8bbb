"""Helpers for the terminal views. Users' text is always wrapped in `Text`, so rich never reads it as markup."""

from fractions import Fraction

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from judge.model.results import Verdict
from judge.text import decimal, printable

COLOURS = {
    Verdict.AC: "green",
    Verdict.PA: "cyan",
    Verdict.WA: "red",
    Verdict.TLE: "yellow",
    Verdict.MLE: "yellow",
    Verdict.OLE: "yellow",
    Verdict.RE: "magenta",
    Verdict.CE: "blue",
    Verdict.JE: "reverse red",
    Verdict.SKIPPED: "dim",
    Verdict.UNJUDGED: "dim",
}


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def badge(verdict: Verdict) -> Text:
    return Text(verdict, f"bold {COLOURS[verdict]}")


def table(*headers: str) -> Table:
    """A header that starts with `>` makes its column a right-aligned number."""
    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        if header.startswith(">"):
            result.add_column(plain(header[1:]), justify="right", no_wrap=True)
        else:
            result.add_column(plain(header), overflow="fold")
    return result


def points(value: Fraction | None) -> str:
    return "-" if value is None else decimal(value, 2)


def seconds(value: float) -> str:
    return f"{value:.3f} s"


def mebibytes(kib: int) -> str:
    return f"{kib / 1024:.1f} MiB"


def show_excerpts(out: Console, excerpts: dict[str, str]) -> None:
    for label, body in excerpts.items():
        labelled(out, "talk" if label == "transcript" else label, body)


def labelled(out: Console, label: str, body: str) -> None:
    """Prints an excerpt beside its label. Long lines are cut, since wrapping would look like extra lines."""
    room = max(out.width - 10, 20)
    for index, line in enumerate(printable(body).split("\n")):
        shown = line if len(line) <= room else line[: room - 3] + "..."
        out.print(Text.assemble((f"  {'' if index else label:<8}", "dim"), shown), soft_wrap=True)
