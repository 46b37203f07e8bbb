"""Format 4 has practice submissions, and messages to several teams."""

import json

from judge.record.database import Database


def to_format_4(database: Database) -> None:
    database.execute("ALTER TABLE submissions ADD COLUMN practice INTEGER NOT NULL DEFAULT 0")
    for number, stored in database.rows("SELECT id, clarification FROM clarifications"):
        fields = json.loads(stored)
        if person := fields.pop("to_person", None):
            changed = json.dumps(fields | {"to_people": [person]})
            database.execute("UPDATE clarifications SET clarification = ? WHERE id = ?", changed, number)
