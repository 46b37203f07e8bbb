"""SQLite's write-ahead log does not work on a network drive."""

import os

import pytest

from judge.record import database
from judge.record.database import is_on_network
from support import SUM_PY


@pytest.mark.parametrize(
    ("kind", "expected"), [("nfs4", True), ("cifs", True), ("fuse.sshfs", True), ("9p", True), ("ext4", False)]
)
def test_the_kind_of_drive(w, kind, expected):
    device = w.root.stat().st_dev
    lines = [
        "20 1 999:9 / /other rw - nfs4 host:/ rw",
        f"21 1 {os.major(device)}:{os.minor(device)} / / rw - {kind} x rw",
    ]
    assert is_on_network(str(w.root), w.write("mountinfo", "\n".join(lines))) is expected


def test_a_database_that_is_moved_to_a_network_drive_and_back(w, monkeypatch):
    def uses_log():
        return (w.root / "results.db").read_bytes()[18] == 2

    w.problem(), w.write("class/ann.py", SUM_PY)
    w.json("grade", "sum", "class", status=0)
    assert uses_log()
    with monkeypatch.context() as patch:
        patch.setattr(database, "is_on_network", lambda _: True)
        with database.Database(w.root / "results.db", writable=False) as reader:
            assert reader.rows("SELECT count(*) FROM submissions") == [(1,)]
            assert not (w.root / "results.db-shm").exists()
        with database.Database(w.root / "results.db", writable=True):  # which must not lock others out
            w.write("class/bob.py", SUM_PY)
            assert len(w.json("grade", "sum", "class", status=0)["results"]) == 2
        assert not uses_log()
    assert w.json("grade", "sum", "class", status=0)["runs"]["executed"] == 0
    assert uses_log()
