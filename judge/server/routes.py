"""Every route, and who may use it. What each of them then sees is decided in judge.contest.visibility."""

from judge.server import api, balloons, ceremony, jury, public, submissions, team
from judge.server.guard import Route
from judge.server.limits import UPLOAD_BYTES
from judge.server.site import PREFIX
from judge.server.visit import Role

TEAM, JURY, RUNNER = Role.TEAM, Role.JURY, Role.RUNNER
MEMBERS = Role.OBSERVER | TEAM | JURY
ANYONE = Role.VISITOR | RUNNER | MEMBERS
_API = "/api/contests/{contest}"

# Those of one contest. They are tried in order, so the most used come first.
_PAGES = (
    Route("GET", "/scoreboard/table", ANYONE, public.scoreboard_table),
    Route("GET", "/problems", MEMBERS, team.problems),
    Route("GET", "/events", RUNNER | MEMBERS, team.events),
    Route("GET", "/", ANYONE, public.home),
    Route("GET", "/login", ANYONE, public.login_form),
    Route("POST", "/login", ANYONE, public.log_in),
    Route("POST", "/logout", RUNNER | MEMBERS, public.log_out),
    Route("GET", "/scoreboard", ANYONE, public.scoreboard),
    Route("POST", "/start", TEAM, team.start),
    Route("GET", "/problems/{problem}", MEMBERS, team.problem),
    Route("GET", "/problems/{problem}/statement.pdf", MEMBERS, team.pdf),
    Route("GET", "/problems/{problem}/inputs.zip", MEMBERS, team.inputs),
    Route("GET", "/problems/{problem}/attachments.zip", MEMBERS, team.attachments),
    Route("GET", "/problems/{problem}/attachments/{name:path}", MEMBERS, team.attachment),
    Route("POST", "/problems/{problem}/submit", TEAM | JURY, team.submit, UPLOAD_BYTES),
    Route("POST", "/problems/{problem}/try", TEAM | JURY, team.try_out, UPLOAD_BYTES),
    Route("GET", "/questions", MEMBERS, team.questions),
    Route("POST", "/questions", TEAM, team.ask),
    Route("GET", "/submissions", TEAM | JURY, submissions.listing),
    Route("GET", "/submissions/{id}", TEAM | JURY, submissions.detail),
    Route("GET", "/submissions/{id}/files", TEAM | JURY, submissions.files),
    Route("GET", "/balloons", RUNNER | JURY, balloons.listing),
    Route("POST", "/balloons", RUNNER | JURY, balloons.deliver),
    Route("GET", "/jury", JURY, jury.overview),
    Route("GET", "/jury/scoreboard", JURY, jury.scoreboard),
    Route("GET", "/jury/scoreboard/table", JURY, jury.scoreboard_table),
    Route("POST", "/jury/answer", JURY, jury.answer),
    Route("POST", "/jury/times", JURY, jury.reschedule),
    Route("POST", "/jury/start", JURY, jury.start),
    Route("POST", "/jury/thaw", JURY, jury.thaw),
    Route("POST", "/jury/finalize", JURY, jury.finalize),
    Route("POST", "/jury/retry", JURY, jury.retry),
    Route("GET", "/jury/backup", JURY, jury.backup),
    Route("GET", "/jury/teams", JURY, jury.teams),
    Route("POST", "/jury/teams", JURY, jury.add_team),
    Route("POST", "/jury/extra-time", JURY, jury.set_extra_time),
    Route("POST", "/jury/password", JURY, jury.reset_password),
    Route("GET", "/jury/slips", JURY, jury.slips),
    Route("POST", "/jury/submissions/{id}/ignore", JURY, jury.ignore),
    Route("POST", "/jury/submissions/{id}/restore", JURY, jury.restore),
    Route("POST", "/jury/submissions/{id}/verdict", JURY, jury.set_verdict),
    Route("POST", "/jury/submissions/{id}/rejudge", JURY, jury.rejudge_submission),
    Route("GET", "/jury/rejudge", JURY, jury.rejudges),
    Route("POST", "/jury/rejudge", JURY, jury.rejudge),
    Route("POST", "/jury/rejudge/{id}/apply", JURY, jury.apply),
    Route("POST", "/jury/rejudge/{id}/discard", JURY, jury.discard),
    Route("GET", "/jury/solutions", JURY, jury.solutions),
    Route("POST", "/jury/solutions", JURY, jury.judge_solutions),
    Route("GET", "/jury/ceremony", JURY, ceremony.page),
)
# Where several are served, these take the place of a contest's own at the top of the site.
_ENTRANCE = (
    *(Route("GET", path, ANYONE, public.contests) for path in ("/", "/login", "/scoreboard")),
    Route("POST", "/login", ANYONE, public.log_in),
    Route("POST", "/logout", RUNNER | MEMBERS, public.log_out),
)
_COMMON = (
    Route("GET", "/site.css", ANYONE, public.style),
    Route("GET", "/site.js", ANYONE, public.script),
    Route("GET", "/ceremony.js", ANYONE, public.ceremony_script),
    Route("GET", "/team/submission/{id}", TEAM | JURY, submissions.domjudge_link),
    Route("GET", "/api", ANYONE, api.information),
    Route("GET", "/api/", ANYONE, api.information),
    Route("GET", "/api/contests", ANYONE, api.contests),
    Route("GET", _API, ANYONE, api.contest),
    Route("PATCH", _API, JURY, api.change_contest),
    Route("GET", _API + "/scoreboard", ANYONE, api.scoreboard, parameters=("group_id",)),
    Route("GET", _API + "/event-feed", ANYONE, api.event_feed, parameters=("since_token", "stream")),
    Route("POST", _API + "/submissions", TEAM | JURY, api.submit, UPLOAD_BYTES),
    Route("GET", _API + "/submissions/{id}/files", TEAM | JURY, submissions.files),
    Route("GET", _API + "/problems/{problem}/attachments/{name:path}", MEMBERS, team.attachment),
    Route("POST", _API + "/clarifications", TEAM | JURY, api.clarify),
    Route("GET", _API + "/{endpoint}", ANYONE, api.collection, parameters=api.FILTERS),
    Route("GET", _API + "/{endpoint}/{id}", ANYONE, api.element),
)


def routes(has_several_contests: bool) -> tuple[Route, ...]:
    if not has_several_contests:
        return *_PAGES, *_COMMON
    return *(each._replace(path=PREFIX + each.path) for each in _PAGES), *_ENTRANCE, *_COMMON
