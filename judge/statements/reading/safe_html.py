"""The HTML that a statement may hold: no script, style, id, form or frame, and no address that loads by itself."""

import re
from collections.abc import Callable
from html.parser import HTMLParser
from itertools import accumulate
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder

import nh3


def _words(names: str) -> set[str]:
    return set(names.split())


HTML_TAGS = _words(
    "a b blockquote br caption center code dd del div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img kbd li ol "
    "p pre s small span strong sub sup table tbody td tfoot th thead tr tt u ul"
)
_MATH_TAGS = _words(
    "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd "
    "mtext mtr munder munderover"
)
_MATH_ATTRIBUTES = _words(
    "accent alttext columnalign depth display displaystyle fence form height largeop linethickness lspace mathvariant "
    "maxsize minsize movablelimits notation rspace scriptlevel stretchy width"
)
_ATTRIBUTES = dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES) | {
    "a": {"href"},
    "img": {"src", "alt", "width", "height", "data-scale"},
    "ol": {"start", "type"},
    "td": {"align", "colspan", "rowspan"},
    "th": {"align", "colspan", "rowspan"},
}
WEB_SCHEMES = ("http://", "https://", "mailto:")
NEXT_SAMPLE = '<div class="next-sample"></div>'
REMAINING_SAMPLES = '<div class="remaining-samples"></div>'
_CLASSES = {
    "div": {"center", "right", "next-sample", "remaining-samples"},
    "figure": {"illustration", "column"},
    "ol": {"footnotes"},
    "span": {"omitted"},
    "ul": {"labelled"},
}
_VOID_TAGS = ("br", "hr", "img")
_MAX_DEPTH = 100
_TOO_DEEP = f"is nested more than {_MAX_DEPTH} levels deep, the limit; look for a missing closing tag"
_CONTAINER = re.compile(r"(?i)<(/?)(?:blockquote|center|div|dl|figure|ol|pre|table|ul)\b")


def safe_tree(html: str, fail: Callable[[str], NoReturn]) -> Element:
    """A <div> with what is allowed of `html`. The caller must still replace each picture's `src`."""
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(html))
    if any(depth > 10 * _MAX_DEPTH for depth in depths):  # only an estimate, but the parser would take seconds
        fail(_TOO_DEEP)
    cleaned = nh3.clean(
        html,
        tags=HTML_TAGS | _MATH_TAGS,
        attributes=_ATTRIBUTES,
        allowed_classes=_CLASSES,
        url_schemes={"http", "https", "mailto"},
        attribute_filter=_web_links_only,
    )
    level = [tree := parse_html(cleaned)]
    for _ in range(_MAX_DEPTH):
        level = [child for element in level for child in element]
    if level:
        fail(_TOO_DEEP)
    return tree


def parse_html(html: str) -> Element:
    """A <div> with the elements of `html`, in which every element must be closed."""
    parser = _TreeParser()
    parser.feed(f"<div>{html}</div>")
    return parser.builder.close()


def plain_text(element: Element) -> str:
    return "".join(element.itertext())


def _web_links_only(tag: str, attribute: str, value: str) -> str | None:
    return None if attribute == "href" and not value.startswith(WEB_SCHEMES) else value


class _TreeParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.builder.start(tag, {name: value or "" for name, value in attrs})
        if tag in _VOID_TAGS:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        self.builder.end(tag)

    def handle_data(self, data: str) -> None:
        self.builder.data(data)
