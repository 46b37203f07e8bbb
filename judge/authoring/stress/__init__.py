"""Searches generated inputs for one on which a program fails, and makes that input small."""
