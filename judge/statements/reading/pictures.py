"""Puts a statement's pictures into its HTML, so that the page needs no other file."""

import base64
import contextlib
import io
import re
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from judge import text
from judge.limited import run_module
from judge.model.problem import MIB
from judge.statements.reading.files import StatementFiles

_MAX_BYTES = 32 * MIB
_MAX_PIXELS = 80_000_000
_MAX_PDFS = 50
_PDF_SECONDS = 30
_SECONDS = 60  # for all of them: a file of a few KiB can hold 80 megapixels
_SUFFIXES = (".png", ".jpg", ".jpeg", ".pdf", ".svg")  # LaTeX lets a name go without one
_SVG = re.compile(rb"(\xef\xbb\xbf)?\s*(<[?!].{0,4000})?<svg\b", re.DOTALL)


class _Picture(NamedTuple):
    kind: str
    data: bytes
    size: tuple[float, float] | None = None  # on paper, in CSS pixels


def embed_pictures(tree: Element, files: StatementFiles) -> None:
    """Gives each <img> a data: address, or replaces it with a note that says which picture is missing."""
    room, pdfs, deadline = _MAX_BYTES, 0, time.monotonic() + _SECONDS
    for element in tree.iter("img"):
        if time.monotonic() >= deadline:
            files.fail(f"has pictures that take more than {_SECONDS} s to read, the limit; use fewer or smaller ones")
        name, path = unquote(element.get("src", "")), picture_file(element, files)
        data = text.read_bounded(path, files.folder.display_path(path), _MAX_BYTES) if path else b""
        room, pdfs = room - len(data), pdfs + data.startswith(b"%PDF-")
        if room < 0 or pdfs > _MAX_PDFS:
            files.fail(f"has more than {text.size(_MAX_BYTES)} of pictures or {_MAX_PDFS} in PDF, the limit")
        if picture := _picture(data) if data else None:
            element.set("src", f"data:image/{picture.kind};base64,{base64.b64encode(picture.data).decode()}")
            _set_width(element, picture)
            continue
        if path:
            files.warn(f"cannot show the picture {name[:80]}; save it as PNG, JPEG, SVG or PDF, within 80 megapixels")
        element.tag, element.attrib, element.text = "span", {"class": "omitted"}, f"[picture: {name[:80]}]"


def picture_file(element: Element, files: StatementFiles) -> Path | None:
    """Warns if the <img> names no file of the problem."""
    name = unquote(element.get("src", ""))
    if re.match(r"(?i)https?:|//", name):
        files.warn(f"the picture {name[:80]} is not fetched; put a copy beside the statement")
        return None
    return files.find(name, _SUFFIXES)


def _picture(data: bytes) -> _Picture | None:
    from PIL import Image

    if _SVG.match(data):
        return _Picture("svg+xml", data)
    if data.startswith(b"%PDF-"):
        data = run_module(f"{__package__}.pdf_to_png", data, cpu_s=_PDF_SECONDS, memory=1024 * MIB).output
    with (
        contextlib.suppress(OSError, SyntaxError, ValueError, Image.DecompressionBombError),
        Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as image,
    ):
        dpi = float(image.info.get("dpi", (96,))[0])
        scale = 96 / dpi if dpi >= 10 else 1  # some files say 0, or 0/0
        kind = (image.format or "").lower().replace("mpo", "jpeg")  # Pillow's name for some cameras' JPEG
        if image.width * image.height <= _MAX_PIXELS:
            size = (image.width * scale, image.height * scale)
            image.thumbnail((1, 1))  # reads it all, to find out now if it is damaged
            return _Picture(kind, data, size)
    return None


def _set_width(element: Element, picture: _Picture) -> None:
    """Leaves at most a width, in pixels or percent, so that a narrow page keeps the picture's proportions."""
    width, height, scale = (
        element.attrib.pop(name, "").removesuffix("px") for name in ("width", "height", "data-scale")
    )
    if re.fullmatch(r"[0-9]{1,4}%?", width):
        element.set("width", width)
    elif picture.size and re.fullmatch(r"[0-9]{1,4}", height):
        element.set("width", f"{int(height) * picture.size[0] / picture.size[1]:.0f}")
    elif picture.size:
        factor = float(scale) if re.fullmatch(r"[0-9]{1,4}\.[0-9]+", scale) else 1
        element.set("width", f"{min(factor * picture.size[0], 9999):.0f}")
