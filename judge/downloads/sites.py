"""How each course site names the files in a download. To add a site, add it to `_SITES` and to the manual."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from judge import text
from judge.downloads.code import Code
from judge.downloads.names import GENERIC_WORD, ProblemNames, common_prefix, without_uuid, without_version
from judge.downloads.tree import Node, SiteDetails, SubmittedFile, leaves
from judge.model.people import Identity


class _Site(NamedTuple):
    """A pattern for the name of a file or folder, with any of these groups:

    `author` and `id`, or `title_and_login`; `file`, the author's own name for the file, or `entry` if the site wrote
    it; `time` or `version`, which the files of one attempt share; `upload`, a number that grows with time; `late`.
    """

    pattern: str
    has_folders: bool = False
    id_is_temporary: bool = False
    is_ambiguous: bool = False  # a student's own name for a file can fit the pattern
    parent: str = ""  # the name of the folder that holds the download, if it has a fixed one
    inside: str = ""  # a pattern for the start of the path below, with more groups


_CANVAS_FILE = r"_(?:(?P<upload>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_SITES = {
    "Moodle": _Site(
        r"(?P<author>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|[a-z]+)_?(?P<file>.*)",
        has_folders=True,
        id_is_temporary=True,
    ),
    "Blackboard": _Site(
        r"(?P<title_and_login>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<entry>\.txt))"
    ),
    "Brightspace": _Site(
        r"(?P<id>\d+)-\d+ - (?P<author>.+?) - (?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)+)(?: - (?P<file>.+))?",
        has_folders=True,
    ),
    "Canvas, anonymous": _Site(
        rf"(?P<late>LATE_)?(?P<author>anon)_(?P<id>[A-Za-z0-9]+){_CANVAS_FILE}", is_ambiguous=True
    ),
    "Canvas": _Site(
        r"(?!20\d\d_\d\d?_\d\d?_)"  # a date
        rf"(?P<author>[^A-Z@]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*){_CANVAS_FILE}",
        is_ambiguous=True,
    ),
    "Autolab": _Site(r"(?P<author>[^@\s]+@[^@_]+)_(?P<version>\d+)_(?P<file>.+)"),
    "Teams": _Site(
        r"(?P<author>.+)", has_folders=True, parent="Submitted files", inside=r"[^/]+/Version (?P<version>\d+)/"
    ),
}
_TIME_FORMATS = (
    "%Y-%m-%d-%H-%M-%S",
    *(f"{day} {hour}" for day in ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y") for hour in ("%I:%M %p", "%H:%M")),
)
_MAX_COURSE_CODE_LENGTH = 4
_MAX_COMPARED = 20

_Fields = dict[str, str]


class SiteName(NamedTuple):
    node: Node
    identity: Identity
    title: str  # the assignment's, if the name holds it
    site: _Site
    fields: _Fields

    @property
    def filename(self) -> str:
        """The author's own name for the file; empty for the author's folder."""
        return without_uuid(self.fields["file"] or self.fields["entry"])

    def details(self, chain: Sequence[Node]) -> SiteDetails:
        """For the file at the end of `chain`, which starts at this node."""
        inside = re.match(self.site.inside, _path_below(chain))
        fields = self.fields | (inside.groupdict() if inside else {})
        return SiteDetails(
            attempt=fields["time"] or fields["version"],
            number=int(fields["upload"] or fields["version"] or 0),
            time=_parse_time(fields["time"]) if fields["time"] else None,
            late=bool(fields["late"]),
            is_entry=bool(fields["entry"]),
        )


def site_names(folder: Node) -> list[SiteName]:
    """The folder's children that a course site has named."""
    matches = [
        [(node, site, fields) for node in folder.children or () if (fields := _match(site, folder, node))]
        for site in _SITES.values()
    ]
    names: dict[str, SiteName] = {}
    # A student may name a file in another site's way, so the site with the most names goes first.
    for found in sorted(matches, key=len, reverse=True):
        logins = _logins([(node, fields) for node, _, fields in found]) if found else {}
        for node, site, fields in found:
            author = logins.get(fields["title_and_login"]) or fields["author"].strip() or fields["id"]
            identity = Identity(author, fields["id"] or None, folder.path if site.id_is_temporary else "")
            title = fields["title_and_login"].removesuffix(author)
            names.setdefault(node.shown_as, SiteName(node, identity, title, site, fields))
    return list(names.values())


def _match(site: _Site, folder: Node, node: Node) -> _Fields | None:
    is_folder = node.children is not None and not node.is_archive
    if (is_folder and not site.has_folders) or site.parent not in ("", folder.name):
        return None
    if not (match := re.fullmatch(site.pattern, node.name, re.DOTALL)):
        return None
    if site.inside and not any(re.match(site.inside, _path_below(chain)) for chain in leaves(node)):
        return None
    fields = defaultdict(str, match.groupdict(""))
    return None if site.is_ambiguous and GENERIC_WORD.fullmatch(fields["author"]) else fields  # hw_1_2_ann.py


def _path_below(chain: Sequence[Node]) -> str:
    return "/".join(node.name for node in chain[1:])


def _logins(found: Sequence[tuple[Node, _Fields]]) -> dict[str, str]:
    """Splits Blackboard's TITLE_login, though both may hold `_`: as a receipt says, or else after what all share."""
    both = {fields["title_and_login"] for _, fields in found} - {""}
    title = common_prefix([each.split("_")[:-1] for each in both])
    logins = {each: each.split("_", len(title))[-1] for each in both}
    for node, fields in found:
        if both and fields["entry"] and not node.error and not node.is_link:
            with contextlib.suppress(OSError), open(node.path, "rb") as receipt:
                named = re.search(r"\(([^()]+)\)\s*$", text.decode(receipt.readline(1000)))  # Name: Ann Lee (alee)
                if named and fields["title_and_login"].endswith(f"_{named[1]}"):
                    logins[fields["title_and_login"]] = named[1]
    return logins


def _parse_time(written: str) -> datetime | None:
    # Without its colon, 115 AM would be read as 11:05.
    plain = re.sub(r" (\d\d?)[:_]?(\d\d)(?=(?: [AP]M)?$)", r" \1:\2", " ".join(written.replace(",", " ").split()))
    for form in _TIME_FORMATS:
        with contextlib.suppress(ValueError):
            return datetime.strptime(plain, form)
    return None


def holds_download(folder: Node) -> bool:
    """Whether a course site's files are in it, perhaps inside wrapper folders."""
    if folder.stem.endswith("-submissions"):  # GitHub Classroom
        return True
    while len(only := folder.children or []) == 1 and only[0].children and not site_names(folder):
        folder = only[0]
    # One Canvas name is not enough: a student may have resubmitted a file that they downloaded.
    named = site_names(folder)
    return len({each.identity for each in named}) > 1 or any(not each.site.is_ambiguous for each in named)


def checked(names: list[SiteName], problems: ProblemNames, doubt: Callable[[str, str], None]) -> list[SiteName]:
    """The names to go by. `doubt` takes a warning, and the pattern for the other reading."""
    if _is_false_canvas_match(names, problems):
        doubt("taken as a file for each student; if it comes from Canvas", "{author}_{id}_*_*")
        return []
    # Teams keeps all of a course's assignments in each student's folder.
    titles = sorted({child.name for each in names if each.site.inside for child in each.node.children or ()})
    if len(titles) > 1 and not all(map(problems.find, titles)):
        wanted = next(filter(problems.find, titles), titles[-1])
        doubt(f"its assignments ({', '.join(titles)}) are taken together; for one of them", f"{{author}}/{wanted}")
    return names


def _is_false_canvas_match(names: Sequence[SiteName], problems: ProblemNames) -> bool:
    """Whether the names only look like Canvas's: in cs_101_1001_ann.py, `cs_101` is a course, not a student."""
    files: dict[Identity, list[Code]] = defaultdict(list)
    for each in names:
        could_be_course = len(each.identity.name) <= _MAX_COURSE_CODE_LENGTH and each.identity.name != "anon"
        if not each.fields["upload"] or not could_be_course or each.node.error or each.node.is_link:
            return False
        files[each.identity].append(Code(SubmittedFile((each.node,), each.filename)))
    stems = [code.stem for codes in files.values() for code in codes]
    if any(problems.is_generic(stem) or re.fullmatch(r"[A-Za-z]\d*", stem) for stem in stems):
        return False
    mixed = [codes for codes in files.values() if len({without_version(code.stem) for code in codes}) > 1]
    # A real Canvas student may upload unrelated files too, so require that most identities have them.
    return 2 * len(mixed) > len(files) and not any(
        a.uses(b) for codes in mixed for a in codes[:_MAX_COMPARED] for b in codes
    )


def without_drafts(nodes: Sequence[Node]) -> list[Node]:
    """Teams keeps what was never handed in beside what was."""
    is_teams = any(node.name == _SITES["Teams"].parent for node in nodes)
    return [node for node in nodes if not (is_teams and node.name == "Working files")]
