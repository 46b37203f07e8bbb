"""Results in SQLite. Nothing here decides a verdict."""
