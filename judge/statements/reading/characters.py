"""The characters that LaTeX writes as commands, accents and ligatures."""

import re
import unicodedata

from judge.statements.reading.tokens import Tokens, Verbatim, is_command

_NAMED = """
    ldots … dots … textellipsis … textbackslash \\ textasciitilde ~ textasciicircum ^ textunderscore _ textbar |
    textless < textgreater > textendash \u2013 textemdash — textquotesingle ' textquotedbl " textdollar $
    textquoteleft \u2018 textquoteright \u2019 textquotedblleft “ textquotedblright ” guillemotleft « guillemotright »
    og « fg » glqq „ grqq “ textdegree ° degree ° texttimes \u00d7 textbullet • textvisiblespace ␣ texttrademark ™
    textregistered ® copyright © textcopyright © euro € texteuro € pounds £ S § P ¶ dag † checkmark ✓ LaTeX LaTeX
    TeX TeX ss ß ae æ AE Æ oe œ OE Œ o ø O Ø aa å AA Å l ł L Ł i i j j dh ð DH Ð th þ TH Þ slash /
    % % $ $ & & # # _ _ { { } }
"""
_NAMES = _NAMED.split()
_SPACES = {" ": " ", ",": "\u202f", ";": " ", ":": " ", "quad": "\u2003", "qquad": "\u2003\u2003"}
_CHARACTERS = dict(zip(_NAMES[::2], _NAMES[1::2], strict=True)) | _SPACES | dict.fromkeys("-/@!", "")
_ACCENTS = dict(
    zip("`'^~=u.\"rHvck", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
# The first is how Russian typists, and so Polygon's setters, write a dash.
_LIGATURES = {'"---': "—", "---": "—", "--": "\u2013", "``": "“", "''": "”", "`": "\u2018", "'": "\u2019"}
_LIGATURES |= {"<<": "«", ">>": "»"}
_LIGATURE = re.compile("|".join(_LIGATURES))


def read_text(tokens: Tokens, typewriter: bool) -> str | None:
    """Reads a run of plain characters, or a command that stands for one. None if something else comes next.

    Typewriter text keeps its `--` and `'`, since it is what a program must print.
    """
    token = tokens.peek()
    if isinstance(token, Verbatim):
        return tokens.next()[:]
    if is_command(token):
        return _named(tokens) if token[1:] in _CHARACTERS or token[1:] in _ACCENTS else None
    run = []
    while tokens and not (
        is_command(token := tokens.peek()) or isinstance(token, Verbatim) or token in ("{", "}", "$")
    ):
        run.append(tokens.next())
    if not run:
        return None
    text = "".join(run).replace("~", "\u00a0")
    return text if typewriter else _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)


def _named(tokens: Tokens) -> str:
    name = tokens.next()[1:]
    if name in _CHARACTERS:
        return _CHARACTERS[name]
    letter = tokens.word().lstrip("\\")
    return unicodedata.normalize("NFC", letter[0] + _ACCENTS[name] + letter[1:]) if letter else name
