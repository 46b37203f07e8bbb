from xml.etree import ElementTree

from graded import case, hostile_row, report, row
from hypothesis import given
from hypothesis import strategies as st

from judge.reports.junit import junit_xml


def parsed(*rows):
    return ElementTree.fromstring("".join(junit_xml(report(*rows))).encode())


def counts(node):
    return [int(node.get(name)) for name in ("tests", "failures", "errors", "skipped")]


def test_verdicts_become_outcomes_and_are_counted():
    root = parsed(
        row("Ann", author_id="7"),
        row("Bob", "WA", 0, message="3 is not 4", tests=(case("secret/1", "WA", "3 is not 4", input="2 2"),)),
        row("Cy", "CE", 0, message="no such name"),
        row("Di", "JE", None),
        row("Ed", "UNJUDGED", None, problem=None),
    )
    assert [counts(node) for node in (root, *root)] == [[5, 2, 1, 1], [4, 2, 1, 0], [1, 0, 0, 1]]
    assert {each.get("name"): [child.tag for child in each] for each in root.iter("testcase")} == {
        "Ann (7)": [],
        "Bob": ["failure"],
        "Cy": ["failure"],
        "Di": ["error"],
        "Ed: main.py": ["skipped"],
    }
    wrong, broken = root.iter("failure")
    assert wrong.get("message") == "WA: 3 is not 4"
    assert "2 2" in wrong.text
    assert "no such name" in broken.text


def test_no_results_make_an_empty_document():
    assert counts(parsed()) == [0, 0, 0, 0]


@given(st.text(st.characters(exclude_categories=())))
def test_it_is_always_well_formed(text):
    assert counts(parsed(hostile_row(), row(text, "CE", 0, problem=text, message=text))) == [2, 2, 0, 0]
