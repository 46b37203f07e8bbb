"""Frozen values. Nothing here does I/O."""
