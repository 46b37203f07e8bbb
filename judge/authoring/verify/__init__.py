"""Checks a problem's tests, and that its example submissions get the expected verdicts."""
