"""Probes are changes to an accepted output that test a checker. These change the output as a whole."""

from collections.abc import Iterator
from random import Random
from typing import Literal

from msgspec import Struct

from judge.authoring.audit.profile import OutputProfile, TokenKind, means_no_answer, parse_number

WORD = b"xyzzy?!"
BINARY = b"\x00\x01\xfe\xff"

# A checker that hangs on one probe is likely to hang on the rest of its family.
Family = Literal["malformed", "far", "near", "spacing"]


class TokenPosition(Struct, frozen=True, order=True):
    """A position in an output: the token `depth` places from one `end`, or the `character` at that end."""

    character: bool
    depth: int
    end: Literal["first", "last"]
    token_kind: TokenKind


class Probe(Struct, frozen=True):
    """One change: replaces output[start:stop] with `text`."""

    change: str  # completes "an output with ..."
    family: Family
    text: bytes
    start: int = 0
    stop: int | None = None
    kind: str | None = None  # the finding it tests for; any probe can also find a crash, hang or disagreement
    waiver: str | None = None
    places: tuple[TokenPosition, ...] = ()  # the positions at which it counts towards an `unchecked` finding

    def applied_to(self, output: bytes) -> bytes:
        return output[: self.start] + self.text + (b"" if self.stop is None else output[self.stop :])


def junk_probes() -> Iterator[Probe]:
    """Probes that replace the whole output, and so need no accepted output to start from."""
    yield Probe("nothing but binary bytes", "malformed", BINARY + b"\n", kind="garbage")
    yield Probe("nothing but a word", "malformed", WORD + b"\n", kind="garbage", waiver="garbage:word")
    yield Probe("nothing but a line break", "malformed", b"\n")
    yield Probe("nothing but a million digits", "far", b"9" * 10**6 + b"\n")


def structure_probes(output: bytes, profile: OutputProfile, rng: Random) -> Iterator[Probe]:
    body = output.rstrip()
    last = body.rsplit(None, 1)[-1] if body else b""
    yield from _with_extra_output(body, last)
    if body:
        yield from _with_missing_output(body, last)
        yield from _reordered(body, rng)
        yield from _with_no_answer(body, profile)


def whitespace_probes(output: bytes) -> Iterator[Probe]:
    def spacing(change: str, text: bytes, waiver: str | None) -> Probe:
        return Probe(change, "spacing", text, kind="whitespace", waiver=waiver and f"whitespace:{waiver}")

    body = output.removesuffix(b"\n")
    if body[-1:].strip():  # a blank last line may be an answer of length zero
        yield spacing("no line break at the end", body, None)
    yield spacing("one more line break at the end", output + b"\n", None)
    yield spacing("a space at the end of each line", body.replace(b"\n", b" \n") + b" \n", "trailing-space")
    yield spacing("Windows line breaks", output.replace(b"\r", b"").replace(b"\n", b"\r\n"), "crlf")
    if not body.translate(None, b"0123456789.- \n"):  # in text, spaces may be part of the answer
        yield spacing("two spaces between numbers", output.replace(b" ", b"  "), "double-space")
    yield Probe("each token on a line of its own", "spacing", output.replace(b" ", b"\n"))


def _with_extra_output(body: bytes, last: bytes) -> Iterator[Probe]:
    waiver = "extra-output" if parse_number(last) is None else None
    yield Probe("a word added at the end", "malformed", b" %s\n" % WORD, len(body), None, "extra-output", waiver)
    yield Probe("a line of junk added", "malformed", b"\n%s\n" % WORD, len(body), None, "extra-output", waiver)
    yield Probe("binary bytes added", "malformed", b"\n%s\n" % BINARY, len(body), None, "extra-output")
    if body:
        yield Probe("its last token twice", "malformed", b" %s\n" % last, len(body), None, "repeated-output")
        yield Probe("everything twice", "malformed", body + b"\n", 0, 0)


def _with_missing_output(body: bytes, last: bytes) -> Iterator[Probe]:
    yield Probe("nothing in it", "malformed", b"", kind="empty-output")
    last_line = body.rfind(b"\n") + 1
    if body[last_line:].strip() != last:
        yield Probe("its last token missing", "malformed", b"\n", len(body[: -len(last)].rstrip()), None, "cut-output")
    if last_line:
        yield Probe("its last line missing", "malformed", b"", last_line, None, "cut-output")
        yield Probe("its first line missing", "malformed", b"", 0, body.find(b"\n") + 1)
    yield Probe("its second half missing", "malformed", b"", len(body) // 2)


def _reordered(body: bytes, rng: Random) -> Iterator[Probe]:
    lines = [line.split() for line in body.splitlines()]
    orders = {
        "its lines in reverse": lines[::-1],
        "each line in reverse": [line[::-1] for line in lines],
        "each line sorted": [sorted(line, key=lambda token: (len(token), token)) for line in lines],
        "each line rotated": [line[1:] + line[:1] for line in lines],
        "each line shuffled": [rng.sample(line, len(line)) for line in lines],
        "one value throughout each line": [line[:1] * len(line) for line in lines],
    }
    for change, order in orders.items():
        if order != lines:
            yield Probe(change, "near", b"".join(b" ".join(line) + b"\n" for line in order))


def _with_no_answer(body: bytes, profile: OutputProfile) -> Iterator[Probe]:
    last_line = body.rfind(b"\n") + 1
    if means_no_answer(body[last_line:]):
        return
    for no_answer in profile.no_answer_lines:
        for start in sorted({0, last_line}):
            change = f"{no_answer.decode()} in place of an answer"
            yield Probe(change, "malformed", no_answer + b"\n", start, None, "special-answer", "special-answer")
