"""Puts a statement's pictures into its HTML, so that the page needs no other file."""

import base64
import re
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from judge import text
from judge.model.problem import MIB
from judge.problems.statement.files import StatementFiles

_MAX_BYTES = 32 * MIB
_SUFFIXES = (".svg", ".png", ".jpg", ".jpeg", ".pdf")  # LaTeX lets a name go without one
_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "svg+xml": rb"(\xef\xbb\xbf)?\s*(<[?!].{0,4000})?<svg\b",
}


def embed_pictures(tree: Element, files: StatementFiles) -> None:
    """Gives each <img> a data: address, or replaces it with a note that says which picture is missing."""
    room = _MAX_BYTES
    for picture in tree.iter("img"):
        name = unquote(picture.get("src", ""))
        data = _read(name, files)
        kind = next((kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL)), None)
        if data and not kind:
            files.warn(f"cannot show the picture {name[:80]}; save it as PNG, JPEG, SVG or PDF")
        if (room := room - len(data)) < 0:
            files.folder.fail(files.directory, f"the pictures take more than {text.size(_MAX_BYTES)}, the limit")
        if kind:
            picture.set("src", f"data:image/{kind};base64,{base64.b64encode(data).decode()}")
        else:
            picture.tag, picture.attrib, picture.text = "span", {"class": "omitted"}, f"[picture: {name[:80]}]"


def _read(name: str, files: StatementFiles) -> bytes:
    if re.match(r"(?i)(https?:)?//", name):
        files.warn(f"the picture {name[:80]} is not fetched; put a copy beside the statement")
        return b""
    path = files.find(name, _SUFFIXES)
    return text.read_bounded(path, files.folder.display_path(path), _MAX_BYTES) if path else b""
