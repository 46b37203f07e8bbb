import pytest
from graded import HOSTILE, case, hostile_row, report, row
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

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

    def open(self, *rows, source=b"print(3)\n"):
        chunks = html_page(report(*rows), lambda result: [(result.submission, source)])
        self.path.write_bytes("".join(chunks).encode())
        self.browser.get(self.path.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
        return self.browser.execute_script(script, selector)

    def press(self, label):
        self.browser.find_element("xpath", f"//button[contains(., '{label}')]").send_keys(Keys.ENTER)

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
    assert (page.browser.title, page.texts("img")) == ("Results", [])
    assert page.find("meta[http-equiv]").get_attribute("content").startswith("default-src 'none';")


def test_no_results_make_an_empty_page(page):
    page.open()
    assert page.texts("[role=status]") == ["Nothing matches"]


def test_sources_are_read_one_at_a_time():
    asked = []
    chunks = html_page(report(*CLASS), lambda result: asked.append(result) or [("a.py", b"MARKER")])
    assert [len(asked) for chunk in chunks if "MARKER" in chunk] == [1, 2, 3, 4]
