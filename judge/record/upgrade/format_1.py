"""Format 1 kept one result for each author and problem, with no time and no path of the problem."""

import json
import os

from judge.model.people import Author, Identity, Student
from judge.record.database import Database
from judge.record.encoding import to_json

_TABLES_OF_FORMAT_2 = (
    "people (id INTEGER PRIMARY KEY, person INTEGER, author TEXT NOT NULL, merged_into INTEGER)",
    "problems (id INTEGER PRIMARY KEY, problem INTEGER, name TEXT NOT NULL, path TEXT, content TEXT, max_score TEXT)",
    """submissions (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, name TEXT NOT NULL, path TEXT NOT NULL,
        source TEXT, late INTEGER NOT NULL, received_at TEXT NOT NULL, submitted_at TEXT)""",
    "withdrawals (submission INTEGER PRIMARY KEY, withdrawn_at TEXT NOT NULL)",
    """judgings (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL, problem_version INTEGER, judged_at TEXT NOT NULL,
        verdict TEXT NOT NULL, score TEXT, language TEXT, retryable INTEGER NOT NULL, result TEXT NOT NULL,
        subtasks TEXT)""",
    """hand_ins (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL,
        submissions TEXT NOT NULL,  -- a JSON list of ids
        keep TEXT NOT NULL,
        precedence INTEGER)  -- NULL stands for the row's own id
    """,
    "assignments (id INTEGER PRIMARY KEY, assignment TEXT NOT NULL)",
    """manual_marks (
        id INTEGER PRIMARY KEY, person INTEGER NOT NULL, problem INTEGER NOT NULL,
        score TEXT,  -- NULL takes the mark back
        max_score TEXT NOT NULL, reason TEXT NOT NULL, marked_at TEXT NOT NULL, last_submission INTEGER NOT NULL)""",
    "journal (id INTEGER PRIMARY KEY, change TEXT NOT NULL)",
    "passwords (username TEXT PRIMARY KEY, hash TEXT NOT NULL)",
    "sessions (token_digest TEXT PRIMARY KEY, username TEXT NOT NULL, proof TEXT NOT NULL, expires REAL NOT NULL)",
    "unfinished (person INTEGER NOT NULL, problem INTEGER, stray TEXT NOT NULL, verdict TEXT, score TEXT)",
)


def to_format_2(database: Database, written_at: str) -> None:
    for table in _TABLES_OF_FORMAT_2:
        database.execute(f"CREATE TABLE {table}")

    def insert(table: str, *values: object) -> int:
        return database.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(values)})", *values)

    people: dict[tuple[str, str], int] = {}
    problems: dict[str, int | None] = {"": None}
    for row in database.rows("SELECT * FROM results ORDER BY rowid"):
        problem, author, author_id, stray, origin, waiting, verdict, score, stored, source, *announced = row
        result = json.loads(stored)
        if (author, author_id) not in people:
            details = to_json(_author_of_format_1(author, author_id, result["submission"]))
            people[author, author_id] = insert("people", None, details, None)
        if problem not in problems:
            problems[problem] = insert("problems", None, problem, None, None, result["max_score"])
        cell, submissions = (people[author, author_id], problems[problem], stray), []
        if origin:
            found = result["submission"], os.path.relpath(origin, database.folder), source, result["late"]
            submissions.append(insert("submissions", *cell[:2], *found, written_at, None))
            outcome = verdict, score, result["language"], False, to_json(result), None
            insert("judgings", *submissions, cell[1], written_at, *outcome)
        insert("hand_ins", *cell, json.dumps(submissions), "best", None)
        if origin and (waiting or announced != [verdict, score]):
            database.execute("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?)", *cell, *announced)
    database.execute("DROP TABLE results")


def _author_of_format_1(shown: str, author_id: str, file: str) -> Author:
    """Format 1 did not say where an id came from. One that is not in the file's path came from a roster."""
    name = shown.removesuffix(f" ({author_id})")
    if author_id and author_id not in file:
        return Author(shown, author_id, student=Student(name, author_id, (author_id,), ()))
    download = "moodle" if "_assignsubmission_" in file else ""
    return Author(shown, author_id or None, (Identity(name, author_id or None, download),))
