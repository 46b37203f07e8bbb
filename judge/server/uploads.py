"""Reads a submission's files from a form or from a zip."""

import io
import zipfile
import zlib
from collections.abc import Sequence

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException

from judge.languages.catalog import extension
from judge.live.intake import MAX_FILES, MAX_SOURCE_BYTES
from judge.model.contest import ContestLanguage
from judge.model.problem import Files
from judge.text import first_few, one_line, size


async def uploaded(form: FormData, field: str) -> Files:
    # A browser sends one nameless file when none was chosen.
    files = [each for each in form.getlist(field) if isinstance(each, UploadFile) and each.filename]
    return tuple([(str(each.filename).rpartition("/")[2], await each.read()) for each in files])


def unpacked(files: Files) -> Files:
    """With each zip's files in its place."""
    groups = (unzipped(data) if extension(name) == ".zip" else ((name, data),) for name, data in files)
    found: list[tuple[str, bytes]] = []
    for group in groups:
        found += group
        if sum(len(data) for _, data in found) > MAX_SOURCE_BYTES:
            raise HTTPException(413, f"A submission may be at most {size(MAX_SOURCE_BYTES)}.")
    return tuple(found)


def require_source(files: Files, allowed: Sequence[ContestLanguage], chosen: str | None) -> None:
    """A page remembers the language that was last used, so only a file's name shows that it is in that language."""
    suffixes = {extension(name) for name, _ in files}
    fitting = [each for each in allowed if suffixes.intersection(each.extensions)]
    if not fitting:
        endings = ", ".join(dict.fromkeys(each.extensions[0] for each in allowed))
        names = first_few([one_line(name) for name, _ in files]) or "The zip"
        raise HTTPException(400, f"{names}: not a source that this problem takes ({endings}). Choose or paste one.")
    if chosen and all(each.id != chosen for each in fitting):
        raise HTTPException(400, f"By its name, this is {fitting[0].name}. Choose that language, or rename the file.")


def unzipped(data: bytes) -> Files:
    """In memory. The limits are checked against the declared sizes, and no more than that is ever unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
            if len(entries) > MAX_FILES:
                raise HTTPException(413, f"The zip holds more than {MAX_FILES} files, the limit.")
            if sum(entry.file_size for entry in entries) > MAX_SOURCE_BYTES:
                raise HTTPException(413, f"The zip unpacks to more than {size(MAX_SOURCE_BYTES)}, the limit.")
            return tuple((entry.filename, _read(archive, entry)) for entry in entries)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as error:
        raise HTTPException(400, f"The zip cannot be unpacked ({error}).") from None


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # zipfile puts no bound on the memory that bzip2 and LZMA expand into.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is not compressed with Deflate, the usual method")
    with archive.open(entry) as file:
        return file.read(entry.file_size + 1)  # without a size, it would unpack all before cutting it
