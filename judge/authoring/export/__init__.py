"""Writes a native problem as a Kattis package, version 2025-09."""
