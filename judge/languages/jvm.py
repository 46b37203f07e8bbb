"""Finds a Java file's public class, which the file must be named after, and the class that has `main`."""

import re
import struct
from collections.abc import Mapping

from judge.languages.comments import without_comments_and_literals

_TYPE_KEYWORDS = ("class", "interface", "enum", "record")
_CONSTANT_SIZES = {5: 8, 6: 8, 7: 2, 8: 2, 15: 3, 16: 2, 19: 2, 20: 2}  # by tag; the others take 4 bytes
_UTF8, _DOUBLE_WIDTH = 1, (5, 6)
_PUBLIC_STATIC = 0x9
_TAKES_ARGUMENTS = b"([Ljava/lang/String;)V"


def public_type(source: bytes) -> str | None:
    depth, public, previous = 0, False, ""
    for token in re.findall(r"[\w$]+|[{};]", without_comments_and_literals(source).decode(errors="replace")):
        depth += (token == "{") - (token == "}")
        if public and not depth and previous in _TYPE_KEYWORDS:
            return str(token)
        public = public or (token == "public" and not depth)
        previous = token
    return None


def main_class(files: Mapping[str, bytes], preferred: str) -> str | None:
    """The class to run. Of several with `main`: `preferred`, then Main, then one that a source is named after."""
    named_files = {name.rpartition("/")[2].partition(".")[0] for name in files if not name.endswith(".class")}
    ranked = []
    for name, content in files.items():
        if name.endswith(".class") and (mains := _main_methods(content)):
            qualified = name.removesuffix(".class").replace("/", ".")
            simple = qualified.rpartition(".")[2]
            classic = (_PUBLIC_STATIC, _TAKES_ARGUMENTS) in mains
            # Kotlin puts the functions of main.kt in a class MainKt.
            is_preferred = preferred in (qualified, simple) or f"{preferred[:1].upper()}{preferred[1:]}Kt" == simple
            rank = (not is_preferred, not classic, simple not in ("Main", "MainKt"), simple not in named_files)
            ranked.append((rank, qualified))
    return min(ranked)[1] if ranked else None


def _main_methods(data: bytes) -> list[tuple[int, bytes]]:
    """Parses a .class file for the access flags and descriptor of each `main` that could start a program."""
    offset = 8

    def unpack(layout: str) -> tuple[int, ...]:
        nonlocal offset
        values = struct.unpack_from(">" + layout, data, offset)
        offset += struct.calcsize(">" + layout)
        return values

    def members() -> list[tuple[int, int, int]]:
        found = []
        for _ in range(unpack("H")[0]):
            flags, name, descriptor, attributes = unpack("4H")
            for _ in range(attributes):
                unpack(f"{unpack('2xI')[0]}x")
            found.append((flags, name, descriptor))
        return found

    try:
        texts, index, (constants,) = {}, 1, unpack("H")
        while index < constants:
            (tag,) = unpack("B")
            length = unpack("H")[0] if tag == _UTF8 else _CONSTANT_SIZES.get(tag, 4)
            texts[index] = data[offset : offset + length]
            offset += length
            index += 2 if tag in _DOUBLE_WIDTH else 1
        unpack(f"{2 * unpack('6xH')[0]}x")  # flags, names and interfaces
        members()  # fields
        methods = members()
        mains = [(flags & _PUBLIC_STATIC, texts[type_]) for flags, name, type_ in methods if texts[name] == b"main"]
    except (struct.error, KeyError):
        return []
    return [main for main in mains if main[1] in (_TAKES_ARGUMENTS, b"()V")]
