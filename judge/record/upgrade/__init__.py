"""Upgrades a results database, one format at a time. Nothing outside this folder knows of earlier formats."""

from datetime import datetime

from judge.record.database import Database
from judge.record.upgrade import format_1, from_format_2


def upgrade(database: Database, version: int, written_at: datetime) -> list[str]:
    """Call it within a transaction. Gives what the user should be told, such as the marks that it moves."""
    if version == 1:
        format_1.to_format_2(database, written_at.isoformat())
    return from_format_2.to_format_3(database) if version <= 2 else []
