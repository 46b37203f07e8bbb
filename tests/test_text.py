import sys

import pytest

from judge import text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
@pytest.mark.parametrize(
    "sample", ["", "é", "a\r\nZoë", "# coding: utf-8\nZoë", "BM “5 €”\n", "a\n" * 200_000 + "ß"], ids=len
)
def test_decode(sample, encoding):
    mark = "\ufeff" if encoding.endswith(("-le", "-be")) else ""
    assert text.decode((mark + sample).encode(encoding)) == sample.replace("\r\n", "\n")


def test_chardet_is_imported_only_for_text_that_is_not_utf8(monkeypatch):
    assert text.decode("name,id\nJosé,1\n".encode("utf-16-le")) == "name,id\nJosé,1\n"
    monkeypatch.setitem(sys.modules, "chardet", None)
    assert text.decode("李明".encode()) == "李明"


@pytest.mark.parametrize("data", [b"\0\r\n", b"\xff\xfe\0", b"caf\xe9\n", "é\r\n".encode("utf-16-le")])
def test_clean_guesses_no_encoding(data):
    assert text.normalize(data) == data


def test_folding_a_name():
    names = ["Łukasz", "Søren", "O\u2019Brien", "O'Brien", "Zoe\u0308", "Đặng", "Strauß", "\u0130lhan", "王伟"]
    expected = ["lukasz", "soren", "obrien", "obrien", "zoe", "dang", "strauss", "ilhan", "王伟"]
    assert list(map(text.fold, names)) == expected
