"""Runs a built submission on a test, checks it, and scores it. Nothing here knows a format or schedules work."""
