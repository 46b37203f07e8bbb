"""The rules of a contest or an assignment: marks, ranks, and who may see what. Only `files` does I/O."""
