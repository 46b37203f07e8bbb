"""Unit tests: a task in which pytest or JUnit calls the submission."""
