"""The files written about a graded class. Each is yielded in pieces, and the caller stores it."""
