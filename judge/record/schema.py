"""The tables of the results database. Rows of the record are only ever added.

The one exception is `submissions.assignment`, which changes when another assignment adopts the submission.
"""

import secrets
import sqlite3

VERSION = 4

# `runs` and `programs` only save work. Like `sources`, they are keyed by digests.
_CACHE_TABLES = (
    "runs (program TEXT, test TEXT, outcome TEXT NOT NULL, PRIMARY KEY (program, test)) WITHOUT ROWID",
    "programs (program TEXT PRIMARY KEY, worker TEXT, compile_error TEXT) WITHOUT ROWID",
    "sources (digest TEXT PRIMARY KEY, files BLOB NOT NULL)",
)
_RECORD_TABLES = (
    "assignments (id INTEGER PRIMARY KEY)",
    "editions (id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, config TEXT NOT NULL)",
    # A person is named by the id of their first row, and described by their latest.
    "people (id INTEGER PRIMARY KEY, person INTEGER, author TEXT NOT NULL, merged_into INTEGER)",
    "participants (edition INTEGER NOT NULL, person INTEGER NOT NULL, team TEXT NOT NULL)",
    """submissions (
        id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, person INTEGER NOT NULL, problem INTEGER NOT NULL,
        name TEXT NOT NULL, path TEXT NOT NULL, source TEXT, language TEXT NOT NULL, entry_point TEXT,
        late INTEGER NOT NULL, received_at TEXT NOT NULL, submitted_at TEXT, practice INTEGER NOT NULL DEFAULT 0)""",
    """judgings (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, time TEXT NOT NULL, version TEXT NOT NULL,
        verdict TEXT NOT NULL, score TEXT, subtasks TEXT, language TEXT, time_s REAL, retryable INTEGER NOT NULL,
        rejudge INTEGER NOT NULL, details TEXT NOT NULL)""",
    "decisions (id INTEGER PRIMARY KEY, decision TEXT NOT NULL)",
    "clarifications (id INTEGER PRIMARY KEY, clarification TEXT NOT NULL)",
    # Each assignment's changes, in order. `kind` is the table that holds the `row`.
    """journal (
        id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, time TEXT NOT NULL, kind TEXT NOT NULL,
        row INTEGER NOT NULL)""",
    # The cells that a `grade` has yet to report on, with their marks before it began.
    """unfinished (
        assignment INTEGER NOT NULL, person INTEGER NOT NULL, problem INTEGER NOT NULL, stray TEXT NOT NULL,
        verdict TEXT, score TEXT)""",
)
_LOGIN_TABLES = (
    "identity (id TEXT NOT NULL)",  # ties the file of passwords to this database
    # Whose each username is. Passwords and sessions go by `account`, which stays when the username changes.
    "usernames (account TEXT NOT NULL, username TEXT NOT NULL, person INTEGER NOT NULL)",
    "passwords (account TEXT NOT NULL, assignment INTEGER NOT NULL, hash TEXT NOT NULL)",  # that a jury has set
    "sessions (token_digest TEXT PRIMARY KEY, account TEXT NOT NULL, proof TEXT NOT NULL, expires REAL NOT NULL)",
)
_INDEXES = ("journal_by_assignment ON journal (assignment)", "participants_by_edition ON participants (edition)")


def create(connection: sqlite3.Connection) -> None:
    """Adds the tables that are missing."""
    for table in _CACHE_TABLES + _RECORD_TABLES + _LOGIN_TABLES:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    for index in _INDEXES:
        connection.execute(f"CREATE INDEX {index}")
    connection.execute("INSERT INTO identity VALUES (?)", (secrets.token_hex(16),))
