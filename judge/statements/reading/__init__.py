"""Turns a statement, in Markdown or LaTeX, into a tree of safe HTML."""
