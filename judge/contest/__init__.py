"""The rules: which attempt counts, and the standings. Nothing here does I/O."""
