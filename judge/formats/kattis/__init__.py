"""Reads the Kattis/ICPC problem package format, with what DOMjudge adds to it."""
