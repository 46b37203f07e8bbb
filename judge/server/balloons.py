"""The list of balloons, for those who hand them out."""

import asyncio

from starlette.responses import Response

from judge.server.visit import Visit


async def listing(visit: Visit) -> Response:
    """With a `group`, only its teams', for the runners of one site."""
    found, wanted = visit.view.balloons(), visit.query("group")
    return visit.page("balloons.html", balloons=[each for each in found if wanted in ("", *each.team.groups)])


async def deliver(visit: Visit) -> Response:
    fields = visit.field("team"), visit.field("problem"), not visit.field("undo")
    await asyncio.to_thread(visit.live.deliver, visit.account, *fields)
    return visit.redirect(f"/balloons?{visit.request.url.query}")
