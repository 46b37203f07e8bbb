"""Writes what a student may have of a problem, as a problem of its own."""
