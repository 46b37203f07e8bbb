"""A zip of the letters, under the names that Moodle or Canvas takes back."""

import io
import zipfile
from collections.abc import Callable, Mapping

from judge import text
from judge.downloads.return_address import ReturnAddress
from judge.errors import UsageError
from judge.model.results import Report
from judge.reports.feedback import letters
from judge.reports.wording import full_name


def letters_zip(
    report: Report,
    addresses: Mapping[tuple[str, str | None], ReturnAddress],
    reveal_secrets: bool,
    warn: Callable[[str], None],
) -> tuple[bytes, str]:
    """The file, and a sentence on what it holds. `addresses` are by each student's name and id."""
    packed, sites, left_out = io.BytesIO(), set(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, letter in letters(report, reveal_secrets):
            if address := addresses.get((student.author, student.author_id)):
                sites.add(address.site)
                archive.writestr(f"{address.prefix}feedback.txt", letter)
            elif any(not result.is_absent or result.score is not None for result in student.results):
                left_out.append(full_name(student.author, student.author_id))
    if len(sites) != 1:
        cause = "both Moodle and Canvas" if sites else "neither Moodle nor Canvas, or name no student's id"
        raise UsageError(
            f"--lms-zip: the submissions come from {cause}, "
            "so the letters have no names to go back under; write them with --feedback. The results are kept"
        )
    if left_out:
        warn(f"{min(sites)}'s download has no file of {text.first_few(left_out)}; write their letters with --feedback")
    return packed.getvalue(), f"{text.count(len(archive.namelist()), 'letter')} for {min(sites)}"
