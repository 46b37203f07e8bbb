"""Joins pieces of HTML into paragraphs. A piece is inline, or else a `Block`."""

from collections.abc import Iterable
from itertools import groupby


class Block(str):
    """HTML that cannot be inside a paragraph. An empty one only ends the paragraph."""

    __slots__ = ()


def paragraphs(pieces: Iterable[str]) -> str:
    return "".join(styled("p", pieces, trim=True))


def compact(pieces: list[str]) -> str:
    """For a list's item or a table's cell, where a lone paragraph needs no <p>."""
    return paragraphs(pieces) if any(isinstance(piece, Block) for piece in pieces) else "".join(pieces).strip(" ")


def styled(tag: str, pieces: Iterable[str], trim: bool = False) -> list[str]:
    """Puts each run of inline pieces in the tag. `trim` drops the spaces and line breaks at its ends."""
    result: list[str] = []
    for is_block, group in groupby(pieces, lambda piece: isinstance(piece, Block)):
        run = list(group)
        while trim and not is_block and run and run[-1].strip(" ") in ("", "<br>"):
            run.pop()
        inner = "".join(run)
        if is_block:
            result.append(Block(inner))
        elif inner:
            result.append(f"<{tag}>{inner.strip(' ') if trim else inner}</{tag}>")
    return result
