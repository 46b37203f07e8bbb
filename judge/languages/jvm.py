"""Java ties a file's name to its public class, and a program starts wherever `main` is."""

import re
import struct
from collections.abc import Mapping

_TOKENS = r'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?|([\w$]+|[{};])'
_TYPE_KEYWORDS = ("class", "interface", "enum", "record")
_CONSTANT_SIZES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # by tag; the others take 4 bytes
_UTF8, _DOUBLE_WIDTH = 1, (5, 6)
_PUBLIC_STATIC = 0x9
_TAKES_ARGUMENTS = b"([Ljava/lang/String;)V"


def public_type(source: bytes) -> str | None:
    depth, public, previous = 0, False, ""
    for token in filter(None, re.findall(_TOKENS, source.decode(errors="replace"))):
        depth += (token == "{") - (token == "}")
        if public and not depth and previous in _TYPE_KEYWORDS:
            return str(token)
        public = public or (token == "public" and not depth)
        previous = token
    return None


def main_class(files: Mapping[str, bytes], preferred: str) -> str | None:
    """Among several, `preferred`, then Main, then the one that its file is named after."""
    named_files = {name.rpartition("/")[2].partition(".")[0] for name in files if not name.endswith(".class")}
    ranked = []
    for name, content in files.items():
        if name.endswith(".class") and (mains := _main_methods(content)):
            qualified = name.removesuffix(".class").replace("/", ".")
            simple = qualified.rpartition(".")[2]
            classic = (_PUBLIC_STATIC, _TAKES_ARGUMENTS) in mains
            rank = (preferred not in (qualified, simple), not classic, simple != "Main", simple not in named_files)
            ranked.append((rank, qualified))
    return min(ranked)[1] if ranked else None


def _main_methods(data: bytes) -> list[tuple[int, bytes]]:
    """The access flags and descriptor of each method that could start a program."""
    offset = 8

    def take(layout: str) -> tuple[int, ...]:
        nonlocal offset
        values = struct.unpack_from(">" + layout, data, offset)
        offset += struct.calcsize(">" + layout)
        return values

    def members() -> list[tuple[int, int, int]]:
        found = []
        for _ in range(take("H")[0]):
            flags, name, descriptor, attributes = take("4H")
            for _ in range(attributes):
                take(f"{take('2xI')[0]}x")
            found.append((flags, name, descriptor))
        return found

    try:
        texts, index, (constants,) = {}, 1, take("H")
        while index < constants:
            (tag,) = take("B")
            length = take("H")[0] if tag == _UTF8 else _CONSTANT_SIZES.get(tag, 4)
            texts[index] = data[offset : offset + length]
            offset += length
            index += 2 if tag in _DOUBLE_WIDTH else 1
        take(f"{2 * take('6xH')[0]}x")  # flags, names and interfaces
        members()  # fields
        mains = [(flags & _PUBLIC_STATIC, texts[shape]) for flags, name, shape in members() if texts[name] == b"main"]
    except (struct.error, KeyError):
        return []
    return [main for main in mains if main[1] in (_TAKES_ARGUMENTS, b"()V")]
