import base64
import re

import pypdfium2
import pytest
from graded import HOSTILE, case, hostile_row, report, row
from msgspec.structs import replace
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from judge.model.results import Adjustment, SameSource
from judge.reports.page import html_page

WRONG = case("secret/1", "WA", "3 is not 4", input="2 2", output="3")
CLASS = (
    row("Zoe", tests=(case("sample/1"), case("secret/1"))),
    row("Émile", "WA", 9, message=WRONG.message, tests=(case("sample/1"), WRONG)),
    row("Fay", "CE", 0, message="no such name"),
    row("Ann", "UNJUDGED", None, problem=None, submission="essay.pdf", message="matches no problem"),
)


class Page:
    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def open(self, *rows, source=b"print(3)\n", **fields):
        chunks = html_page(replace(report(*rows), **fields), lambda result: [(result.submission, source)])
        self.path.write_bytes("".join(chunks).encode())
        self.browser.get(self.path.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.browser.execute_script(script, selector)

    def press(self, label):
        self.browser.find_element("xpath", f"//button[contains(., '{label}')]").send_keys(Keys.ENTER)

    def is_on_screen(self, *selectors):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect()"
        boxes = [self.browser.execute_script(script, selector) for selector in selectors]
        return all(0 <= box["left"] < box["right"] <= 360 for box in boxes)

    def authors(self):
        return self.texts("td:nth-child(2)")


@pytest.fixture
def page(browser, tmp_path):
    yield Page(browser, tmp_path / "page.html")
    assert browser.get_log("browser") == []  # script errors, and anything that the policy had to block


def test_sorting_goes_both_ways_and_leaves_the_unscored_last(page):
    page.open(*CLASS)
    assert page.authors() == ["Zoe", "Émile", "Fay", "Ann"]
    page.press("Author")
    assert page.authors() == ["Ann", "Émile", "Fay", "Zoe"]
    page.press("Total")
    page.press("Total")
    assert page.authors() == ["Fay", "Émile", "Zoe", "Ann"]


def test_filtering_by_verdict_and_by_name(page):
    page.open(*CLASS)
    Select(page.find("#verdict")).select_by_value("CE")
    assert page.authors() == ["Fay"]
    page.find("#search").send_keys("emi")
    assert page.texts("[role=status]") == ["Nothing matches"]
    Select(page.find("#verdict")).select_by_value("")
    assert page.authors() == ["Émile"]


def test_find_takes_plain_letters_and_prefers_an_id_to_a_name_and_a_name_to_a_path(page):
    people = {"101": "Łukasz", "1010": "Søren", "7": "Maeve O\u2019Brien", "8": "Max", "9": "Åsa"}
    page.open(*(row(name, author_id=key, submission=f"CS101/{key}/max.py") for key, name in people.items()))
    wanted = {"lukasz": "101", "Łukasz": "101", "soren": "1010", "obrien": "7", "O'Brien": "7", "101": "101"}
    for query, ids in (wanted | {"max": "8", "10": "101 1010", "cs101/9": "9", "asa .py": "9"}).items():
        page.find("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, query)
        assert sorted(page.texts("td.id")) == ids.split(), query


def test_it_names_the_class_the_absent_the_most_failed_test_and_what_needs_a_look(page):
    absent, essay = (row(name, "UNJUDGED", None, submission=file) for name, file in [("Gus", ""), ("Hal", "a.pdf")])
    by_hand = row("Ida", "CE", 25, adjustment=Adjustment(judged_score=None, reason="right method"))
    alike = SameSource("sum", (("Zoe", None), ("Émile", None)))
    page.open(*CLASS[:2], absent, essay, by_hand, title="CS101 Homework 1", same_sources=(alike,))
    assert page.texts("h1") == ["CS101 Homework 1"] and page.texts("time")[0].startswith("20")
    assert page.texts("td .badge") == ["AC", "CE", "WA", "absent", "UNJUDGED"]
    assert page.texts("#notes li, #same-sources li") == ["Ida, sum: set by hand: right method", "sum: Zoe; Émile"]
    assert page.texts("#most-failed li") == ["secret/11 of 2 who ran it"]
    page.press("secret/1")
    assert page.texts("td.name")[:2] == ["Émile", "Zoe"]


def test_find_folds_what_is_typed_and_takes_a_comma(page):
    page.open(row("Lukasz"), row("Ann Lee"), row("Roe, Kim"))
    for query, name in {"Łukasz": "Lukasz", "lee, ann": "Ann Lee", "kim roe": "Roe, Kim"}.items():
        page.find("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, query)
        assert page.authors() == [name]


def test_the_most_failed_test_goes_by_those_who_ran_it_and_opens_unfiltered(page):
    def ran(*verdicts):
        return tuple(case(f"secret/{place}", verdict) for place, verdict in enumerate(verdicts, 1))

    early = [row(f"early{n}", "WA", 0, tests=ran("WA", "SKIPPED", "SKIPPED")) for n in range(4)]
    late = [row(f"late{n}", "WA", 0, tests=ran("AC", "AC", "WA")) for n in range(3)]
    errors = [row(f"error{n}", "JE", None, tests=ran("AC", "JE", "SKIPPED")) for n in range(5)]
    page.open(*early, *late, *errors)
    assert page.texts("#most-failed li") == ["secret/33 of 3 who ran it", "secret/14 of 12 who ran it"]
    Select(page.find("#verdict")).select_by_value("JE")
    page.find("#search").send_keys("error")
    page.press("secret/3")
    assert page.texts("td.name")[:3] == ["late0", "late1", "late2"]


def test_a_mark_by_hand_is_no_absence_and_each_tile_says_what_it_counts(page):
    oral = row("Ida", "UNJUDGED", 80, submission="", adjustment=Adjustment(judged_score=None, reason="oral exam"))
    page.open(*CLASS[:2], oral, row("Gus", "UNJUDGED", None, submission=""))
    assert page.texts("#summary dd") == ["4", "1 of 4 students", "80", "1 of 2 submissions", "0 of 2 submissions"]
    Select(page.find("#verdict")).select_by_value("ABSENT")
    assert page.authors() == ["Gus"]


def test_after_back_the_controls_and_the_table_agree(page):
    page.open(*CLASS)
    page.browser.execute_script("addEventListener('unload', () => {})")  # so that Back loads it afresh
    page.find("#search").send_keys("fay")
    page.browser.get("about:blank")
    page.browser.back()
    assert len(page.authors()) == (1 if page.find("#search").get_property("value") else len(CLASS))


def test_long_test_names_keep_their_ends(page):
    names = [f"test_stack.py::TestStack::test_{what}_on_an_empty_stack_raises" for what in ("pop", "peek")]
    page.open(row("Ann", tests=tuple(map(case, names))))
    page.find("#views :nth-child(2)").click()
    assert page.texts(".test-name") == ["…pop_on_an_empty_stack_raises", "…peek_on_an_empty_stack_raises"]
    name = page.find(".test-name")
    assert name.get_property("scrollHeight") <= name.get_property("clientHeight")


def test_an_open_submission_is_printed_whole(page):
    page.open(row("Ann"), source="".join(f"line_{n} = {'1 + ' * 50}end_{n}\n" for n in range(200)).encode())
    page.press("AC")
    document = pypdfium2.PdfDocument(base64.b64decode(page.browser.print_page()))
    printed = "\n".join(each.get_textpage().get_text_bounded() for each in document)
    assert re.findall(r"end_\d+", printed) == [f"end_{n}" for n in range(200)]


def test_a_print_has_every_row_and_column(page):
    page.open(*(row(f"s{who}x", score=who + 0.25, problem=f"p{n}y") for who in range(52) for n in range(who % 9, 9)))
    document = pypdfium2.PdfDocument(base64.b64decode(page.browser.print_page()))
    sheets = [each.get_textpage().get_text_bounded() for each in document]
    assert all(f"s{who}x" in "".join(sheets) for who in range(52))
    assert all(f"p{n}y" in "".join(sheets).partition("Standings")[2] for n in range(9))
    assert all("Author" in sheet for sheet in sheets)


def test_a_phone_shows_the_whole_histogram_and_a_name_beside_any_score(page):
    screen = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    try:
        page.open(*(row("Maria Fernanda de los Santos", author_id="20261234", problem=f"p{n}") for n in range(6)))
        assert page.is_on_screen("#bars li:last-child", "td.name", "td.number:not(.rank)")
        page.browser.execute_script("document.querySelector('.scroller').scrollLeft = 9999")
        assert page.is_on_screen("td.name", "td:last-child")
        page.browser.execute_script("document.querySelector('td:last-child button').focus()")
        for _ in range(5):
            page.browser.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
            name = page.find("td.name").rect
            assert page.browser.switch_to.active_element.rect["x"] >= name["x"] + name["width"] - 1
    finally:
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_keyboard_opens_and_closes_a_detail(page):
    page.open(*CLASS)
    page.press("WA")
    assert page.texts("dialog[open] pre:not(.muted)") == ["3 is not 4", "2 2", "3", "print(3)\n"]
    page.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
    page.press("essay.pdf")
    assert page.texts("dialog[open] .message") == ["matches no problem"]


def test_the_heat_map_has_symbols_and_pass_counts(page):
    page.open(*CLASS)
    page.find("#views :nth-child(2)").click()
    assert "".join(page.texts("td .mark")) == "✓✓✓W··"
    assert page.texts(".tally > *") == ["2", "2", "1", "2"]


def test_the_histogram_leaves_out_the_unscored(page):
    page.open(*CLASS)
    assert [text[-1] for text in page.texts("#bars li")] == list("20000000001")


def test_a_long_table_is_paged_and_sorted_as_a_whole(page):
    page.open(*(row(f"s{number}") for number in range(60)))
    page.press("Author")
    page.press("Next")
    page.press("Next")
    assert page.authors() == [f"s{number}" for number in range(50, 60)]


def test_a_long_source_is_cut_and_says_so(page):
    page.open(row("Ann"), source="é = 1\n".encode() * 20_000)
    page.press("AC")
    assert page.texts(".listing pre")[1].endswith("é = 1\n")
    assert "more is left out" in page.texts("dialog p")[-1]


def test_hostile_text_is_inert(page):
    page.open(hostile_row(), source=HOSTILE.encode(errors="surrogatepass"))
    page.find("#views :nth-child(2)").click()
    page.press("WA")
    assert [text[:25] for text in page.texts("dialog pre:not(.muted)")] == [HOSTILE[:25]] * 6
    assert (HOSTILE[:25] in page.browser.title, page.texts("img")) == (True, [])
    assert page.find("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


def test_no_results_make_an_empty_page(page):
    page.open()
    assert page.texts("[role=status]") == ["Nothing matches"]


def test_sources_are_read_one_at_a_time():
    asked = []
    chunks = html_page(report(*CLASS), lambda result: asked.append(result) or [("a.py", b"MARKER")])
    assert [len(asked) for chunk in chunks if "MARKER" in chunk] == [1, 2, 3, 4]
