import gzip
import os
import stat
import struct
import tarfile
import zipfile
import zlib
from pathlib import Path

import pytest

from judge.downloads import scan
from judge.errors import UsageError


def link(name, destination):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = stat.S_IFLNK << 16
    return entry, destination


NAMES = {
    "cp850": ["José Müller", "Øystein", "François", "João Gonçalves", "Éloïse", "Jääskeläinen", "Anaïs"],
    "cp866": ["Иван Петров", "Анна", "Смирнова"],
    "gbk": ["张伟", "王小明", "李娜 张伟"],
    "cp932": ["山田太郎", "さくら", "佐藤", "渡辺翔"],
    "cp949": ["김민준", "이서연", "임영희"],
    "utf-8": ["Zoë 李"],
}


@pytest.mark.parametrize("encoding", NAMES)
def test_names_without_the_utf8_flag(inbox, encoding):
    for names in [*([name] for name in NAMES[encoding]), NAMES[encoding]]:
        placeholders = {f"Q{n}".ljust(len(name.encode(encoding)), "Q"): name for n, name in enumerate(names)}
        content = inbox.zipped([f"{placeholder}/a.py" for placeholder in placeholders])
        for placeholder, name in placeholders.items():
            content = content.replace(f"{placeholder}/".encode(), f"{name}/".encode(encoding))
        assert inbox.summary(inbox.write("class.zip", content)) == [f"{name}|deathstar|a.py" for name in sorted(names)]


def test_the_unicode_path_field(inbox):
    entry, name = zipfile.ZipInfo("__/a.py"), "李明/a.py".encode()
    entry.extra = struct.pack("<HHBL", 0x7075, len(name) + 5, 1, zlib.crc32(b"__/a.py")) + name
    assert inbox.summary(inbox.put([(entry, "")], "class.zip")) == ["李明|deathstar|a.py"]


def test_a_bad_archive_harms_only_its_author(inbox, monkeypatch):
    monkeypatch.setattr(scan, "INNER_ZIP_LIMITS", (10_000, 20))
    monkeypatch.setattr(scan, "ALL_INNER_ZIPS_LIMITS", (50_000, 1000))
    nested = inbox.zipped(["a.py"])
    for _ in range(scan.MAX_ZIP_DEPTH):
        nested = inbox.zipped({"x.zip": nested})
    locked = bytearray(inbox.zipped(["a.py"]))
    locked[locked.index(b"PK\1\2") + 8] |= 1
    archives = {
        "big": (inbox.zipped({"a.py": "#" * 20_000}), "unpacks to more than"),
        "broken": (b"PK", "cannot be unpacked"),
        "deep": (nested, "nest more than"),
        "escape": (inbox.zipped(["../a.py"]), "outside the archive"),
        "locked": (bytes(locked), "encrypted"),
        "many": (inbox.zipped([f"{n}.py" for n in range(21)]), "more than 20 entries"),
        "right": (inbox.zipped({"x.zip": inbox.zipped(["a.py", *(f"venv/{n}.py" for n in range(30))])}), ""),
    }
    files = {f"{author}.zip": content for author, (content, _) in archives.items()}
    files |= {f"greedy/{n}.zip": inbox.zipped({"a.py": "#" * 9000}) for n in range(9)}
    reasons = {row.author.name: str(row.reason or "") for row in inbox.collect(inbox.put(files, "class.zip"))}
    assert all(expected in reasons[author] for author, (_, expected) in archives.items())
    assert not reasons["right"]


def test_a_bad_path_is_refused(inbox, monkeypatch):
    monkeypatch.setattr(scan, "NAMED_ZIP_LIMITS", (100, 10))
    paths = [inbox.root / "missing", inbox.write("a.zip", "PK"), inbox.write("a.7z", "")]
    for path in [*paths, inbox.put({"a.py": "#" * 101}, "big.zip"), inbox.put(["d/" * 50 + "a.py"], "deep.zip")]:
        with pytest.raises(UsageError, match=path.name):
            inbox.collect(path)


def test_links_stay_in_their_authors_folder(inbox):
    secret = str(inbox.write("secret.py", ""))
    files = ["ann/code.txt", link("ann/a.py", "code.txt"), link("bob/a.py", "../ann/a.py"), link("cy/a.py", secret)]
    rows = inbox.collect(inbox.put([*files, link("di", "ann"), link("ed.py", "ann/a.py")], "class.zip"))
    assert ["outside" in str(row.reason) for row in rows] == [False, True, True, True, True]
    assert rows[0].files


def test_nothing_is_written_through_a_link(inbox):
    outside = inbox.write("outside/", "")
    inbox.collect(inbox.put([link("ann/x", str(outside)), "ann/x/a.py", link("b.py", f"{outside}/b"), "b.py"], "c.zip"))
    assert not os.listdir(outside)


def test_a_pipe_is_never_opened(inbox, monkeypatch):
    monkeypatch.setattr("judge.downloads.code.open", lambda *_: pytest.fail("it would block"), raising=False)
    path = inbox.put(["ann.py"])
    os.mkfifo(path / "bob.py")
    assert inbox.summary(path) == ["ann|deathstar|ann.py", "bob|deathstar|"]


def tar_entry(name, kind=tarfile.REGTYPE, target="", **headers):
    entry = tarfile.TarInfo(name)
    entry.type, entry.linkname, entry.pax_headers = kind, target, headers
    return entry, ""


@pytest.mark.parametrize(("suffix", "mode"), [(".tar.gz", "w:gz"), (".tgz", "w:gz"), (".tar", "w"), (".tar.gz", "w")])
def test_a_tar_is_a_folder(inbox, suffix, mode):
    own = [tar_entry(".", tarfile.DIRTYPE), ("./hw/main.py", "import b"), "./hw/b.py", "./hw/._b.py"]
    files = {f"Zoë{suffix}": inbox.tarred(own, mode), f"{'b' * 120}/a.py": ""}
    path = inbox.write(f"class{suffix}", inbox.tarred(files, mode))
    rows = inbox.collect(path)
    assert [(row.author.name, sorted(row.files)) for row in rows] == [
        ("b" * 120, ["a.py"]),
        ("Zoë", ["b.py", "main.py"]),
    ]
    assert Path(rows[1].files["main.py"]).read_text() == "import b"


def test_a_bad_tar_harms_only_its_author(inbox, monkeypatch):
    monkeypatch.setattr(scan, "INNER_ZIP_LIMITS", (30_000, 20))
    outside, plain = inbox.write("outside/", ""), inbox.tarred(["a.py", "b.py"], "w")
    wrong_checksum = bytearray(gzip.compress(plain))
    wrong_checksum[-5] ^= 1
    archives = {
        "absolute": ([f"{outside}/a.py"], "outside the archive"),
        "big": ({"a.py": "#" * 40_000}, "unpacks to more than"),
        "big-but-ignored": ({"a.py": "", ".git/x": "#" * 40_000}, "unpacks to more than"),
        "checksum": (bytes(wrong_checksum), "CRC"),
        "cut": (plain[:1024], "cut short"),
        "damaged": (plain[:1024] + b"x" + plain[1025:], "damaged"),
        "deep": (["d/" * 50 + "a.py"], "more than 40 deep"),
        "device": ([tar_entry("a.py", tarfile.FIFOTYPE)], "empty"),
        "digits": ([tar_entry("a.py", comment="1" * 300)], "damaged"),
        "escape": (["../a.py"], "outside the archive"),
        "folders": (["/".join("abcdefghijklmnopqrstuvwxyz")], "more than 20 entries"),
        "header": ([tar_entry("a.py", comment="x" * 20_000)], "too long"),
        "link": ([tar_entry("a.py", tarfile.SYMTYPE, "../../x.py")], "leads outside"),
        "many": ([f"{n}.py" for n in range(21)], "more than 20 entries"),
        "negative": (tar_entry("a.py", size="-1024")[0].tobuf() + bytes(1024), "cannot be unpacked"),
        "not-a-tar": (gzip.compress(b"print(1)"), "cannot be unpacked"),
        "right": ([("a.txt", "print(1)"), tar_entry("a.py", tarfile.LNKTYPE, "a.txt")], ""),
        "sparse": ([tar_entry("a.py", tarfile.GNUTYPE_SPARSE)], "sparse"),
        "through": ([tar_entry("x", tarfile.SYMTYPE, str(outside)), "x/a.py"], ""),
    }
    files = {
        f"{who}.tgz": each if isinstance(each, bytes) else inbox.tarred(each) for who, (each, _) in archives.items()
    }
    reasons = {row.author.name: str(row.reason or "") for row in inbox.collect(inbox.put(files))}
    assert {who: reasons[who] for who, (_, expected) in archives.items() if expected not in reasons[who]} == {}
    assert not reasons["right"]
    assert not os.listdir(outside)
