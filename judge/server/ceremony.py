"""The page that reveals the frozen results. All its steps are worked out here, and its script only plays them."""

import asyncio
from collections import defaultdict

from starlette.responses import HTMLResponse, Response

from judge.contest.awards import MEDALS, awards
from judge.contest.ceremony import steps
from judge.contest.scoreboard import by_category, merit, of_group
from judge.contest.words import distinct_names
from judge.model.live import BoardRow
from judge.reports.scoreboard import ScoreboardTable, category_name
from judge.server.visit import Visit


async def page(visit: Visit) -> Response:
    return HTMLResponse(await asyncio.to_thread(_rendered, visit))


def _rendered(visit: Visit) -> str:
    frozen, final = visit.jury.ceremony()
    won, medals = defaultdict(list), dict[str, str]()
    for award in awards(final):
        for team in award.teams:
            won[team.id].append(award.citation)
            medals |= {team.id: award.id} if award.id in MEDALS else {}
    table, names = ScoreboardTable(visit.site.templates), distinct_names([row.team for row in final.rows])
    if group := visit.group():
        frozen, final = of_group(frozen, group), of_group(final, group)
    rows, played = by_category(frozen)[0], list(steps(frozen, final))
    merits = sorted({merit(row, final.by_points) for row in (*rows, *(step.row for step in played))})
    levels = {each: level for level, each in enumerate(merits)}

    def shown(row: BoardRow) -> dict[str, object]:
        """Rows with the same level share a rank."""
        return {
            "html": table.row(row, names[row.team.id], final.by_points),
            "level": levels[merit(row, final.by_points)],
        }

    script = [
        {"at": at, "awards": won.get(row.team.id, []), "medal": medals.get(row.team.id)}
        if column is None
        else {"at": at, "column": column, "to": to, **shown(row)}
        for at, column, row, to in played
    ]
    has_others = len(by_category(final)) > 1
    return visit.site.templates.get_template("ceremony.html").render(
        host=visit.host,
        root=visit.site.root,
        board=final,
        title=group.name if group else category_name(final, rows) if has_others else "",
        head=table.head(final, is_ranked=True),
        data={"rows": list(map(shown, rows)), "steps": script},
    )
