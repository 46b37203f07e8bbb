"""Builds, runs, checks, classifies and scores. It does not know which format a problem came from."""
