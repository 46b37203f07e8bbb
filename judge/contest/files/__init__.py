"""Reads the files of a contest or an assignment, and event feeds."""
