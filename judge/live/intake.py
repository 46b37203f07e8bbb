"""Checks what a team sends, and saves it."""

import math
import shutil
from datetime import datetime
from pathlib import PurePosixPath

from msgspec.structs import replace

from judge import text
from judge.contest.admission import allowance, stage
from judge.contest.state import Contest
from judge.contest.words import words_for
from judge.errors import Refused, UsageError
from judge.graders.sources import for_rules, telling_language
from judge.languages.catalog import extension
from judge.languages.make import is_makefile
from judge.languages.outputs import require_outputs
from judge.languages.sources import is_ignored_name
from judge.live.judging import LiveJudge
from judge.live.problems import ServedProblem
from judge.live.state import CANNOT_SAVE, LiveState
from judge.model.contest import Account
from judge.model.problem import MIB, OUTPUTS, Files, Source, header_extensions
from judge.model.record import Cell, Clarification, Submission, WindowStarted, now
from judge.record.store import source_digest

MAX_SOURCE_BYTES = 256 << 10
MAX_FILES = 50
MAX_INPUT_BYTES = MIB
MAX_WAITING = 20  # submissions of one team; and, apart from those, its unanswered questions
MAX_TEXT = 4000  # characters of a question, an answer or a reason
_MAX_NAME_BYTES = 200
_RESERVE_BYTES = 8 * MIB  # of free disk, kept for the verdicts of what was already accepted


class Unconfirmed(Refused):
    """The request may be a slip. The message is a question, and the same request goes through once it is confirmed."""

    def __init__(self, question: str) -> None:
        super().__init__("conflict", question)


def checked_source(
    judge: LiveJudge, served: ServedProblem, files: Files, language: str | None, entry_point: str | None
) -> Source:
    """What is refused here costs no penalty."""
    files = _checked_files(files)
    with judge.state.lock:
        offered = judge.state.contest.config.languages
    allowed = {each.id: each for each in offered if served.problem.rules.takes(each.id)}
    if served.problem.rules.output_only:
        language = OUTPUTS
    if not language:
        telling = telling_language(Source("", files), served.problem.rules).files
        suffixes = {extension(name) for name, _ in telling} & judge.session.catalog.extensions
        if not suffixes and header_extensions(served.problem.rules.file_names):
            suffixes = {".cpp"}
        language = next((each.id for each in allowed.values() if suffixes and suffixes <= set(each.extensions)), None)
    if language not in allowed:
        raise Refused("invalid", f"choose one of this problem's languages: {', '.join(allowed)}")
    if entry_point and not _is_plain_name(entry_point):
        raise Refused("invalid", "the entry point must be the name of a file or a class")
    source = Source(files[0][0] if len(files) == 1 else f"{len(files)} files", files, language, entry_point or None)
    definition = judge.session.catalog.named(language)
    try:
        require_outputs(source, served.problem)
        judge.session.builder.layout(whole := for_rules(source, definition, served.problem.rules), definition)
        if whole.make and not any(is_makefile(name) for name, _ in whole.files):
            raise UsageError("this problem is built with make; choose your Makefile together with the code")
    except UsageError as error:
        raise Refused("invalid", str(error)) from None
    return source


def submit(judge: LiveJudge, person: int, served: ServedProblem, source: Source, may_repeat: bool) -> Submission:
    state, time = judge.state, now()  # taken first, so that waiting for the disk costs the team nothing
    if shutil.disk_usage(state.store.database.folder).free < _RESERVE_BYTES:
        state.disk_error = f"less than {text.size(_RESERVE_BYTES)} of disk is free, so submissions are refused"
        raise Refused("disk full", CANNOT_SAVE)
    with state.writing():
        contest = state.contest
        require_open(contest, person, time)
        _require_allowance(contest, Cell(person, served.listed.number), time)
        waiting = (each for each in contest.submissions_of(person) if not (each.judging or each.path))
        if sum(map(judge.needs_judging, waiting)) >= MAX_WAITING:
            raise Refused("too many", f"you have {MAX_WAITING} submissions waiting; send this one after a verdict")
        if not may_repeat:
            _require_new(contest.submissions_of(person), served.listed.number, source)
        draft = Submission(
            person=person,
            problem=served.listed.number,
            name=source.name,
            language=source.language or "",
            entry_point=source.entry,
            received_at=time,
            submitted_at=time,
            practice=stage(contest, person, time) == "practice",
        )
        number = state.store.add_submission(state.assignment.id, draft, source.files).id
    judge.judge(submission := contest.submissions[number])
    return submission


def _require_new(earlier: list[Submission], problem: int, source: Source) -> None:
    last = next((each for each in reversed(earlier) if each.problem == problem and not each.withdrawn), None)
    if last and (last.source, last.language) == (source_digest(source.files), source.language):
        raise Unconfirmed(f"You have already sent this very source, as submission #{last.id}. Submit it again?")


def require_open(contest: Contest, person: int, time: datetime) -> None:
    word = words_for(contest.settings).contest
    match stage(contest, person, time):
        case "early":
            raise Refused("forbidden", f"the {word} has not started")
        case "ready":
            raise Refused("forbidden", "your time has not begun; press Start on the site")
        case "over" if contest.phase(time).ended:
            raise Refused("forbidden", f"the {word} has ended")
        case "over":
            raise Refused("forbidden", "your time is over")


def _require_allowance(contest: Contest, cell: Cell, time: datetime) -> None:
    left, wait_until = allowance(contest, cell, time)
    if left == 0:
        most = text.count(contest.settings.max_submissions or 0, "submission")
        raise Refused("forbidden", f"you have used your {most} to this problem")
    if wait_until:
        seconds = math.ceil((wait_until - time).total_seconds())
        raise Refused("too many", f"wait {seconds} s before you submit to this problem again")


def start_window(state: LiveState, person: int) -> None:
    """A second press, as by a teammate, changes nothing."""
    with state.writing():
        if stage(state.contest, person, time := now()) == "ready":
            state.add(WindowStarted(person, time=time))
        else:
            require_open(state.contest, person, time)


def require_not_final(state: LiveState) -> None:
    if state.contest.is_final:
        raise Refused("conflict", "the results are final, so nothing can change")


def person_of(account: Account) -> int:
    if not account.person:
        raise Refused("forbidden", "only a team can do this")
    return account.person


def clarify(state: LiveState, draft: Clarification) -> Clarification:
    """Saves a question or an answer, with its id and time filled in."""
    with state.writing():
        require_not_final(state)
        earlier = state.contest.clarifications.values()
        answered = {each.reply_to for each in earlier}
        unanswered = [each for each in earlier if each.from_person == draft.from_person and each.id not in answered]
        if draft.from_person and len(unanswered) >= MAX_WAITING:
            raise Refused("too many", f"you have {MAX_WAITING} unanswered questions; wait for an answer")
        number = state.add(replace(draft, time=now()))
    return state.contest.clarifications[number]


def checked_text(written: str, what: str, limit: int = MAX_TEXT) -> str:
    written = text.escape_surrogates(written.replace("\r\n", "\n").replace("\0", "").strip())
    if not written:
        raise Refused("invalid", f"the {what} is empty; write one")
    if len(written) > limit:
        raise Refused("too large", f"the {what} is longer than {limit:,} characters; shorten it")
    return written


def _checked_files(files: Files) -> Files:
    if len(files) > MAX_FILES:
        raise Refused("too large", f"a submission may have at most {MAX_FILES} files")
    if sum(len(content) for _, content in files) > MAX_SOURCE_BYTES:
        raise Refused("too large", f"a submission may be at most {text.size(MAX_SOURCE_BYTES)}")
    for name, _ in files:
        if not _is_plain_name(name):
            raise Refused("invalid", f"{text.printable(name[:60])}: a file cannot have this name; rename it")
    kept = [file for file in files if not any(map(is_ignored_name, file[0].split("/")))]
    names = [name for name, _ in kept]
    if len(set(names)) < len(names) or any(str(top) in names for name in names for top in PurePosixPath(name).parents):
        raise Refused("invalid", "two of the files have the same name; rename one")
    if not any(content.strip() for _, content in kept):
        raise Refused("invalid", "the source is empty; paste it, or choose its file")
    return tuple(sorted(kept))


def _is_plain_name(name: str) -> bool:
    """A relative path that stays in its folder, and that no compiler would take for a flag or a list of flags."""
    if not name.isprintable() or "\\" in name or len(name.encode()) > _MAX_NAME_BYTES:
        return False
    return all(part not in ("", ".", "..") and part[0] not in "-@" for part in name.split("/"))
