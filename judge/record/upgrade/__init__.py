"""Upgrades a results database. Nothing outside this folder knows of earlier formats."""

from datetime import datetime

from judge.record.database import Database
from judge.record.upgrade import format_1, format_3, from_format_2


def upgrade(database: Database, version: int, written_at: datetime) -> list[str]:
    """Call it within a transaction. Gives what the user should be told, such as the marks that it moves."""
    if version == 1:
        format_1.to_format_2(database, written_at.isoformat())
    if version == 3:
        format_3.to_format_4(database)
    return from_format_2.to_current_format(database) if version <= 2 else []
