"""Runs a command under limits and measures it. Nothing here has heard of a verdict."""
