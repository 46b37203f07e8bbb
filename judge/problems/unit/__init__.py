"""Reads a problem's unit tests, and lists them by running them on the reference solver."""
